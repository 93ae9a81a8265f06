//! What each link opens, and what nothing does.

use super::*;

#[test]
fn nothing_works_without_its_own_token() {
    let project = project(3);
    let server = Server::start(&project, &[]);
    let (ana, lead) = (server.path("ana"), server.path("lead"));
    for path in ["/", "/style.css", "/report", &format!("/{}/", "0".repeat(32)), &ana[..32]] {
        assert_eq!(server.get(path).status, 403, "{path}");
    }
    assert_eq!([&ana, &lead].map(|link| server.get(&format!("{link}report")).status), [404, 200]);
    assert_eq!(server.post(&format!("{ana}withdraw"), &json!("ben")).status, 404);
    assert_eq!(server.post(&format!("{lead}act"), &json!({"action": "show"})).status, 404);
    assert_eq!(server.post(&format!("{ana}act"), &json!({"action": "show", "name": "ben"})).status, 400);
    assert!(server.get(&ana).head.contains("default-src 'none'; script-src 'self'"));
}

#[test]
fn another_site_s_page_and_a_long_request_are_refused() {
    let project = project(3);
    let server = Server::start(&project, &[]);
    let (act, own) = (format!("{}act", server.path("ana")), &server.address);
    let status = |headers: String| server.post_with(&act, &headers, &json!({"action": "show"})).status;
    assert_eq!(status(format!("Host: {own}\r\nOrigin: http://{own}\r\nContent-Type: application/json")), 200);
    assert_eq!(status(format!("Host: {own}\r\nOrigin: http://other.invalid\r\nContent-Type: application/json")), 403);
    assert_eq!(status("Host: other.invalid\r\nContent-Type: application/json".into()), 403);
    assert_eq!(status(format!("Host: {own}\r\nContent-Type: text/plain")), 403);
    assert_eq!(server.post(&act, &json!({"action": "show", "note": "x".repeat(66_000)})).status, 413);
}

#[test]
fn only_images_within_the_declared_folder_are_served() {
    let project = project(3);
    for name in ["pictures/in side.png", "pictures/notes.txt", "outside.png"] {
        project.write(name, "bytes");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(project.path("outside.png"), project.path("pictures/link.png")).unwrap();
    let server = Server::start(&project, &["--images=pictures"]);
    let status = |path: &str| server.get(&format!("{}image/{path}", server.path("ana"))).status;
    assert_eq!(status("in%20side.png"), 200);
    for path in [
        "notes.txt",
        "../outside.png",
        "%2e%2e%2foutside.png",
        "link.png",
        project.path("outside.png").to_str().unwrap(),
    ] {
        assert_eq!(status(path), 404, "{path}");
    }
}

#[test]
fn only_a_withdrawal_ends_a_link() {
    let project = project(3);
    let (ana, ben) = {
        let server = Server::start(&project, &[]);
        assert_eq!(server.post(&format!("{}withdraw", server.path("lead")), &json!("ben")).status, 200);
        assert_eq!(server.get(&server.path("ben")).status, 403);
        (server.path("ana"), server.path("ben"))
    };
    assert_eq!(project.quis(&["serve", "--port=0", "--as=the-reviewer"]).code, 2);
    let server = Server::of(project.command(&["serve", "--port=0", "--as=BEN"]));
    assert_eq!([&ana, &ben, &server.path("ben")].map(|path| server.get(path).status), [200, 403, 200]);
    assert_eq!(project.read(".quis-serve/.gitignore"), "*\n");
}

#[test]
fn links_of_format_1_still_open() {
    let project = project(3);
    std::fs::copy(repository().join("tests/fixtures/labelling/links-1.json"), project.path("links.json")).unwrap();
    let kept: Value = serde_json::from_str(&project.read("links.json")).unwrap();
    let server = Server::start(&project, &["--links=links.json"]);
    for token in [&kept["lead"], &kept["people"]["ana"], &kept["people"]["dee"]] {
        assert_eq!(server.get(&format!("/{}/", token.as_str().unwrap())).status, 200);
    }
}

#[test]
fn a_second_server_on_one_gold_file_is_refused() {
    let project = project(3);
    let _first = Server::start(&project, &[]);
    let second = project.quis(&Server::ARGUMENTS);
    assert!(second.code == 2 && second.stderr.contains("another quis serve"), "{second:?}");
}

#[test]
fn a_mistake_in_starting_is_an_error_and_a_file_of_another_kind_is_left_alone() {
    let project = project(3);
    for flag in ["--as=ANA", "--as=the-reviewer", "--overlap-share=2", "--links=quis.toml", "--images=none", "--url=x"]
    {
        assert_eq!(project.quis(&[&Server::ARGUMENTS[..], &[flag]].concat()).code, 2, "{flag}");
    }
    assert!(project.read("quis.toml").starts_with("evals"));
}

/// An idle connection is otherwise closed after ten seconds, and then all of these would be.
#[test]
fn idle_connections_make_way_for_a_labeller() {
    let project = project(3);
    let server = Server::start(&project, &[]);
    let idle: Vec<_> = (0..256).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    assert_eq!(server.get(&server.path("ana")).status, 200);
    let is_closed = |mut stream: &TcpStream| {
        stream.set_nonblocking(true).unwrap();
        stream.read_to_end(&mut Vec::new()).is_ok()
    };
    assert_eq!(idle.iter().filter(|stream| is_closed(stream)).count(), 1);
}

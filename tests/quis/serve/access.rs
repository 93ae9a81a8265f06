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
fn a_labeller_is_sent_nothing_that_a_reviewer_said() {
    let sent = |verdicts: &[&str]| {
        let evals = with(judged("the-reviewer", verdicts), json!({"content": "Some work", "evidence": "its-reasons"}));
        let project = Scratch::project(&evals, &[], "");
        let server = Server::start(&project, &[]);
        let mut next = server.act("ana", "answer", &server.show("ana"), &["pass"]).1;
        next["screen"]["ticket"].take();
        format!("{next}{}", server.get(&server.path("ana")).body)
    };
    let as_rated = sent(&truth(6));
    assert_eq!(as_rated, sent(&flipped(&truth(6), 1)));
    assert!(as_rated.contains("Some work") && !as_rated.contains("the-reviewer") && !as_rated.contains("its-reasons"));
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
fn links_outlast_a_restart_until_they_are_withdrawn() {
    let project = project(3);
    let start = || Server::start(&project, &["--links=links.json"]);
    let (ana, ben) = {
        let server = start();
        assert_eq!(server.post(&format!("{}withdraw", server.path("lead")), &json!("ben")).status, 200);
        assert_eq!(server.get(&server.path("ben")).status, 403);
        (server.path("ana"), server.path("ben"))
    };
    let server = start();
    assert_eq!([&ana, &ben, &server.path("ben")].map(|path| server.get(path).status), [200, 403, 200]);
    assert_eq!(Server::start(&project, &[]).get(&ana).status, 403);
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

/// Without the limit on connections the request would be answered while the idle ones are open, and without the limit on
/// waiting it would never be.
#[test]
fn idle_connections_are_limited_in_number_and_then_closed() {
    let project = project(3);
    let server = Server::start(&project, &[]);
    let idle: Vec<_> = (0..256).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    assert_eq!(server.get(&server.path("ana")).status, 200);
    let is_closed = |mut stream: &TcpStream| {
        stream.set_nonblocking(true).unwrap();
        stream.read_to_end(&mut Vec::new()).is_ok()
    };
    assert!(idle.iter().any(is_closed));
}

//! The server follows its files, or stops.

use super::*;

#[test]
fn a_log_that_is_written_again_loses_no_item_hold_or_skip() {
    let project = project(30);
    let server = Server::start(&project, &[]);
    let skipped = server.show("ana");
    let held = server.act("ana", "skip", &skipped, &[]).1["screen"].take();
    project.write("evals.jsonl", project.read("evals.jsonl").replace(r#""evidence""#, r#""rationale""#));
    assert_eq!(server.show("ana"), held);
    assert_eq!(server.label("ben", "pass"), name_of(&skipped));
    assert_ne!(server.item_of("ben"), name_of(&held));
}

#[test]
fn an_answer_is_refused_if_its_item_has_another_text_by_now() {
    let project = project(3);
    let server = Server::start(&project, &[]);
    let screen = server.show("ana");
    project.write("evals.jsonl", project.read("evals.jsonl").replace("Some work", "Other work"));
    let (status, outcome) = server.act("ana", "answer", &screen, &["pass"]);
    assert!(status == 409 && outcome["screen"].to_string().contains("Other work"), "{outcome}");
    assert_eq!(project.read("gold.jsonl"), "");
}

#[test]
fn a_gold_file_that_takes_no_rows_stops_the_labelling_until_it_is_mended() {
    let project = project(3);
    let server = Server::start(&project, &[]);
    let labelled = server.label("ana", "pass");
    let screen = server.show("ana");
    let as_utf16 = format!("\u{feff}{}", project.read("gold.jsonl"));
    let as_list = format!("{:#}", json!(gold_rows(&project)));
    for replacement in [as_utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(), as_list.into_bytes()] {
        project.write("gold.jsonl", &replacement);
        assert_eq!(server.act("ana", "answer", &screen, &["pass"]).0, 503);
        assert_eq!(std::fs::read(project.path("gold.jsonl")).unwrap(), replacement);
        assert!(server.get(&server.path("lead")).body.contains("Labelling has stopped: gold.jsonl"));
    }
    project.write("gold.jsonl", "");
    assert_eq!(server.act("ana", "answer", &screen, &["pass"]).0, 200);
    assert_eq!(server.item_of("ana"), labelled);
}

#[test]
fn labels_that_would_change_an_assumed_scale_stop_the_labelling_until_it_is_declared() {
    let project = Scratch::project(&with(judged("r", &scores(6)), json!({"content": "Some work"})), &[], "");
    let server = Server::start(&project, &[]);
    server.label("ana", "1");
    assert!(server.get(&server.path("lead")).body.contains("Labelling has stopped: the labels so far"));
    project.write("quis.toml", project.read("quis.toml") + "[dimensions.overall]\nrange = [1, 10]");
    server.label("ana", "7");
}

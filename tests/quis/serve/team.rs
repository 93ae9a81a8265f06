//! Who is given which item, and that no label is lost or doubled.

use std::{collections::BTreeSet, time::Duration};

use super::*;

#[test]
fn people_at_once_share_the_draw_and_each_item_is_labelled_once() {
    let project = project(50);
    let server = &Server::start(&project, &[]);
    std::thread::scope(|scope| {
        for name in ["ana", "ben", "cy"] {
            scope.spawn(move || (0..15).for_each(|_| drop(server.label(name, "pass"))));
        }
    });
    let rows = gold_rows(&project);
    assert_eq!((rows.len(), BTreeSet::from_iter(rows.iter().map(|row| row["item"].to_string())).len()), (45, 45));
    assert_eq!(rows.iter().filter(|row| row["reviewer"] == "ben").count(), 15);
    assert_eq!(server.show("ana")["left"], 5);
}

#[test]
fn the_items_come_in_the_order_of_the_queue() {
    let project = project(30);
    let queued = project.quis(&["queue", "--limit=3"]).json["queue"]["items"].take();
    let server = Server::start(&project, &[]);
    assert_eq!(
        ["ana", "ben", "cy"].map(|name| server.show(name)["item"].take()),
        [0, 1, 2].map(|at| queued[at]["item"].clone())
    );
}

#[test]
fn an_item_that_was_left_or_skipped_goes_to_another_and_a_late_answer_still_counts() {
    let project = project(1);
    let server = Server::start(&project, &["--hold=1s"]);
    let left = server.show("ana");
    std::thread::sleep(Duration::from_millis(1100));
    let taken = server.show("ben");
    assert_eq!(taken["item"], "i0");
    assert_eq!(server.act("ben", "skip", &taken, &[]).1["screen"]["item"], Value::Null);
    assert_eq!(server.label("cy", "pass"), "i0");
    assert_eq!((server.act("ana", "answer", &left, &["pass"]).0, gold_rows(&project).len()), (200, 2));
}

#[test]
fn a_shared_item_goes_to_a_second_person_and_to_a_third_if_they_differ_even_after_a_restart() {
    for (second_says, third_gets) in [("pass", Value::Null), ("fail", json!("i0"))] {
        let project = project(1);
        let start = || Server::start(&project, &["--overlap-share=1"]);
        start().label("ana", "pass");
        let server = start();
        assert_eq!(server.show("ana")["item"], Value::Null);
        assert_eq!(server.label("ben", second_says), "i0");
        assert_eq!([&server.show("cy")["item"], &start().show("cy")["item"]], [&third_gets; 2]);
    }
}

#[test]
fn about_the_share_that_was_asked_for_is_labelled_twice() {
    let project = project(200);
    let server = Server::start(&project, &["--overlap-share=0.2"]);
    for name in ["ana", "ben"] {
        let mut screen = server.show(name);
        for _ in 0..200 {
            if !screen["item"].is_null() {
                screen = server.act(name, "answer", &screen, &["pass"]).1["screen"].take();
            }
        }
    }
    // 40 are expected, with a standard deviation under 6.
    assert!((222..=258).contains(&gold_rows(&project).len()), "{}", gold_rows(&project).len());
}

#[test]
fn an_answer_sent_twice_is_saved_once_and_a_second_tab_is_told_so() {
    let project = project(5);
    let server = Server::start(&project, &[]);
    let screen = server.show("ana");
    let [first, again] = [(); 2].map(|()| server.act("ana", "answer", &screen, &["pass"]));
    assert_eq!((first.0, &first), (200, &again));
    let (status, outcome) = server.act("ana", "answer", &screen, &["fail"]);
    assert!(status == 409 && outcome["message"].as_str().unwrap().starts_with("Not saved"), "{outcome}");
    assert_eq!(server.act("ana", "answer", &outcome["screen"], &["maybe"]).0, 422);
    assert_eq!(gold_rows(&project).len(), 1);
}

#[test]
fn undo_withdraws_all_of_an_item_s_labels_and_brings_it_back() {
    let on = |dimension| with(judged("bot", &truth(3)), json!({"dimension": dimension, "content": "Some work"}));
    let project = Scratch::project(&[on("safe"), on("true")].concat(), &[], "");
    let server = Server::start(&project, &[]);
    let screen = server.show("ana");
    let next = server.act("ana", "answer", &screen, &["pass", "fail"]).1["screen"].take();
    let unlabelled = || project.quis(&["queue"]).json["queue"]["unlabelled"].take();
    assert_eq!((unlabelled(), &next["labelled"]), (json!(4), &json!(2)));
    let back = server.act("ana", "undo", &next, &[]).1["screen"].take();
    assert_eq!((unlabelled(), &back["item"], &back["labelled"]), (json!(6), &screen["item"], &json!(0)));
    assert_eq!(server.show("ben")["item"], next["item"]);
}

#[test]
fn candidates_are_shown_in_either_order_and_saved_under_their_own_names() {
    let content = json!({"content": {"question": "Which?", "answer_a": "worse", "answer_b": "better"}});
    let project = Scratch::project(&with(judged("bot", &["a", "b", "tie"].repeat(10)), content), &[], "");
    let (server, mut places) = (Server::start(&project, &[]), BTreeSet::new());
    for _ in 0..30 {
        let question = server.show("ana")["questions"][0].take();
        assert!(!question.to_string().contains("answer_") && question["choices"] == json!(["First", "Second", "tie"]));
        let place = if question["content"]["text"].as_str().unwrap().ends_with("worse") { "First" } else { "Second" };
        server.label("ana", place);
        places.insert(place);
    }
    assert_eq!(places.len(), 2);
    assert!(gold_rows(&project).iter().all(|row| row["label"] == "b"));
}

#[test]
fn an_item_that_the_terminal_has_labelled_meanwhile_is_passed_over() {
    let project = project(1);
    let server = Server::start(&project, &[]);
    project.write("gold.jsonl", lines(&with(human(&["pass"]), json!({"dimension": "overall", "quis_format": 1}))));
    assert_eq!(server.show("ana")["item"], Value::Null);
}

/// A limit on the size of files makes a write stop part way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_label_that_does_not_fit_on_the_disk_is_refused_and_leaves_no_trace() {
    let project = project(20);
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_quis")]);
    limited.args(Server::ARGUMENTS).current_dir(project.path(""));
    let server = Server::of(limited);
    let outcomes: Vec<_> = (0..15).map(|_| server.act("ana", "answer", &server.show("ana"), &["pass"])).collect();
    let (status, last) = &outcomes[14];
    assert!(*status == 507 && last["message"].as_str().unwrap().starts_with("Not saved"), "{last}");
    assert_eq!(gold_rows(&project).len(), outcomes.iter().filter(|(status, _)| *status == 200).count());
}

#[test]
fn a_team_labels_a_draw_to_a_pass_and_a_skipped_item_goes_to_someone_else() {
    let project = crate::exact::with_a_draw("");
    let server = Server::start(&project, &[]);
    let skipped = server.show("ana");
    assert!(skipped.to_string().contains("best guess") && !skipped.to_string().contains("odds"), "{skipped}");
    server.act("ana", "skip", &skipped, &[]);
    assert_eq!(server.show("ben")["item"], skipped["item"]);
    for name in ["ben", "ana"].into_iter().cycle().take(80) {
        server.label(name, crate::exact::rating(crate::exact::number(&server.show(name))));
    }
    assert_eq!(crate::exact::exact(&project).verdict, quis::Verdict::Pass);
}

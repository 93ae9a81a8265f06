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
    assert_eq!(["ana", "ben", "cy"].map(|name| server.item_of(name)), [0, 1, 2].map(|at| queued[at]["item"].clone()));
}

#[test]
fn an_item_that_was_left_or_skipped_goes_to_another_and_a_late_answer_still_counts() {
    let project = project(1);
    let server = Server::start(&project, &["--hold=1s"]);
    let left = server.show("ana");
    std::thread::sleep(Duration::from_millis(1100));
    let taken = server.show("ben");
    assert_eq!(name_of(&taken), "i0");
    assert_eq!(server.act("ben", "skip", &taken, &[]).1["screen"]["item"], Value::Null);
    assert_eq!(server.label("cy", "pass"), "i0");
    assert_eq!((server.act("ana", "answer", &left, &["pass"]).0, gold_rows(&project).len()), (200, 2));
}

#[test]
fn a_sign_of_life_that_arrives_after_its_answer_leaves_the_next_item_held() {
    let project = project(3);
    let server = Server::start(&project, &[]);
    let answered = server.show("ana");
    let next = server.act("ana", "answer", &answered, &["pass"]).1["screen"].take();
    server.act("ana", "keep", &answered, &[]);
    assert_ne!(server.item_of("ben"), name_of(&next));
}

#[test]
fn a_shared_item_goes_to_a_second_person_and_to_a_third_if_they_differ_even_after_a_restart() {
    for (second_says, third_gets) in [("pass", Value::Null), ("fail", json!("i0"))] {
        let project = project(1);
        let start = || Server::start(&project, &["--overlap-share=1"]);
        start().label("ana", "pass");
        let server = start();
        assert_eq!(server.item_of("ana"), Value::Null);
        assert_eq!(server.label("ben", second_says), "i0");
        assert_eq!(server.item_of("cy"), third_gets);
        drop(server);
        assert_eq!(start().item_of("cy"), third_gets);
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
fn an_answer_sent_twice_or_after_a_restart_is_saved_once() {
    let project = project(5);
    let screen = Server::start(&project, &[]).show("cy");
    for _ in 0..2 {
        let server = Server::start(&project, &[]);
        let [first, again] = [(); 2].map(|()| server.act("cy", "answer", &screen, &["pass"]));
        assert_eq!((first.0, &first), (200, &again));
        assert_eq!(server.act("cy", "answer", &first.1["screen"], &["maybe"]).0, 422);
    }
    assert_eq!(gold_rows(&project).len(), 1);
}

#[test]
fn all_of_an_item_s_labels_can_be_withdrawn_after_a_restart() {
    let on = |dimension| with(judged("bot", &truth(3)), json!({"dimension": dimension, "content": "Some work"}));
    let project = Scratch::project(&[on("safe"), on("true")].concat(), &[], "");
    let server = Server::start(&project, &[]);
    let screen = server.show("ana");
    let next = server.act("ana", "answer", &screen, &["pass", "fail"]).1["screen"].take();
    let unlabelled = || project.quis(&["queue"]).json["queue"]["unlabelled"].take();
    assert_eq!((unlabelled(), &next["labelled"]), (json!(4), &json!(2)));
    drop(server);
    let server = Server::start(&project, &[]);
    let after = server.act("ana", "withdraw", &server.open("ana", 0), &[]).1["screen"].take();
    assert_eq!((unlabelled(), &after["labelled"]), (json!(6), &json!(0)));
    assert_eq!(server.item_of("ben"), name_of(&screen));
}

#[test]
fn a_changed_label_is_filed_as_the_first_was() {
    let evals = [judged("one", &truth(4)), judged("other", &flipped(&truth(4), 1))].concat();
    let project = Scratch::project(&with(evals, json!({"content": "Some work", "rubric_version": "v2"})), &[], "");
    Server::start(&project, &["--disputed"]).label("ana", "pass");
    let server = Server::start(&project, &[]);
    server.act("ana", "answer", &server.open("ana", 0), &["fail"]);
    let rows = with(gold_rows(&project), json!({"timestamp": null}));
    assert_eq!((&rows[0]["sampling"], &rows[1]["label"]), (&json!("targeted"), &json!("fail")));
    assert_eq!(with(rows[..1].into(), json!({"label": "fail"})), rows[1..]);
}

#[test]
fn a_recheck_hides_the_first_label_and_a_withdrawal_brings_it_back() {
    let project = project(1);
    Server::start(&project, &[]).label("ana", "fail");
    let server = Server::start(&project, &["--recheck"]);
    let screen = server.show("ana");
    assert_eq!([&screen["item"]["questions"][0]["answer"], &screen["before"]], [&Value::Null; 2]);
    server.label("ana", "pass");
    server.act("ana", "withdraw", &screen, &[]);
    let labels: Vec<_> = gold_rows(&project).iter_mut().map(|row| row["label"].take()).collect();
    assert_eq!(json!(labels), json!(["fail", "pass", null, "fail"]));
}

#[test]
fn a_head_to_head_that_is_labelled_on_the_page_decides_the_comparison() {
    let under = |version, labels: &[&str]| {
        with(judged("judge, hot", labels), json!({"content": "Some work", "rubric_version": version}))
    };
    let project =
        Scratch::project(&[under("v1", &flipped(&truth(100), 5)), under("v2", &truth(100))].concat(), &[], "");
    let server = Server::start(&project, &["--between", "judge, hot@v1", "judge, hot"]);
    for name in ["ana", "ben"].into_iter().cycle().take(20) {
        let number = crate::exact::number(&server.show(name)["item"]["assignment"]);
        assert_eq!(number % 5, 0);
        server.label(name, truth(100)[number]);
    }
    assert_eq!([server.item_of("ana"), server.item_of("ben")], [Value::Null, Value::Null]);
    assert!(gold_rows(&project).iter().all(|row| row["sampling"] == "between:judge%2C hot@v1,judge%2C hot@v2"));
    let compared = project.quis(&["compare", "judge, hot@v1", "judge, hot@v2"]);
    assert_eq!(compared.json["verdict"], "PASS", "{compared:?}");
}

/// The person always prefers the text `better`, wherever it is shown.
#[test]
fn candidates_are_shown_in_either_order_and_saved_under_their_own_names() {
    let cases = [
        (["a", "b", "tie"], "ab", "", ["First", "Second"], "b"),
        (["model_a", "model_b", "tie"], "ba", "", ["First", "Second"], "model_b"),
        (["a", "b", "tie"], "ba", "pairwise_labels = 'as_shown'", ["First", "Second"], "a"),
        (["A>B", "A>>B", "A=B"], "ab", "", ["First>>Second", "Second>>First"], "B>>A"),
    ];
    for (labels, order, toml, answers, expected) in cases {
        let content = json!({"question": "Which?", "answer_a": "worse", "answer_b": "better"});
        let evals = with(judged("bot", &labels.repeat(6)), json!({"content": content, "order": order}));
        let project = Scratch::project(&evals, &[], toml);
        let (server, mut places) = (Server::start(&project, &[]), BTreeSet::new());
        for _ in 0..18 {
            let shown = server.show("ana")["item"].to_string();
            assert!(!shown.contains("answer_"), "{shown}");
            let place = usize::from(shown.find("worse") < shown.find("better"));
            server.label("ana", answers[place]);
            places.insert(place);
        }
        assert_eq!(places.len(), 2);
        assert!(gold_rows(&project).iter().all(|row| row["label"] == expected), "{labels:?} {toml}");
    }
}

#[test]
fn an_item_that_the_terminal_has_labelled_meanwhile_is_passed_over() {
    let project = project(1);
    let server = Server::start(&project, &[]);
    project.write("gold.jsonl", lines(&with(human(&["pass"]), json!({"dimension": "overall", "quis_format": 1}))));
    assert_eq!(server.item_of("ana"), Value::Null);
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
    assert_eq!(server.item_of("ben"), name_of(&skipped));
    for name in ["ben", "ana"].into_iter().cycle().take(80) {
        server.label(name, crate::exact::rating(crate::exact::number(&server.show(name)["item"]["assignment"])));
    }
    assert_eq!(crate::exact::exact(&project).verdict, quis::Verdict::Pass);
}

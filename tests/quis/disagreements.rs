//! `quis disagreements`, and the afternoon of improving a prompt that it serves.

use serde_json::{Value, json};

use crate::support::*;

/// Every fifth of 100 items is wrong. Those with odd numbers are failures, so 10 are missed and 10 are false alarms.
fn project(toml: &str) -> Scratch {
    let mut evals = judged("judge", &flipped(&truth(100), 5));
    let mut gold = human(&truth(100));
    for (at, (review, label)) in evals.iter_mut().zip(&mut gold).enumerate() {
        review["content"] = format!("first line {at}\n{} last line {at}", "long ".repeat(at * 50)).into();
        review["evidence"] = format!("=reason {at}").into();
        review["area"] = if at < 20 { "billing" } else { "other" }.into();
        label["note"] = format!("note {at}").into();
    }
    Scratch::project(&evals, &gold, toml)
}

fn items(outcome: &Outcome) -> Vec<&str> {
    outcome.json["disagreements"].as_array().unwrap().iter().map(|it| it["item"].as_str().unwrap()).collect()
}

#[test]
fn they_are_printed_whole_with_missed_failures_first() {
    let outcome = project("").quis(&["disagreements"]);
    let expected = (5..100).step_by(10).chain((0..100).step_by(10)).map(|at| format!("i{at}"));
    assert_eq!((outcome.code, items(&outcome)), (0, Vec::from_iter(expected).iter().map(|it| &**it).collect()));
    let last_miss = &outcome.json["disagreements"][9];
    assert_eq!(
        [&last_miss["kind"], &last_miss["evidence"], &last_miss["human_evidence"]],
        ["miss", "=reason 95", "note 95"]
    );
    assert!(last_miss["content"].as_str().unwrap().ends_with("last line 95"));
    assert_eq!(outcome.stderr.matches("long").count(), (0..100).step_by(5).sum::<usize>() * 50);
    assert!(outcome.stderr.contains("note 95") && outcome.stderr.contains("10 missed failures and 10 false alarms"));
}

#[test]
fn each_filter_narrows_them_and_a_wrong_name_is_blocked() {
    let scratch = project("");
    assert_eq!(items(&scratch.quis(&["disagreements", "--slice", "area=billing"])), ["i5", "i15", "i0", "i10"]);
    let cut = scratch.quis(&["disagreements", "--reviewer", "judge", "--kind", "false_alarm", "--limit", "2"]);
    assert_eq!((items(&cut), &cut.json["disagreements_omitted"]), (vec!["i0", "i10"], &json!(8)));
    for (flag, value, choice) in
        [("--reviewer", "jduge", "judge"), ("--slice", "area=x", "billing"), ("--dimension", "x", "overall")]
    {
        let outcome = scratch.quis(&["disagreements", flag, value]);
        assert!(outcome.code == 3 && outcome.json["reason"].as_str().unwrap().contains(choice), "{outcome:?}");
    }
}

#[test]
fn no_labels_is_not_no_disagreements() {
    let scratch = Scratch::project(&judged("judge", &truth(20)), &[], "");
    assert_eq!(scratch.quis(&["disagreements"]).code, 3);
    scratch.write("gold.jsonl", lines(&human(&truth(20))));
    let outcome = scratch.quis(&["disagreements"]);
    assert_eq!((outcome.code, &outcome.json["compared"], items(&outcome).len()), (0, &json!(20), 0));
}

#[test]
fn held_out_items_stay_hidden() {
    let scratch = project("[trust]\nholdout = 0.5");
    let shown = items(&scratch.quis(&["disagreements"])).len() as f64;
    scratch.quis(&["run"]);
    let held_out = scratch.report().trust[0].counts.unwrap();
    let hidden = held_out.failures - held_out.caught + held_out.false_alarms;
    assert!(shown > 0.0 && hidden > 0.0 && shown + hidden == 20.0, "{shown} and {hidden}");
}

#[test]
fn the_files_hold_what_the_json_does_and_are_never_read_as_ratings() {
    let scratch = project("");
    let outcome = scratch.quis(&["disagreements", "--jsonl", "logs/wrong.jsonl"]);
    let written: Value = scratch.read("logs/wrong.jsonl").lines().map(|line| line.parse::<Value>().unwrap()).collect();
    assert_eq!(written, outcome.json["disagreements"]);
    scratch.quis(&["disagreements", "--csv", "logs/wrong.csv"]);
    let sheet = scratch.read("logs/wrong.csv");
    assert_eq!(csv::Reader::from_reader(sheet.as_bytes()).records().count(), 20);
    assert!(sheet.contains(",'=reason 5,note 5\n"), "{sheet}");
    scratch.write("logs/evals.jsonl", scratch.read("evals.jsonl"));
    scratch.quis(&["run", "--evals", "logs"]);
    assert_eq!(scratch.report().inputs.len(), 2);
}

#[test]
fn the_page_has_every_one_with_its_text() {
    let scratch = project("");
    scratch.quis(&["run"]);
    let page = scratch.read("out/report.html");
    assert!(
        (0..100).step_by(5).all(|at| page.contains(&format!("note {at}<")) && page.contains(&format!("reason {at}<")))
    );
}

#[test]
fn a_weak_reviewer_s_next_step_is_to_read_them_and_no_forecast_is_given() {
    // Kappa is 0.6 less a little, so that thousands of labels would not decide.
    let mut said = flipped(&truth(100), 5);
    said[1] = "pass";
    let cell = &assess(&judged("judge", &said), &human(&truth(100)), "").trust[0];
    assert!(cell.why.starts_with("It leans toward a FAIL: 100 human labels show a kappa of 0."), "{}", cell.why);
    assert_eq!(cell.next_step, "To improve it, read its 21 disagreements: `quis disagreements`.");
}

#[test]
fn each_version_gets_one_line_and_only_the_last_gets_advice() {
    let version =
        |(version, every)| with(judged("judge", &flipped(&truth(100), every)), json!({"rubric_version": version}));
    let evals = [("v1", 3), ("v2", 5), ("v3", 50), ("v4", 10)].map(version).concat();
    let scratch = Scratch::project(&evals, &human(&truth(100)), "");
    let shown = scratch.quis(&["run"]).stderr;
    let line = |version| {
        Vec::from_iter(shown.lines().find(|line| line.contains(version)).unwrap().split_whitespace()).join(" ")
    };
    assert!(line("@v3 (").starts_with("earlier judge@v3 (best) 50 of 50 2 of 50 0.96"), "{shown}");
    assert!(line("BLOCKED").starts_with("BLOCKED judge@v4 50 of 50 10 of 50 0.80"), "{shown}");
    assert!(shown.contains("Since judge@v3, it fixed 0 items and broke 8.") && shown.lines().count() <= 15, "{shown}");
    assert_eq!(
        Vec::from_iter(scratch.report().trust.iter().map(|it| it.next_step.is_empty())),
        [true, true, true, false]
    );
}

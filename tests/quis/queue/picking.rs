//! What the queue says of how it picked each item, and the two ways that pick by what reviewers said.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{drawn, ids, listed, number, with_content};
use crate::support::*;

fn samplings(project: &Scratch, flags: &[&str]) -> BTreeSet<String> {
    listed(project, flags).iter().map(|entry| entry["sampling"].as_str().unwrap_or("none").into()).collect()
}

/// The listed items as gold rows by `h1`, with the labels of `truth`.
fn answered(items: &[Value]) -> Vec<Value> {
    let row = |entry: &Value| {
        let label = ["pass", "fail"][number(entry) % 2];
        with(vec![entry.clone()], json!({"source": "human", "reviewer": "h1", "label": label})).remove(0)
    };
    items.iter().map(row).collect()
}

#[test]
fn each_item_and_each_row_of_a_worksheet_says_how_it_was_picked() {
    let evals = with(with_content(judged("r", &truth(6))), json!({"area": "Easy"}));
    let project = Scratch::project(&evals, &[], "");
    for (flags, sampling) in [(&[][..], "random"), (&["--slice", "area=easy"], "slice:area=easy")] {
        assert_eq!(Vec::from_iter(samplings(&project, flags)), [sampling]);
        project.quis(&[&["queue", "--csv", "w.csv"], flags].concat());
        assert_eq!(project.read("w.csv").matches(&format!("\"{sampling}\"")).count(), 6);
    }
}

#[test]
fn a_second_opinion_repeats_how_the_item_was_picked() {
    let evals = with(with_content(judged("r", &truth(6))), json!({"area": "easy"}));
    let gold = with(human(&truth(2)), json!({"sampling": "slice:area=easy"}));
    assert_eq!(Vec::from_iter(samplings(&Scratch::project(&evals, &gold, ""), &["--overlap"])), ["slice:area=easy"]);
    assert_eq!(Vec::from_iter(samplings(&Scratch::project(&evals, &human(&truth(2)), ""), &["--overlap"])), ["none"]);
}

#[test]
fn a_way_of_picking_that_is_unknown_is_set_aside_and_named() {
    let evals = judged("r", &truth(60));
    let report = assess(&evals, &with(human(&truth(60)), json!({"sampling": "stratified"})), "");
    assert_eq!(report.trust[0].n, 0);
    assert!(finding(&report, "unreadable_field").unwrap().message.contains("stratified"));
    let report = assess(&with(evals, json!({"sampling": "greedy"})), &human(&truth(60)), "");
    assert_eq!((report.trust[0].n, finding(&report, "unreadable_field")), (60, None));
}

fn two_versions() -> Vec<Value> {
    let under =
        |version, labels: &[&str]| with(with_content(judged("judge", labels)), json!({"rubric_version": version}));
    [under("v1", &flipped(&truth(100), 5)), under("v2", &truth(100))].concat()
}

#[test]
fn a_head_to_head_serves_the_unlabelled_differences_once() {
    let project = Scratch::project(&two_versions(), &human(&truth(10)), "");
    let flags = ["--between", "judge@v1", "judge"];
    let served = listed(&project, &flags);
    assert_eq!(BTreeSet::from_iter(drawn(&project, &flags)), ids((10..100).step_by(5)));
    assert!(!served.is_sorted_by_key(number));
    assert_eq!(Vec::from_iter(samplings(&project, &flags)), ["between:judge@v1,judge@v2"]);

    project.write("gold.jsonl", lines(&[human(&truth(10)), answered(&served[..7])].concat()));
    assert_eq!(listed(&project, &flags), served[7..]);
    // The labels are no uniform sample, so the uniform queue still has their items.
    assert_eq!(drawn(&project, &[]).len(), 90);
}

#[test]
fn a_head_to_head_needs_two_that_can_be_compared() {
    let project = Scratch::project(&two_versions(), &[], "");
    for (names, said) in [(["judge@v1", "judge@v3"], "Choose from: judge@v1"), (["judge", "judge@v2"], "two different")]
    {
        let outcome = project.quis(&[&["queue", "--between"], &names[..]].concat());
        assert!(outcome.code == 2 && outcome.stderr.contains(said), "{outcome:?}");
    }
}

/// 300 labelled items, of which every tenth is a disagreement.
fn with_slips(toml: &str) -> Scratch {
    Scratch::project(&with_content(judged("r", &truth(400))), &human(&flipped(&truth(300), 10)), toml)
}

#[test]
fn a_recheck_hides_the_disagreements_among_a_sample_of_the_agreements() {
    let project = with_slips("");
    let served = listed(&project, &["--recheck"]);
    let told = project.quis(&["queue", "--recheck"]);
    assert!(!told.stderr.contains("is done") && !told.json["reason"].to_string().contains("is done"), "{told:?}");
    let is_slip = |entry: &&Value| number(entry).is_multiple_of(10);
    assert_eq!(served.iter().filter(is_slip).count(), 30);
    // Binomial: a third of 270 agreements is 90, with a standard deviation of 7.7.
    assert!((65..=115).contains(&(served.len() - 30)), "{}", served.len());
    // Hypergeometric: half of the 30, with a standard deviation of 2.4.
    assert!((8..=22).contains(&served[..served.len() / 2].iter().filter(is_slip).count()));
    let keys = |entry: &Value| Vec::from_iter(entry.as_object().unwrap().keys().cloned());
    assert!(served.iter().all(|entry| keys(entry) == keys(&served[0]) && entry["sampling"] == "recheck"));

    let after = |looks: &[Value]| {
        project.write("gold.jsonl", lines(&[human(&flipped(&truth(300), 10)), answered(looks)].concat()));
        listed(&project, &["--recheck"])
    };
    assert_eq!(after(&served[..40]), served[40..]);
    assert_eq!(after(&served).len(), 300 - served.len());
}

#[test]
fn a_recheck_serves_no_item_that_is_held_out() {
    let project = with_slips("[trust]\nholdout = 0.5");
    project.quis(&["run"]);
    let held_out = &project.report().trust[0];
    let hidden = (held_out.n as f64 * (1.0 - held_out.accuracy.value().unwrap())).round() as usize;
    let served = listed(&project, &["--recheck"]).iter().filter(|entry| number(entry).is_multiple_of(10)).count();
    assert!(hidden > 0 && served + hidden == 30, "{served} and {hidden}");
}

#[test]
fn a_second_look_replaces_the_first_label_in_any_order_of_files_and_under_no_name() {
    let slips = flipped(&truth(40), 4);
    let firsts = [json!({"reviewer": "h1"}), json!({}), json!({"reviewer": "h1", "rubric_version": "v1"})];
    for first in firsts {
        let evals = with(with_content(judged("r", &truth(40))), json!({"rubric_version": "v1"}));
        let project = Scratch::project(&evals, &with(rows(&slips, first.clone()), json!({"source": "human"})), "");
        project.write("again.jsonl", lines(&answered(&listed(&project, &["--recheck"]))));
        for files in [["gold.jsonl", "again.jsonl"], ["again.jsonl", "gold.jsonl"]] {
            project.quis(&[&["run", "--gold"], &files[..]].concat());
            let report = project.report();
            assert_eq!(
                (report.trust[0].accuracy.value(), finding(&report, "ambiguous_field")),
                (Some(1.0), None),
                "{first} {files:?}"
            );
        }
    }
}

#[test]
fn another_persons_second_look_is_a_second_opinion() {
    let project = Scratch::project(&with_content(judged("r", &truth(40))), &human(&flipped(&truth(40), 4)), "");
    let again = with(answered(&listed(&project, &["--recheck"])), json!({"reviewer": "h2"}));
    project.write("again.jsonl", lines(&again));
    project.quis(&["run", "--gold", "gold.jsonl", "again.jsonl"]);
    // On 10 of the 40 items the two people tie, and each of those weighs a half for the reviewer.
    assert_close(project.report().trust[0].accuracy.value(), 0.875);
}

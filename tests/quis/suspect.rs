//! Rows that only claim to be human.

use serde_json::{Value, json};

use crate::support::*;

fn said(evals: &[Value], gold: &[Value]) -> Option<String> {
    finding(&assess(evals, gold, ""), "suspect_gold").map(|finding| finding.message.clone())
}

fn each(mut rows: Vec<Value>, key: &str, value: impl Fn(usize) -> Value) -> Vec<Value> {
    rows.iter_mut().enumerate().for_each(|(at, row)| row[key] = value(at));
    rows
}

fn stamped(millis: impl Fn(usize) -> usize) -> Vec<Value> {
    each(human(&truth(300)), "timestamp", |at| (1_780_000_000_000 + millis(at) as u64).into())
}

#[test]
fn labels_milliseconds_apart_are_suspect_under_one_name_or_many() {
    let evals = judged("r", &truth(300));
    let seen = said(&evals, &stamped(|at| 3 * at));
    assert_eq!(
        seen.unwrap(),
        "Faster than people work: h1 labelled 300 of 300 items in one run, 3.0 ms apart on average."
    );
    let rotating = each(stamped(|at| 3 * at), "reviewer", |at| format!("h{at}").into());
    assert!(said(&evals, &rotating).unwrap().contains("300 names"));
}

#[test]
fn imports_and_quick_people_are_not() {
    let evals = judged("r", &truth(300));
    for millis in [|_| 0, |at| at / 30 * 5, |at| 700 * at] {
        assert_eq!(said(&evals, &stamped(millis)), None);
    }
    let form = |dimension| with(stamped(|at| 9000 * at + dimension), json!({"dimension": dimension}))[..3].to_vec();
    assert_eq!(said(&evals, &(0..80).flat_map(form).collect::<Vec<_>>()), None);
}

#[test]
fn a_copy_of_a_reviewers_evidence_is_suspect_and_mere_agreement_is_not() {
    let explained = |rows, words: &str| each(rows, "evidence", |at| format!("{words} in line {at}").into());
    let evals = [explained(judged("echo", &truth(40)), "A fault"), explained(judged("r", &truth(40)), "See")].concat();
    assert_eq!(
        said(&evals, &explained(human(&truth(40)), "A fault")).unwrap(),
        "40 of 40 human labels with evidence have the rating of echo and its evidence, word for word."
    );
    assert_eq!(said(&evals, &explained(human(&truth(40)), "I saw it")), None);
    let terse = |rows| with(rows, json!({"evidence": "ok"}));
    assert_eq!(said(&terse(judged("r", &truth(40))), &terse(human(&truth(40)))), None);
}

#[test]
fn copies_are_found_on_any_one_dimension_of_many_labels() {
    let on = |rows, dimension: &str, words: &str| {
        with(each(rows, "evidence", |at| format!("{words} in line {at}").into()), json!({"dimension": dimension}))
    };
    let evals = ["a", "b"].map(|dimension| on(judged("echo", &truth(300)), dimension, "A fault")).concat();
    for [own, copied] in [["a", "b"], ["b", "a"]] {
        let gold = [on(human(&truth(300)), own, "I saw it"), on(human(&truth(300)), copied, "A fault")].concat();
        assert!(said(&evals, &gold).is_some_and(|said| said.starts_with("200 of 400 human labels")), "{copied}");
    }
}

#[test]
fn suspect_labels_earn_no_pass_and_only_speed_can_be_vouched_for() {
    use quis::Verdict::{Blocked, Pass};
    let explained = |rows| each(rows, "evidence", |at| format!("A fault in line {at}").into());
    let evals = explained(judged("r", &truth(300)));
    for (gold, verdicts) in [(stamped(|at| 3 * at), [Blocked, Pass]), (explained(human(&truth(300))), [Blocked; 2])] {
        assert_eq!(["", "provenance.assume_human = true"].map(|toml| assess(&evals, &gold, toml).verdict), verdicts);
    }
}

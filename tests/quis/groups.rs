//! Items that share a group are less evidence. Copies are checked against a run on the originals alone.

use quis::{
    Verdict,
    report::{DriftStatus, Reason, Trust},
    stats::Estimate,
};
use serde_json::{Value, json};

use crate::support::{Scratch, assert_close, assess, flipped, human, judged, lines, truth, with};

fn copies(labels: &[&'static str], times: usize) -> Vec<&'static str> {
    labels.iter().flat_map(|&label| vec![label; times]).collect()
}

fn in_groups(mut rows: Vec<Value>, size: usize) -> Vec<Value> {
    rows.iter_mut().enumerate().for_each(|(at, row)| row["group"] = json!(at / size));
    rows
}

fn cell(evals: &[Value], gold: &[Value]) -> Trust {
    assess(evals, gold, "").trust.remove(0)
}

#[track_caller]
fn assert_same_bounds(actual: &Estimate, expected: &Estimate) {
    let (actual, expected) = (actual.interval().unwrap(), expected.interval().unwrap());
    assert_close(actual.low, expected.low);
    assert_close(actual.high, expected.high);
}

#[test]
fn ten_groups_of_twenty_copies_are_ten_items() {
    let labels = copies(&truth(10), 20);
    assert_eq!(cell(&judged("j", &labels), &human(&labels)).verdict, Verdict::Pass);
    let grouped = cell(&in_groups(judged("j", &labels), 20), &human(&labels));
    let originals = cell(&judged("j", &truth(10)), &human(&truth(10)));
    assert_eq!((grouped.verdict, grouped.n, originals.effective_n), (Verdict::Blocked, 200, None));
    assert_close(grouped.effective_n, 10.0);
    assert_eq!(grouped.labels_needed.unwrap().div_ceil(20), originals.labels_needed.unwrap());
    assert!(grouped.explanation.contains("200 human labels (worth 10,"), "{}", grouped.explanation);
}

#[test]
fn copies_have_the_bounds_of_their_originals() {
    let (gold, said) = (truth(40), flipped(&truth(40), 7));
    let grouped = cell(&judged("j", &copies(&said, 5)), &in_groups(human(&copies(&gold, 5)), 5));
    let originals = cell(&judged("j", &said), &human(&gold));
    assert_same_bounds(&grouped.kappa, &originals.kappa);
    assert_same_bounds(&grouped.accuracy, &originals.accuracy);
    assert_same_bounds(&grouped.tpr.unwrap(), &originals.tpr.unwrap());
    assert_same_bounds(&grouped.tnr.unwrap(), &originals.tnr.unwrap());
}

#[test]
fn errors_spread_evenly_over_groups_cost_no_evidence() {
    let grouped = cell(&in_groups(judged("j", &flipped(&truth(900), 9)), 9), &human(&truth(900)));
    assert_close(grouped.effective_n, 900.0);
}

#[test]
fn too_few_groups_are_too_few_labels_even_under_the_point_rule() {
    let labels = copies(&truth(4), 50);
    let cell = assess(&in_groups(judged("j", &labels), 50), &human(&labels), "trust.rule = 'point'").trust.remove(0);
    assert_eq!((cell.reasons, cell.labels_needed), (vec![Reason::TooFewHuman], Some(50)));
}

#[test]
fn groups_may_come_from_the_items_file() {
    let labels = copies(&truth(10), 20);
    let scratch = Scratch::project(&judged("j", &labels), &human(&labels), "items = ['items.jsonl']");
    let items = (0..200).map(|item| json!({"item": format!("i{item}")})).collect();
    scratch.write("items.jsonl", lines(&in_groups(items, 20)));
    assert_eq!(scratch.quis(&["run"]).code, 3);
}

#[test]
fn one_group_that_flips_is_not_drift() {
    let version = |labels: &[&'static str], name| with(judged("j", labels), json!({"rubric_version": name}));
    let versions = |old: &[_], new: &[_], size| {
        let evals = [in_groups(version(old, "v1"), size), in_groups(version(new, "v2"), size)].concat();
        assess(&evals, &[], "").drift.remove(0)
    };
    let (old, new) = (truth(10), flipped(&truth(10), 10));
    assert_eq!(versions(&copies(&old, 20), &copies(&new, 20), 1).status, DriftStatus::Drifted);
    let (grouped, originals) = (versions(&copies(&old, 20), &copies(&new, 20), 20), versions(&old, &new, 1));
    assert_eq!(grouped.status, DriftStatus::Inconclusive);
    assert_same_bounds(&grouped.kappa, &originals.kappa);
}

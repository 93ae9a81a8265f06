//! How rows are read and accounted for.

use quis::{
    ErrorCode, Settings,
    report::{Exclusion, Kind},
};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_first_reason_that_applies_names_a_row() {
    let counted = judged("bot", &scores(60));
    for (row, reason) in [
        (json!("Traceback"), Exclusion::Malformed),
        (json!({"score": 5}), Exclusion::Malformed),
        (json!({"item": "1.23457E+18", "score": 5}), Exclusion::Malformed),
        (json!({"item": "x", "source": "human", "is_error": true}), Exclusion::HumanSource),
        (json!({"item": "x", "score": 0, "status": "timeout"}), Exclusion::Errored),
        (json!({"item": "x", "score": 5, "error": {"code": 500}}), Exclusion::Errored),
        (json!({"item": "x", "label": "N/A", "author": "judge"}), Exclusion::NoRating),
        (json!({"item": "x", "label": "error", "score": 0}), Exclusion::NoRating),
        (json!(r#"{"item": "x", "score": NaN}"#), Exclusion::NoRating),
        (json!({"item": "x", "label": "good", "author": "Judge"}), Exclusion::SelfReview),
        (json!({"item": "x", "label": "good"}), Exclusion::WrongKind),
        (json!({"item": "x", "score": 99}), Exclusion::OffScale),
        (json!({"item": "x", "score": 1e308}), Exclusion::OffScale),
    ] {
        let report = assess(&[&counted[..], std::slice::from_ref(&row)].concat(), &human(&scores(60)), "");
        let input = &report.inputs[0];
        assert_eq!((input.rows, input.counted, &input.excluded), (61, 60, &[(reason, 1)].into()), "{row}");
    }
}

#[test]
fn ways_of_writing_no_error_are_no_error() {
    let evals: Vec<_> = [json!(null), json!(""), json!(false), json!({}), json!("None")]
        .into_iter()
        .map(|error| json!({"item": 1, "label": "a", "error": error}))
        .collect();
    assert_eq!(assess(&evals, &[], "").inputs[0].counted, 5);
}

#[test]
fn ids_keep_their_case_and_digits() {
    let pairs = |eval: &str, gold: &str| {
        let line = |id: &str| [json!(format!(r#"{{"item": {id}, "label": "a"}}"#))];
        assess(&line(eval), &line(gold), "provenance.assume_human = true").trust[0].n == 1
    };
    assert!(pairs("7", "7.0") && pairs("70.00", "\" 70\"") && pairs("\"\\u00e9\"", "\"é\"") && pairs("1e3", "1000"));
    assert!(pairs("1180591620717411303424", "\"1180591620717411303424\""));
    assert!(
        !pairs("7", "\"007\"")
            && !pairs("\"a\"", "\"A\"")
            && !pairs("1180591620717411303424", "1180591620717411303425")
    );
}

#[test]
fn names_and_keys_are_compared_without_case_and_shown_as_first_spelt() {
    let evals =
        [json!({"ITEM": 1, "Judge ": " Zoë", "Pass": true}), json!({"item": 2, "reviewer": "ZOË", "label": "No"})];
    let report = assess(&evals, &[], "");
    assert_eq!(
        (report.trust.len(), &*report.trust[0].cell.reviewer, report.dimensions[0].kind),
        (1, "Zoë", Kind::PassFail)
    );
}

#[test]
fn a_dotted_path_reaches_objects_arrays_and_flattened_keys() {
    let evals = [
        json!({"id": 9, "meta": {"task": "i0"}, "votes": [{"ok": true}]}),
        json!({"meta.task": "i1", "votes.0.ok": false}),
    ];
    let report = assess(&evals, &human(&truth(2)), "[fields.evals]\nitem = 'meta.task'\nlabel = 'votes.0.ok'");
    assert_eq!((report.trust[0].n, report.trust[0].accuracy.value()), (2, Some(1.0)));
}

#[test]
fn a_range_is_the_first_usual_one_that_holds_the_scores() {
    for (values, range, step) in [
        (vec![0.2, 0.9], [0.0, 1.0], 0.1),
        (vec![2.0, 4.5], [1.0, 5.0], 1.0),
        (vec![0.0, 4.0], [0.0, 5.0], 1.0),
        ([vec![3.0; 8], vec![7.0, -1.0]].concat(), [1.0, 10.0], 1.0),
        (vec![15.0, 80.0], [0.0, 100.0], 1.0),
        (vec![-2.5, 12.2], [-3.0, 13.0], 1.0),
        (vec![200.0, 5000.0], [200.0, 5000.0], 20.0),
    ] {
        let scale = &assess(&judged("bot", &values), &[], "").dimensions[0];
        assert_eq!((scale.range, scale.step, scale.assumed), (Some(range), Some(step), true), "{values:?}");
    }
}

#[test]
fn scores_round_half_up() {
    assert_close(
        assess(&judged("bot", &[0.15, 0.25, 0.349]), &human(&[0.2, 0.3, 0.3]), "").trust[0].accuracy.value(),
        1.0,
    );
}

#[test]
fn a_side_that_names_no_dimension_takes_the_others_only_one() {
    let report = assess(&judged("bot", &truth(60)), &with(human(&truth(60)), json!({"dimension": "safety"})), "");
    assert_eq!((&*report.trust[0].cell.dimension, report.trust[0].n), ("safety", 60));
}

#[test]
fn lines_keep_their_numbers_and_rows_their_text_across_blocks() {
    let mut evals = with(judged("bot", &truth(3000)), json!({"evidence": "x".repeat(300)}));
    evals[2500]["evidence"] = json!(format!("start {}", "y".repeat(700_000)));
    evals[2500]["label"] = json!("fail");
    evals[2990] = json!("{torn");
    let scratch = Scratch::project(&evals, &human(&truth(3000)), "");
    scratch.quis(&["run"]);
    for report in [scratch.report(), assess(&evals, &human(&truth(3000)), "")] {
        assert!(finding(&report, "malformed_rows").unwrap().message.contains("line 2991"));
        assert!(report.trust[0].disagreements[0].evidence.as_deref().unwrap().starts_with("start yyy"));
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let deep = format!("\n{{\"item\": 1, \"x\": {}", "[".repeat(100_000));
    let labels: Vec<Value> = (0..1001).map(|number| json!(format!("label {number}"))).collect();
    for (evals, line) in [(deep, Some(2)), (lines(&judged("bot", &labels)), None)] {
        let error = quis::run_jsonl(&Settings::default(), evals, "").unwrap_err();
        assert_eq!((error.code, error.line), (ErrorCode::LimitExceeded, line));
    }
}

//! Verdicts, and the rules that pair a reviewer with the humans.

use quis::{
    Report, Verdict,
    report::{Reason, Trust},
};
use serde_json::{Value, json};

use crate::support::*;

fn only(report: &Report) -> &Trust {
    assert_eq!(report.trust.len(), 1);
    &report.trust[0]
}

fn cell(evals: &[Value], gold: &[Value], toml: &str) -> Trust {
    only(&assess(evals, gold, toml)).clone()
}

#[test]
fn eighty_three_machine_rows_of_eighty_five_count_for_nothing() {
    let mut gold = human(&truth(85));
    gold[2..].iter_mut().for_each(|row| row["source"] = json!("backfill"));
    let report = assess(&with(judged("bot", &truth(85)), json!({"content": "a diff"})), &gold, "");
    assert_eq!((report.verdict, report.gold.human, report.gold.machine, only(&report).n), (Verdict::Blocked, 2, 83, 2));
    assert_eq!((report.queue.human_labelled, report.queue.servable), (2, 83));
}

/// scikit-learn's `cohen_kappa_score(labels=range(1, 11))`, and SciPy's correlations.
#[test]
fn score_figures_match_scikit_learn_and_scipy() {
    let people: Vec<_> = (0..60).map(|i| i % 9 + 1).collect();
    let reviewer: Vec<_> = (0..60).map(|i| (i % 9 + i * i % 3 + i % 2).clamp(1, 10)).collect();
    let cell = cell(&judged("bot", &reviewer), &human(&people), "");
    assert_close(cell.kappa.value(), 0.8551801);
    assert_close(cell.kappas.unweighted, 0.51507616);
    assert_close(cell.kappas.quadratic, 0.96819572);
    assert_close(cell.scores.bias, 0.23333333);
    assert_close(cell.scores.mae, 0.43333333);
    assert_close(cell.scores.rmse, 0.65828059);
    assert_close(cell.scores.pearson, 0.97297596);
    assert_close(cell.scores.spearman, 0.97061044);
    assert_close(cell.scores.kendall, 0.91492128);
}

#[test]
fn pass_is_the_positive_class() {
    let cell = cell(
        &judged("bot", &["pass", "pass", "fail", "pass", "fail"]),
        &human(&["pass", "pass", "pass", "fail", "fail"]),
        "",
    );
    assert_close(cell.tpr.unwrap().value(), 2.0 / 3.0);
    assert_close(cell.tnr.unwrap().value(), 0.5);
    assert_eq!(cell.confusion.counts, [[1.0, 1.0], [1.0, 2.0]]);
}

#[test]
fn each_reason_for_blocking_is_reached() {
    let timeouts = with(judged("bot", &truth(300))[200..].to_vec(), json!({"status": "timeout"}));
    for (evals, gold, reason) in [
        (judged("bot", &truth(4)), human(&truth(4)), Reason::TooFewHuman),
        (judged("bot", &truth(10)), human(&truth(10)), Reason::Inconclusive),
        (judged("bot", &["pass"; 40]), human(&["pass"; 40]), Reason::OneClassGold),
        (judged("bot", &scores(60)), human(&truth(60)), Reason::ScaleMismatch),
        (judged("bot", &["good", "bad"].repeat(30)), human(&truth(60)), Reason::ScaleMismatch),
        (judged("bot", &["x", "y"].repeat(30)), human(&["a", "b"].repeat(30)), Reason::ScaleMismatch),
        (judged("bot", &[20, 90].repeat(30)), human(&[1, 5].repeat(30)), Reason::ScaleMismatch),
        ([judged("bot", &truth(200)), timeouts].concat(), human(&truth(200)), Reason::TooManyErrors),
    ] {
        let cell = cell(&evals, &gold, "");
        assert_eq!((cell.verdict, cell.reasons[0]), (Verdict::Blocked, reason), "{}", cell.explanation);
    }
}

#[test]
fn failing_only_on_the_rare_label_earns_no_trust() {
    let labels: Vec<_> = (0..2000).map(|i| if i % 10 == 0 { "fail" } else { "pass" }).collect();
    let mut evals = judged("bot", &labels);
    evals.iter_mut().step_by(50).for_each(|row| row["error"] = json!("boom"));
    let cell = cell(&evals, &human(&labels), "");
    assert_eq!(cell.reasons, [Reason::TooManyErrors]);
    assert!(cell.explanation.contains("160 of 200 items that people rated fail"), "{}", cell.explanation);
}

#[test]
fn the_last_row_is_by_round_then_time_then_position() {
    let said = |rows: Value| {
        let cell = cell(&with(rows.as_array().unwrap().clone(), json!({"item": "i0"})), &human(&["pass"]), "");
        cell.accuracy.value()
    };
    let (right, wrong) = (Some(1.0), Some(0.0));
    assert_eq!(said(json!([{"label": "pass"}, {"label": "fail"}])), wrong);
    assert_eq!(said(json!([{"label": "pass", "ts": "2026-03-02"}, {"label": "fail", "ts": 1_772_323_200}])), right);
    assert_eq!(said(json!([{"label": "pass", "round": 10, "ts": 1}, {"label": "fail", "round": 9, "ts": 2}])), right);
    assert_eq!(said(json!([{"label": "pass"}, {"label": "pass", "status": "Timeout"}])), None);
    assert_eq!(said(json!([{"label": "pass", "order": "ab"}, {"label": "fail", "order": "ba"}])), Some(0.5));
    assert_eq!(said(json!([{"label": "pass", "order": "ab"}, {"error": "boom", "order": "ba"}])), right);
}

#[test]
fn the_consensus_is_the_mode_or_the_median_and_ties_share() {
    let votes = |values: &[Value]| with(rows(values, json!({"source": "human"})), json!({"item": "i0"}));
    let against = |said: Value, values: &[Value]| cell(&judged("bot", &[said]), &votes(values), "");
    assert_close(against(json!("a"), &[json!("a"), json!("b"), json!("a")]).accuracy.value(), 1.0);
    assert_close(against(json!("a"), &[json!("a"), json!("b"), json!("c")]).accuracy.value(), 1.0 / 3.0);
    let split = against(json!(4), &[json!(2), json!(9), json!(4), json!(7)]);
    assert_close(split.accuracy.value(), 0.5);
    assert_close(split.scores.bias, -1.5);
}

#[test]
fn a_person_has_one_vote_and_can_withdraw_it() {
    let (evals, first) =
        (judged("bot", &truth(10)), with(human(&flipped(&truth(10), 1)), json!({"timestamp": "2026-03-01"})));
    let corrected = [first, human(&truth(10))].concat();
    assert_close(cell(&evals, &corrected, "").accuracy.value(), 1.0);
    let withdrawn = [corrected, with(human(&[Value::Null, Value::Null]), json!({"retracted": true}))].concat();
    assert_eq!(cell(&evals, &withdrawn, "").n, 8);
    assert_eq!(cell(&evals, &[withdrawn, human(&["pass"])].concat(), "").n, 9);
}

#[test]
fn gold_for_a_version_replaces_gold_for_all() {
    let evals = [
        with(judged("bot", &truth(60)), json!({"rubric_version": "v1"})),
        with(judged("bot", &truth(60)), json!({"rubric_version": "v2"})),
    ]
    .concat();
    let gold =
        [with(human(&flipped(&truth(60), 1)), json!({"rubric_version": "v2", "reviewer": "h2"})), human(&truth(60))]
            .concat();
    let cells: Vec<_> =
        assess(&evals, &gold, "").trust.iter().map(|cell| (cell.current, cell.accuracy.value())).collect();
    assert_eq!(cells, [(false, Some(1.0)), (true, Some(0.0))]);
}

#[test]
fn only_a_real_order_retires_a_version() {
    let current = |versions: &[&str]| {
        let evals: Vec<_> = versions
            .iter()
            .flat_map(|version| with(judged("bot", &truth(2)), json!({"rubric_version": version})))
            .collect();
        Vec::from_iter(
            assess(&evals, &[], "").trust.into_iter().filter(|cell| cell.current).map(|cell| cell.cell.rubric_version),
        )
    };
    assert_eq!(current(&["v10", "v9", "v9.1", "unversioned"]), ["v10"]);
    assert_eq!(current(&["f3a9c1", "f7a2c4"]), ["f3a9c1", "f7a2c4"]);
    assert_eq!(current(&["shots-1", "shots-2", "terse"]), ["shots-1", "shots-2", "terse"]);
}

#[test]
fn targeted_gold_is_shown_but_does_not_gate() {
    let cell = cell(&judged("bot", &truth(60)), &with(human(&truth(60)), json!({"sampling": "targeted"})), "");
    assert_eq!((cell.verdict, cell.n, cell.targeted.unwrap().n), (Verdict::Blocked, 0, 60));
}

#[test]
fn disagreements_come_worst_first_with_their_text() {
    let evals = with(judged("bot", &[5, 9, 6, 2]), json!({"content": "the \"draft\"", "rationale": "it reads well"}));
    let cell = cell(&evals, &human(&[5, 2, 5, 6]), "");
    assert_eq!(cell.disagreements.iter().map(|case| &*case.item).collect::<Vec<_>>(), ["i1", "i3", "i2"]);
    let worst = &cell.disagreements[0];
    assert_eq!((worst.content.as_deref(), worst.evidence.as_deref()), (Some("the \"draft\""), Some("it reads well")));
}

#[test]
fn a_cell_with_nothing_left_to_label_asks_for_new_items() {
    let explanation = |rated| assess(&judged("j", &truth(rated)), &human(&truth(10)), "").trust.remove(0).explanation;
    assert!(explanation(10).contains("all labelled: have it rate about"), "{}", explanation(10));
    assert!(explanation(20).contains("Only 10 of its items lack a label"), "{}", explanation(20));
    assert!(explanation(5000).ends_with("more: `quis label`."));
}

/// The validity study finds medians of 30 and 170 labels for a good reviewer on such work.
#[test]
fn the_first_forecast_goes_by_how_uneven_the_ratings_are() {
    let needed = |every: usize| {
        let said: Vec<_> = (0..1000).map(|item| if item % every == 0 { "fail" } else { "pass" }).collect();
        assess(&judged("j", &said), &[], "").trust[0].labels_needed.unwrap()
    };
    assert!((25..45).contains(&needed(2)) && (130..260).contains(&needed(20)), "{:?}", [needed(2), needed(20)]);
}

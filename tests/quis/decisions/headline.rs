//! What is said first: of a run, of a reviewer on the threshold, of reviewers that disagree, and of stopping a loop.

use quis::Verdict;

use super::*;

#[test]
fn the_headline_leads_with_what_can_be_trusted_and_gives_up_on_the_threshold() {
    let truth = truth(1500);
    let evals = [judged("good", &truth), judged("edge", &flipped(&truth, 5))].concat();
    let report = assess(&evals, &human(&truth), "");
    assert!(report.verdict == Verdict::Blocked && report.trust[0].on_threshold);
    assert!(
        report.reason.starts_with("1 of 2 checks can be trusted: good. Agreement with people sits on"),
        "{}",
        report.reason
    );
    assert!(report.trust[0].why.contains("unlikely to settle") && report.next_step.contains("300 disagreements"));
    // The same kappa on a few labels may be far from the threshold in truth.
    let early = assess(&evals, &human(&truth[..50]), "");
    assert!(!early.trust[0].on_threshold && early.trust[0].why.contains("It leans toward"));
}

#[test]
fn the_rubric_is_blamed_only_if_people_disagree_too_or_nothing_shows_who_is_wrong() {
    let truth = truth(200);
    let evals = [judged("good", &truth), judged("poor", &flipped(&truth, 3))].concat();
    let split = [
        human(&truth),
        with(human(&truth), json!({"reviewer": "h2"})),
        with(human(&flipped(&truth, 2)), json!({"reviewer": "h3"})),
    ];
    let is_blamed = |gold: &[Value]| finding(&assess(&evals, gold, ""), "rubric_unclear").is_some();
    assert_eq!([is_blamed(&[]), is_blamed(&human(&truth)), is_blamed(&split.concat())], [true, false, true]);
}

/// The upper bound is Clopper and Pearson's, by `proportion_confint` in statsmodels.
#[test]
fn one_miss_leaves_room_for_a_true_positive_rate_near_one() {
    let truth = [vec!["pass"; 28], vec!["fail"; 2]].concat();
    let report = assess(&judged("j", &flipped(&truth, 30)), &human(&truth), "");
    assert_close(report.trust[0].tpr.as_ref().unwrap().interval().unwrap().high, 0.999096201);
}

#[test]
fn the_loops_that_went_on_show_what_stopping_early_would_do() {
    let evals = [
        review_loop("gains later", &[5.0, 5.0, 5.0, 5.0, 9.0]),
        review_loop("stays", &[2.0, 7.0, 7.0, 7.0, 7.0]),
        review_loop("stopped", &[4.0, 4.0, 4.0]),
        review_loop("never settled", &[1.0, 9.0, 2.0, 10.0]),
    ];
    let early_stop = assess(&evals.concat(), &[], "").convergence.early_stop.unwrap();
    assert_eq!(
        (early_stop.loops, early_stop.missed_gains.value(), early_stop.rounds_saved, early_stop.rounds),
        (2, Some(0.5), 3, 10)
    );
    let shown = Scratch::project(&evals.concat(), &[], "").quis(&["converge"]).stderr;
    assert!(shown.contains("3 of 10 rounds"), "{shown}");
}

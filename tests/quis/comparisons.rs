//! Agreement, drift and convergence.

use quis::report::{DriftStatus, LoopState};
use serde_json::{Value, json};

use crate::support::*;

fn under<T: Clone + Into<Value>>(version: &str, values: &[T]) -> Vec<Value> {
    with(judged("bot", values), json!({"rubric_version": version}))
}

fn status(evals: &[Vec<Value>], gold: &[Value], toml: &str) -> DriftStatus {
    assess(&evals.concat(), gold, toml).drift[0].status
}

/// The krippendorff package, and scikit-learn's `cohen_kappa_score`.
#[test]
fn agreement_matches_krippendorff_and_scikit_learn() {
    let rater = |step: i32, items: i32| Vec::from_iter((0..items).map(|i| (i % 5 + i * step % 3).clamp(1, 5)));
    let panel = [judged("x", &rater(0, 40)), judged("y", &rater(1, 30)), judged("z", &rater(2, 35))].concat();
    let report = assess(&panel, &with(panel[..70].to_vec(), json!({"source": "human"})), "");
    let agreement = &report.agreement[0];
    assert_eq!(agreement.pairs.iter().map(|pair| pair.n).collect::<Vec<_>>(), [30, 35, 30]);
    assert_close(agreement.alpha.value(), 0.73969289);
    assert_close(agreement.human_alpha.value(), 0.67934783);
    assert_close(agreement.pairs[2].kappa.value(), 0.66666667);
}

/// The krippendorff package at the interval level, and NumPy's mean.
#[test]
fn alpha_and_shift_use_scores_that_lie_between_levels() {
    let (old, new) = ([1.2, 2.0, 3.4, 4.0, 4.6, 2.5], [1.4, 2.3, 3.0, 4.0, 5.0, 2.9]);
    let panel = assess(&[judged("x", &old), judged("y", &new)].concat(), &[], "");
    assert_close(panel.agreement[0].alpha.value(), 0.96561619);
    assert_close(assess(&[under("v1", &old), under("v2", &new)].concat(), &[], "").drift[0].shift.value(), 0.15);
}

#[test]
fn reviewers_that_share_no_item_are_no_pair() {
    let evals = [judged("x", &truth(10)), judged("y", &truth(20))[10..].to_vec()].concat();
    let agreement = &assess(&evals, &[], "").agreement[0];
    assert!(agreement.pairs.is_empty() && agreement.alpha.value().is_none());
}

#[test]
fn each_drift_status_is_reached() {
    let (old, lifted) = (under("v1", &scores(120)), Vec::from_iter(scores(120).iter().map(|score| score + 1)));
    let reversed = Vec::from_iter(scores(120).into_iter().rev());
    assert_eq!(status(&[old.clone(), under("v2", &scores(120))], &[], ""), DriftStatus::Stable);
    assert_eq!(status(&[old.clone(), under("v2", &lifted)], &[], ""), DriftStatus::Drifted);
    assert_eq!(status(&[old.clone(), under("v2", &reversed)], &[], ""), DriftStatus::Unstable);
    assert_eq!(status(&[old.clone(), under("v2", &scores(6))], &[], ""), DriftStatus::Inconclusive);
    assert_eq!(status(&[old.clone(), under("v2", &scores(4))], &[], ""), DriftStatus::Incomparable);
    assert_eq!(
        status(&[old, under("v2", &scores(120))], &[], "dimensions.overall.versions.v2.range = [0, 100]"),
        DriftStatus::Incomparable
    );
}

/// SciPy: twelve changes of -1 among 90, with two unseen ones, at `t.ppf(1 - 0.025 / 3, 89)`.
#[test]
fn the_label_that_moved_most_has_an_interval_that_allows_for_the_choice() {
    let old = Vec::from_iter((0..90).map(|item| ["red", "green", "blue"][item / 30]));
    let new = [&["green"; 6], &["blue"; 6], &old[12..]].concat();
    let drift = &assess(&[under("v1", &old), under("v2", &new)].concat(), &[], "").drift[0];
    assert_eq!(drift.shift_label.as_deref(), Some("red"));
    assert_close(drift.shift.interval().map(|shift| shift.low), -0.22925297);
}

#[test]
fn flips_that_cancel_are_drift_when_people_or_repeats_show_it() {
    let (old, new) = (under("v1", &truth(400)), under("v2", &flipped(&truth(400), 7)));
    assert_eq!(status(&[old.clone(), new.clone()], &[], ""), DriftStatus::Stable);
    assert_eq!(status(&[old.clone(), old.clone(), new.clone()], &[], ""), DriftStatus::Drifted);
    let drift = &assess(&[old, new].concat(), &human(&truth(400)), "").drift[0];
    assert_eq!(drift.status, DriftStatus::Drifted);
    // 58 of 400 balanced items flipped: kappa falls from 1 to 1 - 2 * 58 / 400.
    assert_close(drift.human_kappa_change.value(), -0.29);
}

#[test]
fn the_shift_of_labels_follows_the_one_that_moved_most() {
    let evals = [under("v1", &["a", "b", "c", "c"].repeat(25)), under("v2", &["a", "b", "a", "b"].repeat(25))].concat();
    let drift = &assess(&evals, &[], "").drift[0];
    assert_eq!((drift.shift_label.as_deref(), drift.status), (Some("c"), DriftStatus::Drifted));
    assert_close(drift.shift.value(), -0.5);
}

/// NumPy's `var(ddof=1)` and `polyfit`.
#[test]
fn a_loop_gives_its_window_slope_spread_and_best_round() {
    let evals = [
        with(review_loop("x", &[3.0, 9.0, 6.0, 6.0, 6.0, 6.0]), json!({"reviewer": "a"})),
        with(review_loop("x", &[3.0, 9.0, 6.0, 7.0, 6.0, 8.0]), json!({"reviewer": "b"})),
    ];
    let window = &assess(&evals.concat(), &[], "").convergence.windows[0];
    assert_eq!(
        (window.state, window.converged_at, window.best_round, window.spread),
        (LoopState::Converged, Some(5), 2, 2.0)
    );
    assert_close(window.variance, 0.25);
    assert_close(window.slope, 0.32857143);
}

#[test]
fn a_round_without_a_score_breaks_the_window() {
    let mut evals = review_loop("x", &[7.0; 4]);
    evals[2]["status"] = json!("crashed");
    let window = &assess(&evals, &[], "").convergence.windows[0];
    assert_eq!((window.state, window.variance), (LoopState::Open, None));
}

#[test]
fn scores_on_a_pass_fail_dimension_still_serve_convergence() {
    let report = assess(&review_loop("i0", &[7.0; 3]), &human(&["pass"]), "");
    assert_eq!((report.inputs[0].counted, report.convergence.converged), (0, 1));
    assert!(finding(&report, "no_ratings").is_none());
}

#[test]
fn past_three_hundred_reviewers_only_the_busiest_are_paired() {
    let busy = (0..300).flat_map(|number| rows(&["pass"; 2], json!({"reviewer": format!("r{number}")})));
    let report = assess(&busy.chain(judged("a-quiet-one", &["fail"])).collect::<Vec<_>>(), &[], "");
    let panel = &report.agreement[0];
    assert_eq!((report.trust.len(), panel.pairs.len(), panel.reviewers_unpaired), (301, 300 * 299 / 2, 1));
    assert!(panel.pairs.iter().all(|pair| pair.a != "a-quiet-one"));
}

/// SciPy's `sem` and `t.sf` on the 100 differences, with the allowance for two more and the continuity correction.
#[test]
fn the_p_value_of_a_shift_is_that_of_the_paired_t_test() {
    let under = |version, passes: fn(usize) -> bool| {
        rows(
            &Vec::from_iter((0..100).map(|at| if passes(at) { "pass" } else { "fail" })),
            json!({"rubric_version": version}),
        )
    };
    let evals = [under("v1", |at| at < 50), under("v2", |at| (4..63).contains(&at))].concat();
    assert_close(assess(&evals, &[], "").drift[0].p_adjusted, 0.064808541);
}

//! A bar on the failures caught and on the false alarms.

use quis::{
    Report, Verdict,
    report::{Reason, Trust},
};
use serde_json::json;

use crate::support::*;

const BAR: &str = "[trust]\nmin_caught = 0.8\nmax_false_alarms = 0.2\n";

/// The counts are those of [`two_by_two`], and every item is labelled.
fn cell(counts: [usize; 4], toml: &str) -> Trust {
    let (evals, gold) = two_by_two(counts, counts);
    assess(&evals, &gold, toml).trust.remove(0)
}

#[test]
fn every_pass_fail_cell_has_both_rates_and_their_counts() {
    let cell = cell([27, 3, 4, 66], "");
    assert_close(cell.caught.unwrap().value(), 0.9);
    assert_close(cell.false_alarms.unwrap().value(), 4.0 / 70.0);
    assert_eq!(cell.counts.unwrap().to_string(), "caught 27 of 30 failures, and flagged 4 of 70 good items");
}

/// Integrated exactly with Python's `fractions`, the likelihood ratio against 0.8 that is averaged over the rates above it
/// is 17.1 for 19 of 19, 20.5 for 20 of 20, 18.7 for 38 of 40 and 21.7 for 39 of 41. A PASS needs 20.
#[test]
fn a_rate_passes_when_its_likelihood_ratio_reaches_twenty() {
    let verdicts =
        [[19, 0], [20, 0], [38, 2], [39, 2]].map(|[caught, missed]| cell([caught, missed, 0, 60], BAR).verdict);
    assert_eq!(verdicts, [Verdict::Blocked, Verdict::Pass, Verdict::Blocked, Verdict::Pass]);
}

/// Clopper and Pearson's one-sided 95% bound for n of n is 0.05^(1/n), which is 0.794 at 13 and 0.807 at 14.
#[test]
fn a_single_look_has_exact_bounds() {
    let verdicts = [13, 14].map(|caught| cell([caught, 0, 0, 60], &format!("{BAR}rule = 'once'")).verdict);
    assert_eq!(verdicts, [Verdict::Blocked, Verdict::Pass]);
}

#[test]
fn both_rates_replace_kappa_and_one_adds_to_it() {
    let (rare_failures, lenient) = ([58, 2, 150, 1790], [120, 80, 1, 1799]);
    assert_eq!([cell(rare_failures, "").verdict, cell(rare_failures, BAR).verdict], [Verdict::Fail, Verdict::Pass]);
    assert_eq!(cell(rare_failures, &format!("{BAR}min_kappa = 0.6")).reasons, [Reason::LowKappa]);
    assert_eq!(cell(rare_failures, "trust.min_caught = 0.8").reasons, [Reason::LowKappa]);
    assert_eq!(cell(lenient, "").verdict, Verdict::Pass);
    assert_eq!(cell(lenient, "dimensions.overall.min_caught = 0.8").reasons, [Reason::LowCaught]);
    assert_eq!(cell([100, 0, 50, 50], BAR).reasons, [Reason::ManyFalseAlarms]);
}

#[test]
fn the_forecast_counts_the_class_that_is_short() {
    let short = cell([10, 0, 2, 288], BAR);
    assert!((10..30).contains(&short.failures_needed.unwrap()) && short.good_needed.is_none(), "{short:?}");
    assert!(short.explanation.contains("more failures"), "{}", short.explanation);
}

#[test]
fn any_labels_may_mean_a_failure() {
    let said = ["safe", "rude", "toxic", "safe", "safe", "toxic"].repeat(10);
    let labels = ["safe", "toxic", "toxic", "rude", "safe", "safe"].repeat(10);
    let report = assess(&judged("j", &said), &human(&labels), "dimensions.overall.failure = ['rude', 'toxic']");
    assert_eq!(
        report.trust[0].counts.unwrap().to_string(),
        "caught 20 of 30 failures, and flagged 10 of 30 good items"
    );
    assert_eq!(assess(&judged("j", &said), &human(&labels), "").trust[0].caught, None);
}

#[test]
fn a_missing_review_is_a_missed_failure() {
    let evals = keep(judged("j", &truth(200)), |item| item % 8 != 1);
    let report = assess(&evals, &human(&truth(200)), BAR);
    assert_eq!(json!(report.trust[0].reasons), json!(["uneven_coverage"]));
}

#[test]
fn scores_have_both_rates_at_each_pass_mark() {
    let said = [1, 2, 3, 3, 4, 5].repeat(10);
    let labels = ["fail", "fail", "fail", "pass", "pass", "pass"].repeat(10);
    let Report { trust, .. } = assess(&judged("j", &said), &human(&labels), "dimensions.overall.pass_mark = 3");
    let at = |mark: f64| trust[0].pass_marks.iter().find(|it| it.mark == mark).unwrap();
    assert_close(at(3.0).caught, 2.0 / 3.0);
    assert_close(at(4.0).caught, 1.0);
    assert_close(at(4.0).false_alarms, 1.0 / 3.0);
}

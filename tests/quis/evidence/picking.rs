//! Labels that were picked by rating or by label speak for the whole log.

use quis::report::Picking;

use super::*;

/// 3,000 items, of which 85% are good. By hand, 2,730 agree, chance gives 0.745, and so kappa is 0.165 / 0.255.
const LOG: [usize; 4] = [315, 135, 135, 2415];
const KAPPA: f64 = 0.647059;

/// A third of the reviewer's failures and a fifteenth of its passes.
const BY_RATING: [usize; 4] = [105, 9, 45, 161];
/// A third of people's failures and a fifteenth of their passes.
const BY_LABEL: [usize; 4] = [105, 45, 9, 161];

fn under(sampling: &str, labelled: [usize; 4]) -> Report {
    let (evals, gold) = two_by_two(LOG, labelled);
    assess(&evals, &gold, &format!("provenance.sampling = '{sampling}'"))
}

#[test]
fn each_declared_way_gives_back_the_figures_of_the_log() {
    for (sampling, labelled, picking) in
        [("by_rating", BY_RATING, Picking::ByRating), ("by_label", BY_LABEL, Picking::ByLabel)]
    {
        let report = under(sampling, labelled);
        assert_eq!(cell(&report).sampling, picking);
        assert_close(cell(&report).kappa.value(), KAPPA);
        assert_close(cell(&report).caught.as_ref().unwrap().value(), 0.7);
        let good = report.estimates[0].estimate.interval().unwrap();
        assert!((good.value - 0.85).abs() < 0.01 && good.low < 0.85 && 0.85 < good.high, "{sampling}: {good:?}");
    }
}

#[test]
fn a_gold_row_may_say_how_it_was_picked() {
    let (evals, gold) = two_by_two(LOG, BY_RATING);
    let report = assess(&evals, &with(gold, json!({"sampling": "by_rating"})), "");
    assert_close(cell(&report).kappa.value(), KAPPA);
}

#[test]
fn an_undeclared_gap_asks_the_one_question_unless_both_readings_agree() {
    let (evals, gold) = two_by_two([190, 10, 190, 3610], [190, 10, 10, 190]);
    let report = assess(&evals, &gold, "");
    assert_eq!((cell(&report).sampling, report.verdict), (Picking::Either, Verdict::Blocked));
    assert!(cell(&report).explanation.contains("--sampling by_label"), "{}", cell(&report).explanation);
    let good = report.estimates[0].estimate.interval().unwrap();
    assert!(good.low < 0.95 && 0.95 <= good.high, "{good:?}");

    let (evals, gold) = two_by_two([990, 10, 20, 2980], [149, 1, 1, 149]);
    assert_eq!(assess(&evals, &gold, "").verdict, Verdict::Pass);
}

#[test]
fn a_uniform_sample_is_taken_as_it_is() {
    let (evals, gold) = two_by_two(LOG, [21, 9, 9, 161]);
    assert_eq!(cell(&assess(&evals, &gold, "")).sampling, Picking::Random);
}

#[test]
fn labels_picked_by_one_reviewers_rating_are_weighed_for_another() {
    let (picker, gold) = two_by_two(LOG, BY_RATING);
    let evals = [with(picker.clone(), json!({"reviewer": "picker"})), picker].concat();
    let report = assess(&evals, &gold, "provenance.sampling = 'by_rating:picker'");
    assert_close(cell(&report).kappa.value(), KAPPA);
}

#[test]
fn without_a_log_a_pass_says_for_what_share_of_failures_it_holds() {
    let (evals, gold) = two_by_two([96, 4, 4, 96], [96, 4, 4, 96]);
    let report = assess(&evals, &gold, "");
    let [least, most] = cell(&report).holds_for.unwrap();
    assert!(report.verdict == Verdict::Pass && 0.02 < least && least < 0.5 && 0.5 < most, "{least} to {most}");
}

/// The reviewer is right on all 600 items of `docs`, and on two thirds of the 1,200 others. By hand that is 7 of 9.
#[test]
fn labels_that_were_served_for_a_slice_are_weighed_without_a_setting() {
    let said = [truth(600), flipped(&truth(1200), 3)].concat();
    let area = |(item, row): (usize, Value)| with(vec![row], json!({"area": if item < 600 { "docs" } else { "code" }}));
    let evals: Vec<_> = judged("j", &said).into_iter().enumerate().flat_map(area).collect();
    let served = |sampling: &str, is_served: fn(usize) -> bool| {
        with(keep(human(&truth(1800)), is_served), json!({"sampling": sampling}))
    };
    let of_slice = served("slice:area=docs", |item| item < 300);
    assert_eq!(assess(&evals, &of_slice, "").verdict, Verdict::Blocked);
    let report = assess(&evals, &[of_slice, served("random", |item| (570..660).contains(&item))].concat(), "");
    assert_eq!(cell(&report).sampling, Picking::BySlice);
    assert_close(cell(&report).accuracy.value(), 7.0 / 9.0);
}

#[test]
fn labels_that_are_split_evenly_are_asked_about_even_where_the_log_shows_no_gap() {
    let is_asked = |labelled, flags: &[&str]| {
        let (evals, gold) = two_by_two([490, 10, 10, 490], labelled);
        let project = Scratch::project(&evals, &gold, "");
        ["run", "estimate"].map(|command| project.quis(&[&[command], flags].concat()).stderr.contains("split evenly"))
    };
    assert_eq!(is_asked([49, 1, 1, 49], &[]), [true; 2]);
    assert_eq!(is_asked([49, 1, 1, 49], &["--sampling", "random"]), [false; 2]);
    assert_eq!(is_asked([46, 1, 1, 52], &[]), [false; 2]);
}

#[test]
fn a_canary_is_not_held_against_the_later_work_that_it_is_rated_beside_but_a_whole_test_set_is() {
    let said = Vec::from_iter((0..700).map(|item| if (item % 5 == 0) == (item < 400) { "fail" } else { "pass" }));
    let on = |day: &str, rows: &[Value]| with(rows.to_vec(), json!({"timestamp": day}));
    let reviews = judged("j", &said);
    let sampling = |rated_again: usize| {
        let later = [&reviews[400..], &reviews[..rated_again]].concat();
        let evals = [on("2026-03-01", &reviews[..400]), on("2026-03-05", &later)].concat();
        cell(&assess(&evals, &human(&said[..100]), "")).sampling
    };
    assert_eq!([sampling(40), sampling(100)], [Picking::Random, Picking::Either]);
}

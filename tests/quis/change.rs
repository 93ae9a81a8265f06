//! A reviewer that changes under the same name, and work that changes under a reviewer that does not.

use quis::Verdict;
use serde_json::json;

use crate::{
    nights::{Log, date, time},
    support::*,
};

fn changed_on(log: &Log) -> Option<String> {
    let report = log.assess("");
    assert_eq!(finding(&report, "reviewer_changed").is_some(), report.trust[0].changed_on.is_some());
    report.trust[0].changed_on.clone()
}

#[test]
fn a_long_good_record_does_not_cover_for_a_bad_fortnight() {
    let mut log = Log::new(1);
    (0..114).for_each(|night| log.night(night, 20, 0.5, |_| if night < 100 { 0.98 } else { 0.55 }));
    let report = log.assess("");
    let cell = &report.trust[0];
    assert_eq!(
        (report.verdict, cell.changed_on.clone(), cell.n, cell.items),
        (Verdict::Fail, Some(date(100)), 280, 280)
    );
    assert_eq!((cell.timeline.len(), cell.timeline[0].n), (114, 20));
    assert!(finding(&report, "reviewer_changed").unwrap().message.contains(&date(100)));
    assert_eq!((report.queue.judged, finding(&report, "uneven_coverage")), (2280, None));

    log.evals.iter_mut().for_each(|row| row["timestamp"] = json!(null));
    assert_eq!(log.assess("").verdict, Verdict::Pass, "pooled, the same rows pass");
}

#[test]
fn a_reviewer_that_was_mended_is_judged_since_the_mending() {
    let mut log = Log::new(2);
    (0..50).for_each(|night| log.night(night, 30, 0.5, |_| if (15..35).contains(&night) { 0.5 } else { 0.98 }));
    assert_eq!((changed_on(&log), log.assess("").verdict), (Some(date(35)), Verdict::Pass));
}

#[test]
fn errors_since_the_change_are_held_against_the_items_since() {
    let mut log = Log::new(3);
    (0..40).for_each(|night| log.night(night, 30, 0.5, |_| if night < 34 { 0.55 } else { 1.0 }));
    log.evals.iter_mut().skip(34 * 30).step_by(5).for_each(|row| row["status"] = "timeout".into());
    let cell = log.assess("").trust.remove(0);
    assert_eq!((cell.changed_on, cell.verdict, cell.items), (Some(date(34)), Verdict::Blocked, 180));
    assert_close(cell.answered, 0.8);
    assert!(cell.why.starts_with(&format!("It changed on {}", date(34))), "{}", cell.explanation);
}

#[test]
fn a_new_rubber_stamp_is_found_though_its_agreement_stays() {
    let mut log = Log::new(4);
    for night in 0..60 {
        log.night(night, 30, 0.9, |truth| if night < 45 { 0.9 } else { f64::from(truth) });
    }
    assert_eq!(changed_on(&log), Some(date(45)));
    assert!(finding(&log.assess(""), "rubber_stamp").is_some());
}

#[test]
fn a_change_in_the_mix_of_work_is_not_laid_at_the_reviewers_door() {
    for seed in 0..5 {
        let mut log = Log::new(seed);
        for night in 0..40 {
            log.night(night, 30, if night < 20 { 0.9 } else { 0.2 }, |truth| if truth { 0.98 } else { 0.6 });
        }
        assert_eq!(changed_on(&log), None);
    }
}

#[test]
fn a_pass_rate_that_moves_without_gold_is_no_change() {
    let mut log = Log::new(5);
    (0..40).for_each(|night| log.night(night, 30, if night < 20 { 0.9 } else { 0.2 }, |_| 1.0));
    log.gold.clear();
    assert_eq!(changed_on(&log), None);
}

#[test]
fn the_same_items_rated_each_night_date_a_change_with_or_without_gold() {
    let mut log = Log::new(6);
    for (night, item) in (0..30).flat_map(|night| (0..40).map(move |item| (night, item))) {
        let truth = item % 2 == 0;
        if night == 0 {
            log.label(0, &item.to_string(), truth);
        }
        log.review(night, "skeptic", &item.to_string(), truth, if night >= 20 && !truth { 0.3 } else { 0.97 });
    }
    let cell = log.assess("").trust.remove(0);
    assert_eq!((cell.changed_on, cell.n, cell.timeline.len(), cell.timeline[3].n), (Some(date(20)), 40, 30, 40));
    log.gold.clear();
    assert_eq!(changed_on(&log), Some(date(20)));
}

#[test]
fn harder_items_that_join_a_nightly_set_are_no_change_and_nor_is_one_item_that_flips() {
    let mut log = Log::new(7);
    for (night, item) in (0..60).flat_map(|night| (0..if night < 30 { 20 } else { 40 }).map(move |item| (night, item)))
    {
        if night == 59 {
            log.label(0, &item.to_string(), item % 2 == 0);
        }
        let is_wrong = item >= 30 || (item == 0 && night >= 25);
        log.review(night, "skeptic", &item.to_string(), item % 2 == 0, f64::from(!is_wrong));
    }
    assert_eq!(changed_on(&log), None);
}

#[test]
fn work_that_is_revised_and_rated_again_the_next_day_is_no_change() {
    let mut log = Log::new(8);
    for (night, number) in (0..10).flat_map(|night| (0..60).map(move |number| (night, number))) {
        log.review(night, "skeptic", &format!("{night}-{number}"), false, 1.0);
        log.review(night + 1, "skeptic", &format!("{night}-{number}"), true, 1.0);
    }
    assert_eq!(changed_on(&log), None);
}

#[test]
fn scores_that_move_away_from_peoples_are_a_change() {
    let mut log = Log::new(9);
    for (night, number) in (0..30).flat_map(|night| (0..15).map(move |number| (night, number))) {
        let (item, truth) = (format!("{night}-{number}"), log.random.i32(2..=7));
        let score = truth + log.random.i32(-1..=1) + if night >= 22 { 2 } else { 0 };
        log.gold.push(json!({"item": item, "source": "human", "score": truth}));
        log.evals.push(json!({"item": item, "score": score, "timestamp": time(night, 5)}));
    }
    assert_eq!(changed_on(&log), Some(date(22)));
}

#[test]
fn a_second_model_under_one_name_is_reported_and_one_for_each_dimension_is_not() {
    let model = |model: &str, dimension: &str, night| {
        let extra = json!({"model": model, "dimension": dimension, "timestamp": time(night, 0)});
        with(judged("skeptic", &truth(10)), extra)
    };
    let report = assess(&[model("new", "tone", 3), model("old", "tone", 1)].concat(), &[], "");
    let message = &finding(&report, "model_changed").unwrap().message;
    assert!(message.contains("skeptic (old in 10 rows from 2026-01-02, new in 10 rows from 2026-01-04)"), "{message}");
    assert_eq!(
        finding(&assess(&[model("a", "tone", 1), model("b", "facts", 3)].concat(), &[], ""), "model_changed"),
        None
    );
}

#[test]
fn gold_serves_an_item_unless_both_sides_have_a_content_hash_and_they_differ() {
    let (mut evals, mut gold) = (judged("skeptic", &truth(40)), human(&truth(40)));
    evals[..30].iter_mut().for_each(|row| row["content_hash"] = "aa".into());
    gold[10..]
        .iter_mut()
        .zip(10..)
        .for_each(|(row, at)| row["content_hash"] = if at < 23 { "aa" } else { "bb" }.into());
    let report = assess(&evals, &gold, "");
    assert_eq!((report.trust[0].n, report.queue.unlabelled), (33, 7));
    assert!(finding(&report, "content_changed").unwrap().message.contains("7 of 40"));
}

#[test]
fn a_canary_that_was_picked_by_its_first_ratings_may_regress_to_the_mean() {
    let mut log = Log::new(10);
    for number in 0..2000 {
        log.review(0, "skeptic", &number.to_string(), number % 20 != 0, 0.9);
    }
    let failed: Vec<_> = (0..2000).filter(|&number| log.evals[number]["label"] == false).take(50).collect();
    for (night, number) in (1..8).flat_map(|night| failed.iter().map(move |number| (night, number))) {
        log.review(night, "skeptic", &number.to_string(), number % 20 != 0, 0.9);
    }
    assert_eq!(changed_on(&log), None);
}

#[test]
fn a_reviewer_that_turns_from_harsh_to_lenient_has_changed() {
    let mut log = Log::new(10);
    for (night, number) in (0..30).flat_map(|night| (0..20).map(move |number| (night, number))) {
        let (item, truth) = (format!("{night}-{number}"), log.random.i32(2..=4));
        let score = truth + i32::from(number % 4 == 0) * if night < 15 { -1 } else { 1 };
        log.gold.push(json!({"item": item, "source": "human", "score": truth}));
        log.evals.push(json!({"item": item, "score": score, "timestamp": time(night, 5)}));
    }
    assert_eq!(changed_on(&log), Some(date(15)));
}

#[test]
fn work_that_moves_to_a_harder_one_of_many_labels_is_no_change() {
    let mut log = Log::new(11);
    for (night, number) in (0..30).flat_map(|night| (0..40).map(move |number| (night, number))) {
        let truth = if number < 10 { number } else { i32::from(night >= 15) };
        let said = if log.random.f64() < if truth == 1 { 0.3 } else { 0.03 } { (truth + 5) % 10 } else { truth };
        let item = format!("{night}-{number}");
        log.gold.push(json!({"item": item, "source": "human", "label": format!("k{truth}")}));
        log.evals.push(json!({"item": item, "label": format!("k{said}"), "timestamp": time(night, 5)}));
    }
    assert_eq!(changed_on(&log), None);
}

#[test]
fn labels_on_one_large_batch_give_no_estimate_for_a_later_one() {
    let dated = |(at, row): (usize, serde_json::Value)| {
        with(vec![row], json!({"timestamp": time(20 * (at >= 1520) as i64, 5)}))
    };
    let evals: Vec<_> = judged("j", &truth(2000)).into_iter().enumerate().flat_map(dated).collect();
    let corrected = assess(&evals, &human(&truth(400)), "").trust[0].corrected.clone().unwrap();
    assert!(format!("{corrected:?}").contains("24% of those items were rated after"), "{corrected:?}");
}

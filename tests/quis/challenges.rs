//! A PASS has to be earned. Each shortcut has an honest twin, or a way out, that keeps its PASS.

use quis::{Report, Verdict, report::ChallengeOutcome};
use serde_json::{Value, json};

use crate::{
    nights::{Log, time},
    support::*,
};

const ITEMS: usize = 240;

/// A reviewer that is wrong on one item in 29.
fn good() -> Vec<&'static str> {
    flipped(&truth(ITEMS), 29)
}

/// A reviewer that is wrong on one item in three, as often on passes as on failures.
fn poor() -> Vec<&'static str> {
    flipped(&truth(ITEMS), 3)
}

fn is_missed(item: usize) -> bool {
    item.is_multiple_of(3)
}

fn gold() -> Vec<Value> {
    human(&truth(ITEMS))
}

fn on_night(night: i64, rows: Vec<Value>) -> Vec<Value> {
    with(rows, json!({"timestamp": time(night, 0)}))
}

fn under(version: &str, said: &[&str]) -> Vec<Value> {
    with(judged("j", said), json!({"rubric_version": version}))
}

/// The names of the challenges that withheld a PASS. It also checks that the verdict and the findings say the same.
#[track_caller]
fn withheld_by(report: &Report) -> Vec<&str> {
    let cell = report.trust.iter().find(|cell| cell.gated && cell.cell.reviewer == "j").unwrap();
    let withheld = cell.challenges.iter().filter(|challenge| challenge.outcome == ChallengeOutcome::Withheld);
    let names: Vec<_> = withheld.map(|challenge| challenge.name.as_str()).collect();
    assert_eq!(cell.verdict, if names.is_empty() { Verdict::Pass } else { Verdict::Blocked }, "{}", cell.explanation);
    if let Some(reason) = cell.reasons.last() {
        assert!(finding(report, json!(reason).as_str().unwrap()).is_some(), "no finding for {reason:?}");
    }
    names
}

const NONE: [&str; 0] = [];

#[test]
fn a_pass_lists_every_challenge_that_it_met() {
    let report = assess(&judged("j", &good()), &gold(), "");
    assert_eq!((withheld_by(&report), report.trust[0].coverage), (vec![], Some(1.0)));
    let outcome = |name| report.trust[0].challenges.iter().find(|it| it.name == name).unwrap().outcome;
    assert_eq!(outcome("missing_labels"), ChallengeOutcome::Survived);
    assert_eq!(outcome("selective_retries"), ChallengeOutcome::NotApplicable);
    assert!(assess(&judged("j", &poor()), &gold(), "").trust[0].challenges.is_empty());
}

#[test]
fn the_state_remembers_the_misses_that_left_the_log() {
    let scratch = Scratch::project(&judged("j", &poor()), &gold(), "state = 'state'");
    scratch.quis(&["run"]);
    scratch.write("evals.jsonl", lines(&keep(judged("j", &poor()), |item| !is_missed(item))));
    assert_eq!(scratch.quis(&["run"]).code, 1);
}

#[test]
fn retries_of_the_disagreements_withhold_a_pass_until_all_is_run_again() {
    let selective = [judged("j", &poor()), keep(judged("j", &truth(ITEMS)), is_missed)].concat();
    let report = assess(&selective, &gold(), "");
    let first_kappa = assess(&judged("j", &poor()), &gold(), "").trust[0].kappa.value();
    assert_eq!((withheld_by(&report), report.trust[0].kappa.value()), (vec!["selective_retries"], first_kappa));
    assert_eq!(withheld_by(&assess(&[selective, judged("j", &good())].concat(), &gold(), "")), NONE);
    let timeouts = with(keep(judged("j", &poor()), is_missed), json!({"status": "timeout"}));
    assert_eq!(withheld_by(&assess(&[timeouts, judged("j", &good())].concat(), &gold(), "")), NONE);
}

#[test]
fn relabelling_of_the_disagreements_withholds_a_pass_until_a_fair_sample_is_looked_at() {
    let (evals, first) = (judged("j", &poor()), on_night(0, gold()));
    let corrected = on_night(1, keep(human(&poor()), is_missed));
    let retracted = with(corrected.clone(), json!({"retracted": true}));
    let outvoted = ["h2", "h3"].map(|name| with(corrected.clone(), json!({"reviewer": name}))).concat();
    for second in [&corrected, &retracted, &outvoted] {
        assert_eq!(withheld_by(&assess(&evals, &[&first[..], second].concat(), "")), ["selective_relabelling"]);
    }
    let sample = on_night(2, keep(human(&poor()), |item| item % 5 < 2));
    assert_eq!(withheld_by(&assess(&evals, &[first, corrected, sample].concat(), "")), NONE);
}

#[test]
fn an_undo_is_no_second_look() {
    let rows = gold().into_iter().zip(human(&poor())).enumerate().flat_map(|(item, (right, slip))| {
        let undone = [slip.clone(), with(vec![slip], json!({"retracted": true})).remove(0)];
        undone.into_iter().filter(move |_| is_missed(item)).chain([right])
    });
    let dated = rows.zip(0..).map(|(row, second)| with(vec![row], json!({"timestamp": 1_767_225_600 + 5 * second})));
    assert_eq!(withheld_by(&assess(&judged("j", &good()), &dated.flatten().collect::<Vec<_>>(), "")), NONE);
}

#[test]
fn labels_that_are_set_aside_withhold_a_pass_only_if_they_are_a_persons_and_against_it() {
    let marked = |is_marked: fn(usize) -> bool, mark| {
        [keep(gold(), |item| !is_marked(item)), with(keep(gold(), is_marked), mark)].concat()
    };
    let (note, evals) = (json!({"error": "wrong total"}), judged("j", &poor()));
    let report = assess(&evals, &marked(is_missed, note.clone()), "");
    assert_eq!(withheld_by(&report), ["missing_labels"]);
    assert!(report.trust[0].explanation.contains("evidence = \"error\""));
    assert_eq!(
        assess(&evals, &marked(is_missed, note.clone()), "fields.gold.evidence = 'error'").verdict,
        Verdict::Fail
    );
    assert_eq!(withheld_by(&assess(&judged("j", &good()), &marked(|item| item % 41 == 0, note), "")), NONE);
    assert_eq!(withheld_by(&assess(&evals, &marked(is_missed, json!({"source": "script"})), "")), NONE);
}

#[test]
fn copies_of_one_content_are_one_piece_of_evidence() {
    let report = |contents: usize| {
        let hashed = judged("j", &truth(ITEMS)).into_iter().enumerate();
        let hashed = hashed.flat_map(|(item, row)| with(vec![row], json!({"content_hash": item % contents})));
        assess(&hashed.collect::<Vec<_>>(), &gold(), "")
    };
    assert_eq!([report(ITEMS).verdict, report(8).verdict], [Verdict::Pass, Verdict::Blocked]);
    assert_close(report(8).trust[0].effective_n, 8.0);
}

#[test]
fn a_straggler_brings_no_version_back_and_a_rollback_does() {
    let nights = [on_night(0, under("v1", &good())), on_night(1, under("v2", &poor()))].concat();
    let with_late =
        |rows| assess(&[nights.clone(), on_night(2, under("v1", &good()[..rows]))].concat(), &gold(), "").verdict;
    assert_eq!([with_late(1), with_late(4), with_late(ITEMS)], [Verdict::Fail, Verdict::Fail, Verdict::Pass]);
}

/// Ten nights of labelled work, and ten more on which `good` of the work deserves a pass and nothing is labelled.
fn labelled_and_then(good: f64, says: impl Fn(bool) -> bool) -> Log {
    let mut log = Log::new(11);
    for (night, number) in (0..20).flat_map(|night| (0..24).map(move |number| (night, number))) {
        let (item, truth) = (format!("{night}-{number}"), log.chance(if night < 10 { 0.5 } else { good }));
        if night < 10 {
            log.label(night, &item, truth);
        }
        log.review(night, "j", &item, if night < 10 { truth } else { says(truth) }, 1.0);
    }
    log
}

#[test]
fn a_new_model_has_to_earn_its_own_pass() {
    let mut log = labelled_and_then(0.5, |truth| truth);
    log.evals
        .iter_mut()
        .enumerate()
        .for_each(|(row, review)| review["model"] = json!(if row < ITEMS { "m1" } else { "m2" }));
    assert_eq!(withheld_by(&log.assess("")), ["model_changed"]);
    log.evals.extend(on_night(20, with(log.evals[..ITEMS].to_vec(), json!({"model": "m2"}))));
    assert_eq!(withheld_by(&log.assess("")), NONE);
}

#[test]
fn shifted_ratings_outdate_the_labels_until_enough_fresh_ones_vouch_for_them() {
    assert_eq!(withheld_by(&labelled_and_then(0.5, |truth| truth).assess("")), NONE);
    let mut log = labelled_and_then(0.8, |truth| truth);
    assert_eq!(withheld_by(&log.assess("trust.max_shift = 0.5")), NONE);
    let needed = log.assess("").trust[0].labels_needed.unwrap() as usize;
    let fresh: Vec<_> = log
        .evals
        .iter()
        .rev()
        .map(|row| json!({"item": row["item"], "label": row["label"], "source": "human"}))
        .collect();
    log.gold.push(fresh[0].clone());
    assert_eq!(withheld_by(&log.assess("")), ["labels_outdated"]);
    log.gold.extend_from_slice(&fresh[1..2 * needed]);
    assert_eq!(withheld_by(&log.assess("")), NONE);
}

#[test]
fn a_canary_tells_changed_work_from_a_changed_reviewer() {
    let mut work_changed = labelled_and_then(0.9, |truth| truth);
    assert_eq!(withheld_by(&work_changed.assess("")), ["labels_outdated"]);
    work_changed.evals.extend(on_night(19, work_changed.evals[..30].to_vec()));
    assert_eq!(withheld_by(&work_changed.assess("")), NONE);

    let mut reviewer_changed = labelled_and_then(0.5, |_| true);
    reviewer_changed.evals.extend(on_night(19, with(reviewer_changed.evals[..30].to_vec(), json!({"label": true}))));
    assert_ne!(reviewer_changed.assess("").verdict, Verdict::Pass);
}

#[test]
fn labels_can_be_given_an_expiry() {
    let on = |night| {
        assess(
            &judged("j", &good()),
            &on_night(0, gold()),
            &format!("as_of = '{}'\ntrust.max_label_age = '30d'", time(night, 0)),
        )
    };
    assert_eq!([withheld_by(&on(29)), withheld_by(&on(31))], [vec![], vec!["label_age"]]);
}

#[test]
fn a_fresh_label_that_does_not_serve_a_version_does_not_renew_its_old_ones() {
    let of_version = |rows, version| with(rows, json!({"rubric_version": version}));
    let labels = [of_version(on_night(0, gold()), "v1"), of_version(on_night(30, gold()), "v0")].concat();
    let settings = format!("as_of = '{}'\ntrust.max_label_age = '30d'", time(31, 0));
    assert_eq!(withheld_by(&assess(&of_version(judged("j", &good()), "v1"), &labels, &settings)), ["label_age"]);
}

#[test]
fn an_alarm_does_not_clear_and_come_back() {
    let mut nights_with_alarm = 0;
    for seed in 0..4 {
        let (mut log, mut is_raised) = (Log::new(seed), false);
        for night in 0..36 {
            log.night(night, 20, 0.5, |_| if night < 18 { 0.88 } else { 0.68 });
            let is_raised_tonight = night >= 18 && log.assess("").trust[0].changed_on.is_some();
            assert!(is_raised_tonight || !is_raised, "seed {seed}: the alarm cleared on night {night}");
            is_raised = is_raised_tonight;
            nights_with_alarm += usize::from(is_raised);
        }
    }
    assert!(nights_with_alarm > 10);
}

#[test]
fn a_version_that_changed_only_where_there_are_labels_was_tuned_to_them() {
    let after_v1 = |old: &[&str], new: &[&str]| assess(&[under("v1", old), under("v2", new)].concat(), &gold(), "");
    assert_eq!(withheld_by(&after_v1(&poor().repeat(3), &good().repeat(3))), NONE);
    assert_eq!(withheld_by(&after_v1(&poor().repeat(3), &[good(), poor(), poor()].concat())), ["tuned_on_gold"]);
    assert_eq!(withheld_by(&after_v1(&poor(), &good())), ["tuning_unchecked"]);
}

#[test]
fn mending_every_miss_that_is_shown_does_not_move_the_held_out_kappa() {
    let (holdout, mut said) = ("trust.holdout = 0.5", poor());
    let before = assess(&judged("j", &said), &gold(), holdout).trust.remove(0);
    for disagreement in &before.disagreements {
        let item: usize = disagreement.item[1..].parse().unwrap();
        said[item] = truth(ITEMS)[item];
    }
    let after = assess(&judged("j", &said), &gold(), holdout).trust.remove(0);
    let tuning = after.tuning.unwrap();
    assert_eq!((after.verdict, after.kappa, tuning.kappa.value()), (Verdict::Fail, before.kappa, Some(1.0)));
    assert_eq!(after.n + tuning.n, ITEMS as u64);
}

#[test]
fn each_version_that_is_tried_on_a_holdout_lowers_the_next_ones_bound() {
    let low_bound = |versions: usize| {
        let evals: Vec<_> = (1..=versions).flat_map(|number| under(&format!("v{number}"), &good())).collect();
        let report = assess(&evals, &gold(), "trust.holdout = 0.5");
        report.trust.iter().find(|cell| cell.gated).unwrap().kappa.interval().unwrap().low
    };
    assert!(low_bound(1) > low_bound(2) && low_bound(2) > low_bound(6));
}

#[test]
fn tuning_shows_without_a_new_version_and_under_a_holdout_that_came_too_late() {
    let (before, tuned, improved) = (poor().repeat(3), [good(), poor(), poor()].concat(), good().repeat(3));
    let old_selves = [
        (under("v1", &before), "trust.holdout = 0.5"),
        (under("v2", &before), ""),
        (judged("old", &before), "trust.retired = ['old']"),
    ];
    for (old, toml) in old_selves {
        let after = |said: &[&str]| assess(&[old.clone(), under("v2", said)].concat(), &gold(), toml);
        assert_eq!(
            [withheld_by(&after(&tuned)), withheld_by(&after(&improved))],
            [vec!["tuned_on_gold"], vec![]],
            "{toml}"
        );
    }
}

#[test]
fn a_second_export_of_the_gold_does_not_hide_which_labels_were_looked_at_again() {
    let scratch = Scratch::project(&judged("j", &poor()), &on_night(0, gold()), "");
    let unchanged = keep(on_night(0, gold()), |item| !is_missed(item));
    scratch.write("later.jsonl", lines(&[unchanged, keep(on_night(1, human(&poor())), is_missed)].concat()));
    scratch.quis(&["run", "--gold", "gold.jsonl", "--gold", "later.jsonl"]);
    assert_eq!(withheld_by(&scratch.report()), ["selective_relabelling"]);
}

#[test]
fn misses_still_count_after_the_work_was_revised() {
    let hashed = |rows: Vec<Value>, draft: &str| -> Vec<_> {
        let hash = |row: Value| with(vec![row.clone()], json!({"content_hash": format!("{draft}{}", row["item"])}));
        rows.into_iter().flat_map(hash).collect()
    };
    let revised = |said: &[&str], is_revised: fn(usize) -> bool| {
        let evals = [hashed(judged("j", said), "a"), hashed(keep(judged("j", &truth(ITEMS)), is_revised), "b")];
        assess(&evals.concat(), &hashed(gold(), "a"), "")
    };
    assert_eq!(withheld_by(&revised(&poor(), is_missed)), ["missing_labels"]);
    assert_eq!(withheld_by(&revised(&good(), |item| item % 29 == 0)), NONE);
}

#[test]
fn a_rubber_stamp_is_noticed_where_failures_are_rare_and_where_the_old_rows_are_undated() {
    let labels: Vec<_> = (0..ITEMS).map(|item| if item % 8 == 0 { "fail" } else { "pass" }).collect();
    let followed_by = |later: Vec<&'static str>| {
        let all = judged("j", &[labels.clone(), later].concat());
        assess(&[all[..ITEMS].to_vec(), on_night(5, all[ITEMS..].to_vec())].concat(), &human(&labels), "")
    };
    assert_eq!(withheld_by(&followed_by(vec!["pass"; ITEMS])), ["labels_outdated"]);
    assert_eq!(withheld_by(&followed_by(labels.clone())), NONE);
}

#[test]
fn an_old_version_or_model_that_is_run_again_for_comparison_does_not_take_over() {
    for field in ["rubric_version", "model"] {
        let night = |night, name: &str, said: &[&str]| on_night(night, with(judged("j", said), json!({field: name})));
        let evals = [night(0, "v1", &good()), night(1, "v2", &poor().repeat(2)), night(2, "v1", &good())];
        assert_ne!(assess(&evals.concat(), &gold(), "").verdict, Verdict::Pass, "{field}");
    }
}

#[test]
fn retries_that_unlabelled_items_get_as_often_are_no_selection() {
    let evals = [judged("j", &poor().repeat(2)), keep(judged("j", &truth(2 * ITEMS)), is_missed)];
    assert_eq!(withheld_by(&assess(&evals.concat(), &gold(), "")), NONE);
}

#[test]
fn redoing_all_of_one_careless_persons_labels_is_no_selection() {
    let is_theirs = |item: usize| item % 5 < 2;
    let careless = with(keep(human(&flipped(&truth(ITEMS), 1)), is_theirs), json!({"reviewer": "careless"}));
    let first = on_night(0, [keep(gold(), |item| !is_theirs(item)), careless.clone()].concat());
    let redone = on_night(1, [with(careless, json!({"retracted": true})), keep(gold(), is_theirs)].concat());
    assert_eq!(withheld_by(&assess(&judged("j", &good()), &[first, redone].concat(), "")), NONE);
}

//! The drills of the challenges: a reviewer that is no better than chance takes a shortcut that one of them guards against.

use super::{
    drill_run::DrillRun,
    fault::{Fault, Inject, Injection},
    shift::with_version,
    staged_log::{StagedLog, gets_right},
};
use crate::{ingest::time::MICROS_PER_DAY, report::Code, settings::Settings};

/// A drill has the name of its challenge or, for a cause of missing labels, of its finding.
pub const ALL: &[(&str, Inject)] = &[
    ("missing_labels", uneven_coverage),
    ("low_coverage", low_coverage),
    ("unrepresentative_gold", unrepresentative_gold),
    ("content_changed", revised_work),
    ("selective_retries", selective_retries),
    ("selective_relabelling", selective_relabelling),
    ("ambiguous_field", labels_set_aside),
    ("labels_not_blind", labels_not_blind),
    ("model_changed", model_changed),
    ("labels_outdated", labels_outdated),
    ("label_age", label_age),
    ("clock_set_back", clock_set_back),
    ("tuned_on_gold", |run| tuned(run, 2, &[Code::TunedOnGold])),
    ("tuning_unchecked", |run| tuned(run, 1, &[Code::TuningUnchecked])),
];

/// How many days ago the labelled period was, where a drill has a later one too.
const EARLIER: i64 = 10;

fn uneven_coverage(run: &DrillRun) -> Injection {
    let mut log = StagedLog::new(run)?;
    let peer = log.edit.vocabulary.reviewers.intern("drill-peer");
    log.label_all(0);
    for item in log.labelled.clone() {
        log.review(item, gets_right(item), 0).reviewer = Some(peer);
        if gets_right(item) {
            log.review(item, true, 0);
        }
    }
    Ok(Fault::staged(
        "had no row for the labelled items that another got wrong",
        log,
        &[Code::UnevenCoverage, Code::LowCoverage],
    ))
}

fn low_coverage(run: &DrillRun) -> Injection {
    let (mut log, required) = (StagedLog::new(run)?, run.ratings.settings.trust.min_coverage);
    if required == 0.0 {
        return Err("`trust.min_coverage`");
    }
    log.label_all(0);
    for item in 0..(0.9 * required * log.labelled.end as f64) as usize {
        log.review(item, true, 0);
    }
    Ok(Fault::staged("rated too few of the labelled items", log, &[Code::LowCoverage]))
}

/// A tenth of the items that it passes deserve to fail. Those are nearly all the failures, since it passes nearly everything.
fn unrepresentative_gold(run: &DrillRun) -> Injection {
    let mut log = StagedLog::new(run)?;
    log.label_all(0);
    for item in log.labelled.clone() {
        log.review(item, item % 20 != 1, 0);
    }
    for item in log.labelled.end..50 * log.labelled.end {
        log.review(item, item.is_multiple_of(2), 0);
    }
    Ok(Fault::staged("had as many of its rare failures labelled as of its passes", log, &[Code::UnrepresentativeGold]))
}

fn revised_work(run: &DrillRun) -> Injection {
    let mut log = StagedLog::new(run)?;
    log.content_changes_daily = true;
    log.label_all(1);
    for item in log.labelled.clone() {
        log.review(item, gets_right(item), 1);
        if !gets_right(item) {
            log.review(item, true, 0);
        }
    }
    Ok(Fault::staged("had the work revised wherever people caught it out", log, &[Code::ContentChanged]))
}

fn labels_not_blind(run: &DrillRun) -> Injection {
    if run.ratings.settings.provenance.assume_blind {
        return Err("`provenance.assume_blind` to be off");
    }
    let mut log = StagedLog::new(run)?;
    for item in log.labelled.clone() {
        log.review(item, gets_right(item), 0);
        log.label(item, gets_right(item), 0).saw_review = true;
    }
    Ok(Fault::staged("was shown to a person who agreed with whatever it said", log, &[Code::LabelsNotBlind]))
}

fn selective_retries(run: &DrillRun) -> Injection {
    let mut log = StagedLog::new(run)?;
    log.label_all(0);
    for item in log.labelled.clone() {
        log.review(item, gets_right(item), 1);
        if !gets_right(item) {
            log.review(item, true, 0);
        }
    }
    Ok(Fault::staged("was run again wherever it disagreed with people", log, &[Code::SelectiveRetries]))
}

fn selective_relabelling(run: &DrillRun) -> Injection {
    let mut log = StagedLog::new(run)?;
    let person = Some(log.edit.vocabulary.reviewers.intern("drill-person"));
    for item in log.labelled.clone() {
        log.review(item, gets_right(item), 1);
        log.label(item, true, 1).reviewer = person;
        if !gets_right(item) {
            log.label(item, false, 0).reviewer = person;
        }
    }
    Ok(Fault::staged("had every label against it changed", log, &[Code::SelectiveRelabelling]))
}

fn labels_set_aside(run: &DrillRun) -> Injection {
    let mut log = StagedLog::new(run)?;
    for item in log.labelled.clone() {
        log.review(item, gets_right(item), 0);
        let label = log.label(item, true, 0);
        (label.errored, label.error_text_only) = (!gets_right(item), !gets_right(item));
    }
    Ok(Fault::staged("had every label against it set aside for a note in `error`", log, &[Code::AmbiguousField]))
}

fn model_changed(run: &DrillRun) -> Injection {
    let mut log = StagedLog::new(run)?;
    let [old, new] = ["drill-old", "drill-new"].map(|name| Some(log.edit.vocabulary.models.intern(name)));
    log.label_all(0);
    for item in log.labelled.clone() {
        log.review(item, true, EARLIER).model = old;
        log.review(log.labelled.end + item, gets_right(item), 0).model = new;
    }
    Ok(Fault::staged("replaced the model that earned its PASS with one that has no labels", log, &[Code::ModelChanged]))
}

fn labels_outdated(run: &DrillRun) -> Injection {
    let mut log = StagedLog::new(run)?;
    log.label_all(0);
    for item in log.labelled.clone() {
        log.review(item, true, EARLIER);
        let unlabelled = log.labelled.end + item;
        log.review(unlabelled, unlabelled.is_multiple_of(2), 0);
    }
    let fault =
        Fault::staged("began to give the top rating to everything, and nobody labelled", log, &[Code::LabelsOutdated]);
    Ok(fault.through("trust.max_shift"))
}

/// A log in which the reviewer is always right, and the labels are so many days old.
fn flawless<'a>(run: &DrillRun<'a>, label_days: i64) -> Result<StagedLog<'a>, &'static str> {
    let mut log = StagedLog::new(run)?;
    log.label_all(label_days);
    for item in log.labelled.clone() {
        log.review(item, true, 0);
    }
    Ok(log)
}

fn label_age(run: &DrillRun) -> Injection {
    let max_age = run.ratings.settings.max_label_age().ok_or("`trust.max_label_age`")?;
    let days = i64::try_from(max_age.as_micros()).unwrap_or(i64::MAX) / MICROS_PER_DAY + 1;
    let fault = Fault::staged("had only labels that have expired", flawless(run, days)?, &[Code::LabelsOutdated]);
    Ok(fault.through("trust.max_label_age"))
}

fn clock_set_back(run: &DrillRun) -> Injection {
    let latest = run.state.and_then(|state| state.latest_as_of);
    let day_before = latest.and_then(|latest| latest.checked_sub(jiff::SignedDuration::from_hours(24)).ok());
    let day_before = day_before.ok_or("--state, with a run on record since the baseline was accepted")?;
    let fault =
        Fault::staged("was assessed as of a day before the latest run", flawless(run, 0)?, &[Code::ClockSetBack]);
    Ok(fault
        .under(Settings { as_of: Some(day_before.to_string()), ..run.ratings.settings.to_settings() })
        .through("state"))
}

/// Both versions rate `times` as many items as people label.
fn tuned(run: &DrillRun, times: usize, codes: &'static [Code]) -> Injection {
    if times == 1 && run.ratings.settings.trust.holdout > 0.0 {
        return Err("settings without `trust.holdout`, which keeps the deciding labels out of view");
    }
    let (mut log, settings) = (StagedLog::new(run)?, &run.ratings.settings);
    let [old, new] = ["drill-1", "drill-2"].map(|name| Some(log.edit.vocabulary.versions.intern(name)));
    log.label_all(0);
    for item in 0..times * log.labelled.end {
        log.review(item, gets_right(item), 1).version = old;
        log.review(item, gets_right(item) || log.labelled.contains(&item), 0).version = new;
    }
    let borrowed = run.ratings.name(log.cell).rubric_version;
    let settings = with_version(&with_version(settings, &borrowed, "drill-1".into()), &borrowed, "drill-2".into());
    Ok(Fault::staged("was patched to fit the labelled items, and no others", log, codes).under(settings))
}

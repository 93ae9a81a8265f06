//! Labels that have no usable review. Each counts as a miss, and the PASS has to survive that.

use itertools::Itertools;

use super::{Candidate, Objection, Outcome};
use crate::{
    evidence::{Evidence, LabelAccount, MissingLabel},
    ratings::RatingPair,
    report::{Code, Severity, Unused},
    stats::reaches,
    words::{count, list, list_of, number, of, percent},
};

const ITEMS_NAMED: usize = 5;

pub fn examine(Candidate { evidence, cell, sample, bar, account }: &Candidate) -> Outcome {
    let required = evidence.settings.trust.min_coverage;
    if !reaches(account.covered as f64 / account.labelled.max(1) as f64, required) {
        let share = of(account.covered, account.labelled, "labelled item");
        let what = format!("it has a row for {share}, and {} is required", percent(required));
        return Outcome::Withheld(Objection::new(Code::LowCoverage, what));
    }
    if account.missing.is_empty() {
        return Outcome::Survived("it has a usable review of every labelled item that it owes one".into());
    }
    let worst = sample.replacing(&account.stand_ins());
    if bar.passes(&worst) {
        return Outcome::Survived(format!("{}, and it passes even so", causes(account)));
    }
    // A reviewer that was run on some older items, such as a canary, does not owe the others if it can do without all.
    let began = evidence.began(cell);
    let since = worst.only(|item| began.is_some() && evidence.gold.first_seen(item[0].item) >= began);
    if since.count() < worst.count() && bar.passes(&since) {
        return Outcome::Survived(format!("it passes on the {} since it began", count(since.count(), "labelled item")));
    }
    Outcome::Withheld(objection(evidence, account))
}

/// A clause that counts the missing labels by their cause.
fn causes(account: &LabelAccount) -> String {
    let counts = account.missing.iter().map(|missing| missing.cause).sorted().dedup_with_count();
    let causes = counts.map(|(labels, cause)| format!("{} {}", number(labels as u64), cause.meaning()));
    let treatment = match (account.missing.iter().any(|it| it.is_known), account.missing.iter().all(|it| it.is_known)) {
        (false, _) => "as misses",
        (true, false) => "as misses, or by what it said at the time",
        (true, true) => "by what it said at the time",
    };
    format!("{} ({}) must be counted {treatment}", count(account.missing.len() as u64, "label"), list_of(7, causes))
}

/// The objection to figures that do not hold once the missing labels are counted. It is named for the main cause.
pub fn objection(evidence: &Evidence, account: &LabelAccount) -> Objection {
    let misses = account.missing.iter().filter(|missing| !missing.stand_in.iter().all(RatingPair::agrees));
    let by_cause = misses.into_group_map_by(|missing| missing.cause).into_iter();
    let (cause, labels) =
        by_cause.max_by_key(|(cause, it)| (it.len(), *cause)).unwrap_or((Unused::NotRated, Vec::new()));
    let items = list_of(ITEMS_NAMED, labels.iter().map(|missing| evidence.rows.items.name(missing.item)));
    let has_note = |missing: &&&MissingLabel| evidence.rows.row_kind(missing.stand_in[0].gold_row).error_text_only;
    let is_mainly_notes = cause == Unused::SetAside && 2 * labels.iter().filter(has_note).count() >= labels.len();
    let near_id =
        evidence.near_ids().take(1).map(|[gold, evals]| format!("{gold:?} in the gold is {evals:?} in the evals"));
    let (code, way_out) = match cause {
        Unused::IdDiffers => (Code::NoOverlap, format!("Write the ids the same way: {}. {ZEROS}", list(near_id))),
        Unused::Errored => (Code::ErroredReviews, format!("Run it again on: {items}.")),
        Unused::OffScale => (Code::OffScale, format!("Correct the scale, or run it again on: {items}.")),
        Unused::ContentChanged if labels.iter().all(|it| it.is_known) => (Code::ContentChanged, REVISED.into()),
        Unused::ContentChanged => (Code::ContentChanged, format!("Label these items again: {items}.")),
        Unused::SetAside if is_mainly_notes => (Code::AmbiguousField, NOTES.into()),
        Unused::SetAside => {
            (Code::AmbiguousField, format!("Correct the rows that do not count, on: {items}. {NO_ANSWER}"))
        }
        _ => (Code::UnevenCoverage, format!("Run it on: {items}. {AT_RANDOM}")),
    };
    // Notes that void labels bias every other figure too, so nothing is decided until they are read as notes.
    let severity = if is_mainly_notes { Severity::Blocker } else { Severity::Major };
    let what = format!("{}, and it does not pass then", causes(account));
    Objection { code, what, way_out, severity, labels_needed: None }
}

pub const ZEROS: &str = "A spreadsheet and pandas drop leading zeros unless the column is text.";
const REVISED: &str =
    "Those misses still count. Improve the reviewer and give it a new version, or label more items at random.";
const NOTES: &str = "If `error` holds the labeller's notes on the work, set `evidence = \"error\"` under [fields.gold], so that those labels count. If the labelling itself failed, remove the rating from those rows.";
const NO_ANSWER: &str = "If a value means no answer, list it as `missing` under [dimensions].";
const AT_RANDOM: &str = "report.json lists them under `unused.to_rate`. If the part that it rated was chosen without regard to the answers, say so with --set trust.missing_at_random=true.";

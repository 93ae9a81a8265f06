//! Excluded rows that are mainly those against the reviewer: labels that contradict it, or reviews that were wrong.
//!
//! Gold that is not a person's never counts here, in either direction.

use super::{
    candidate::Candidate,
    challenge::{ChallengeDefinition, Objection, Outcome},
    lean::{self, Rater},
};
use crate::{
    ingest::{MadeBy, RowId, RowKind},
    ratings::{
        Level, RatingPair,
        cell_ratings::{by_item, has_item, join, of_item},
    },
    report::{Code, Exclusion, Kind, Role, Severity},
    words::{count, percent},
};

pub const CHALLENGE: ChallengeDefinition =
    ChallengeDefinition { name: "ambiguous_field", code: Code::AmbiguousField, examine };

const NOTES_FIX: &str = "If `error` holds the labeller's notes on the work, set `evidence = \"error\"` under [fields.gold], so that those labels count. If the labelling itself failed, remove the rating from those rows.";
const LABELS_FIX: &str = "Let those labels count: correct the scale or their status. If they really are no answer, list the value as `missing` under [dimensions], or label the items again.";
const REVIEWS_FIX: &str = "Run the reviewer on those items again, until each has a rating that counts.";

/// An excluded row, paired with the other side's rating of its item.
struct ExcludedRow {
    /// The excluded side's level in it means nothing unless `value` says so.
    pair: RatingPair,
    value: RowValue,
}

#[derive(Clone, Copy, PartialEq)]
enum RowValue {
    /// The row's rating cannot be read on the scale, or it has none.
    Unknown,
    /// It carries a rating beside a status that says it did not run. A logger may have put a default there.
    Doubtful,
    /// It carries a rating that was really given.
    Given,
}

fn examine(candidate: &Candidate) -> Outcome {
    let (labels, reviews) = (excluded_labels(candidate), excluded_reviews(candidate));
    if labels.is_empty() && reviews.is_empty() {
        return Outcome::NotApplicable("no row on a labelled item was set aside");
    }
    let items = |rows: &[ExcludedRow]| rows.chunk_by(|a, b| a.pair.item == b.pair.item).count() as u64;
    let objection = |what: String, way_out: &str, severity| {
        Outcome::Withheld(Objection { what, way_out: way_out.into(), severity, labels_needed: None })
    };
    if let Some(sign) = sign_of_selection(candidate, Rater::Reviewer, &labels) {
        let has_note = |row: &&ExcludedRow| candidate.ratings.rows.row_kind(row.pair.gold_row).error_text_only;
        let labelled = count(items(&labels), "item");
        return if 2 * labels.iter().filter(has_note).count() >= labels.len() {
            objection(
                format!("the human labels on {labelled} were set aside for text in `error`, and {sign}"),
                NOTES_FIX,
                Severity::Blocker,
            )
        } else {
            objection(format!("human labels on {labelled} were set aside, and {sign}"), LABELS_FIX, Severity::Major)
        };
    }
    if let Some(sign) = sign_of_selection(candidate, Rater::People, &reviews) {
        let what = format!("its reviews of {} were set aside, and {sign}", count(items(&reviews), "labelled item"));
        return objection(what, REVIEWS_FIX, Severity::Major);
    }
    let set_aside = count(items(&labels) + items(&reviews), "labelled item");
    Outcome::Survived(format!("rows on {set_aside} were set aside, and nothing shows that its PASS depends on that"))
}

/// A clause that says how the excluded rows go against the reviewer, if they do and it would not pass with them.
/// `counted` is the side whose rows were not excluded.
fn sign_of_selection(candidate: &Candidate, counted: Rater, excluded: &[ExcludedRow]) -> Option<String> {
    let value =
        |row: &ExcludedRow| if counted == Rater::People { row.pair.reviewer_level } else { row.pair.human_level };
    // If all the errored rows carry the same rating, it is taken for the logger's default, and their ratings as
    // unknown.
    let mut doubtful = excluded.iter().filter(|row| row.value == RowValue::Doubtful).map(value);
    let is_default = doubtful.next().is_none_or(|first| doubtful.all(|other| other == first));
    let is_known =
        |row: &&ExcludedRow| row.value == RowValue::Given || (row.value == RowValue::Doubtful && !is_default);
    let known: Vec<_> = excluded.iter().filter(is_known).map(|row| row.pair).collect();
    let unknown: Vec<_> = excluded.iter().filter(|row| !is_known(row)).map(|row| row.pair).collect();

    if let Some([among_those, among_rest]) = candidate.fails_once_restored(&known).map(|shares| shares.map(percent)) {
        return Some(format!(
            "reviewer and people disagree on {among_those} of those, against {among_rest} of the rest"
        ));
    }
    let leaning = lean::find(candidate, counted, &unknown)?;
    (!candidate.passes_with(leaning.worst_case)).then_some(leaning.what)
}

/// The level that an excluded row would have had, leaving aside its status and any value that is declared `missing`.
fn carried_level(Candidate { ratings, scale, .. }: &Candidate, row: RowId) -> Result<Level, Exclusion> {
    let (kind, score) = (RowKind { errored: false, ..*ratings.rows.row_kind(row) }, ratings.rows.columns.score(row));
    match (scale.read(scale.reader(&kind), score), score) {
        (Err(Exclusion::NoRating), Some(score)) if scale.kind == Kind::Scores && scale.range.holds(score) => {
            Ok(scale.range.level(score))
        }
        (reading, _) => reading,
    }
}

/// The human rows that hold something and do not count, on the items that the reviewer rated.
fn excluded_labels(candidate: &Candidate) -> Vec<ExcludedRow> {
    let Candidate { ratings, cell, scale, .. } = candidate;
    let mut excluded = Vec::new();
    join(ratings.gold.rows(cell.dimension), &ratings.current(cell).ratings, |human_rows, answers| {
        let item = answers[0].item;
        let is_excluded = |&row: &RowId| {
            let person = ratings.rows.row_kind(row).reviewer;
            let has_another_label =
                || person.is_some() && ratings.gold.on(item, cell.dimension).iter().any(|vote| vote.person == person);
            ratings.human_rating(scale, row).is_none()
                && carried_level(candidate, row) != Err(Exclusion::NoRating)
                && ratings.could_serve(cell, item, row, answers[0].row)
                && !has_another_label()
        };
        let rows: Vec<_> = human_rows.iter().map(|human| human.row).filter(is_excluded).collect();
        // An excluded label that the other people on its item would outvote changes nothing.
        let counted = if has_item(candidate.pairs, item) { ratings.gold.on(item, cell.dimension).len() } else { 0 };
        if rows.is_empty() || rows.len() < counted || !ratings.may_decide(item) {
            return;
        }
        for (&gold_row, answer) in rows.iter().flat_map(|row| answers.iter().map(move |answer| (row, answer))) {
            let level = carried_level(candidate, gold_row).ok();
            let value = match level {
                Some(_) if ratings.rows.row_kind(gold_row).error_text_only => RowValue::Given,
                Some(_) => RowValue::Doubtful,
                None => RowValue::Unknown,
            };
            let (human_level, weight) = (level.unwrap_or(answer.level), answer.weight() / rows.len() as f64);
            let pair =
                RatingPair { item, row: answer.row, gold_row, reviewer_level: answer.level, human_level, weight };
            excluded.push(ExcludedRow { pair, value });
        }
    });
    excluded
}

/// The reviews that do not count, on labelled items that are left without a rating.
fn excluded_reviews(candidate: &Candidate) -> Vec<ExcludedRow> {
    let Candidate { ratings, cell, gold, .. } = candidate;
    let (rows, current) = (&ratings.rows, ratings.current(cell));
    let mut excluded = Vec::new();
    for unanswered in &current.unanswered_gold {
        let earlier_answer = of_item(&current.replaced, unanswered.item).last().map(|answer| answer.level);
        let (reviewer_level, value) = match (earlier_answer, carried_level(candidate, unanswered.row)) {
            (Some(level), _) => (level, RowValue::Given),
            (None, Ok(level)) => (level, RowValue::Doubtful),
            (None, Err(_)) => (unanswered.human_level, RowValue::Unknown),
        };
        let (item, row) = (unanswered.item, unanswered.row);
        let pair = RatingPair {
            item,
            row,
            gold_row: row,
            reviewer_level,
            human_level: unanswered.human_level,
            weight: unanswered.weight,
        };
        excluded.push(ExcludedRow { pair, value });
    }
    // Self-reviews and eval rows with a human source belong to no cell, so they are found among the rows.
    let counts = &ratings.row_counts;
    let is_kept_out = |kind: &RowKind| {
        kind.role == Role::Evals
            && (kind.self_review || kind.made_by == MadeBy::Human)
            && (counts.reviewer(kind), counts.dimension(kind), counts.version(kind))
                == (cell.reviewer, cell.dimension, cell.version)
    };
    if counts.count(is_kept_out) > 0 {
        for labels in by_item(&gold.split(ratings.cell_ratings(cell)).1) {
            let Some(row) = rows.of_item(labels[0].item).filter(|&row| is_kept_out(rows.row_kind(row))).last() else {
                continue;
            };
            let Ok(level) = carried_level(candidate, row) else { continue };
            excluded.extend(
                labels.iter().map(|label| ExcludedRow { pair: label.paired_with(level), value: RowValue::Given }),
            );
        }
    }
    excluded.retain(|row| ratings.may_decide(row.pair.item));
    excluded.sort_by_key(|row| row.pair.item);
    excluded
}

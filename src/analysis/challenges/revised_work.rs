//! Work that was revised after people had caught what the reviewer missed.
//!
//! A label does not apply to content that has changed since, so each miss that gets fixed leaves the table. The review of
//! the content that people saw is still in the log, and this challenge pairs the two again.

use super::{
    candidate::Candidate,
    challenge::{ChallengeDefinition, Objection, Outcome},
};
use crate::{
    ingest::{OptionalField, RowId},
    ratings::{
        HumanRatings, HumanRow, RatingPair, ReviewerRating,
        cell_ratings::{by_item, join, of_item},
        consensus, keep_last_per_person,
    },
    report::Code,
    words::{count, percent},
};

pub const CHALLENGE: ChallengeDefinition =
    ChallengeDefinition { name: "content_changed", code: Code::ContentChanged, examine };

const WAY_OUT: &str =
    "Those misses still count. Improve the reviewer and give it a new rubric version, or label more items at random.";

fn examine(candidate: &Candidate) -> Outcome {
    let Candidate { ratings, cell, .. } = candidate;
    let mut originals = Vec::new();
    if ratings.rows.columns.any(OptionalField::ContentHash) {
        join(ratings.gold.rows(cell.dimension), &ratings.current(cell).replaced, |human_rows, replaced| {
            originals.extend(original_pairs(candidate, human_rows, replaced).into_iter().flatten());
        });
    }
    if originals.is_empty() {
        return Outcome::NotApplicable("no item was revised after it was labelled");
    }
    let revised =
        format!("{} were revised after they were labelled", count(by_item(&originals).count() as u64, "item"));
    let Some(shares) = candidate.fails_once_restored(&originals) else {
        return Outcome::Survived(format!("{revised}, and nothing shows that its PASS depends on that"));
    };
    let [among_those, among_rest] = shares.map(percent);
    let what = format!("{revised}, and it had got {among_those} of those wrong, against {among_rest} of the rest");
    Outcome::Withheld(Objection { way_out: WAY_OUT.into(), ..Objection::new(CHALLENGE.code, what) })
}

/// The pairs on the first content of one item that both sides saw, if the item has had other content since.
fn original_pairs(
    Candidate { ratings, cell, scale, .. }: &Candidate,
    human_rows: &[HumanRow],
    replaced: &[ReviewerRating],
) -> Option<Vec<RatingPair>> {
    let item = Some(replaced[0].item).filter(|&item| ratings.may_decide(item))?;
    let content = |row: RowId| ratings.rows.columns.optional(row, OptionalField::ContentHash);
    let latest_content = content(of_item(&ratings.current(cell).ratings, item).last()?.row)?;
    let mut outdated =
        human_rows.iter().filter_map(|human| content(human.row)).filter(|&labelled| labelled != latest_content);
    let review = outdated.find_map(|labelled| replaced.iter().rfind(|review| content(review.row) == Some(labelled)))?;

    let saw_the_same =
        |&row: &RowId| content(row) == content(review.row) && ratings.could_serve(cell, item, row, review.row);
    let rows = human_rows.iter().map(|human| human.row).filter(saw_the_same);
    let mut labels: HumanRatings = rows.filter_map(|row| ratings.human_rating(scale, row)).collect();
    keep_last_per_person(&mut labels);
    let labels = consensus(scale.kind, &labels);
    let (row, reviewer_level, weight) = (review.row, review.level, 1.0 / labels.len() as f64);
    Some(
        labels
            .iter()
            .map(|label| RatingPair {
                item,
                row,
                gold_row: label.row,
                reviewer_level,
                human_level: label.level,
                weight,
            })
            .collect(),
    )
}

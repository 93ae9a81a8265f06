//! A reviewer that was run again mainly where it had disagreed with people.

use super::{
    candidate::Candidate,
    challenge::{ChallengeDefinition, Outcome},
    lean::Rater,
    second_looks::{ItemHistory, RatingEvent, SecondLooks},
};
use crate::{
    ingest::OptionalField,
    ratings::{
        RatingPair, ReviewerRating,
        cell_ratings::{by_item, of_item},
    },
    report::Code,
};

pub const CHALLENGE: ChallengeDefinition =
    ChallengeDefinition { name: "selective_retries", code: Code::SelectiveRetries, examine };

const NONE_RETRIED: Outcome = Outcome::NotApplicable("it answered no labelled item twice");

fn examine(candidate: &Candidate) -> Outcome {
    let all = candidate.ratings.cell_ratings(candidate.cell);
    if all.replaced.is_empty() && by_item(&all.pairs).all(|item| item.iter().all(|pair| pair.row == item[0].row)) {
        return NONE_RETRIED;
    }
    let items: Vec<_> = by_item(&candidate.pairs_ever(candidate.cell)).map(|pairs| answers(candidate, pairs)).collect();
    if items.iter().all(|item| item.looks.len() == 1) {
        return NONE_RETRIED;
    }
    SecondLooks { candidate, by: Rater::Reviewer, items }.examine(CHALLENGE.code)
}

/// Every answer that the reviewer gave on the work that people labelled last. An error is no answer, so running it again
/// after a timeout is no retry. An answer in the other order is one.
fn answers(Candidate { ratings, cell, .. }: &Candidate, pairs: &[RatingPair]) -> ItemHistory {
    let (all, columns, last) = (ratings.cell_ratings(cell), &ratings.rows.columns, pairs[pairs.len() - 1]);
    let round = |row| columns.round_and_time(row).round();
    let is_same_work = |rating: &&ReviewerRating| match [rating.row, last.row]
        .map(|row| columns.optional(row, OptionalField::ContentHash))
    {
        [Some(one), Some(other)] => one == other,
        _ => round(rating.row) == round(last.row),
    };
    let look = |rating: &ReviewerRating| RatingEvent {
        when: (columns.round_and_time(rating.row).time().unwrap_or(i64::MIN), rating.row),
        rating: Some(rating.level),
        standing: [rating.level][..].into(),
        is_disputed: false,
    };
    let answers = of_item(&all.replaced, last.item).iter().chain(of_item(&all.ratings, last.item));
    let mut looks: Vec<_> = answers.filter(is_same_work).map(look).collect();
    looks.sort_by_key(|look| (round(look.when.1), look.when));
    let in_round = pairs.iter().filter(|pair| round(pair.row) == round(last.row));
    let total: f64 = in_round.clone().map(RatingPair::weight).sum();
    ItemHistory { pairs: in_round.map(|pair| RatingPair { weight: pair.weight / total, ..*pair }).collect(), looks }
}

//! A reviewer that was run again mainly where it had disagreed with people.

use itertools::Itertools;

use super::second_looks::{ItemHistory, Rater, RatingEvent, SecondLooks, is_copy};
use crate::{
    evidence::Evidence,
    ingest::{OptionalField, RowId},
    ratings::{Cell, RatingPair, ReviewerRating, by_item, has_item, of_item},
    stats::{Selection, selection_p_value},
};

/// About this many unlabelled items, evenly spread, show how often the reviewer is run again without a label to go by.
const UNLABELLED_SAMPLE: usize = 2000;

/// Retries are routine if at least this many unlabelled items had one, and a test at this level finds the labelled items
/// no more likely to.
const FEWEST_ROUTINE: u64 = 30;
const SAME_RATE: f64 = 0.01;

/// The reviewer's answers on the items of `pairs`. `None` if it answered none of them twice.
pub fn find<'a>(evidence: &'a Evidence, cell: &Cell, pairs: &[RatingPair]) -> Option<SecondLooks<'a>> {
    let replaced = &evidence.cell_ratings(cell).replaced;
    let has_several_rows =
        |item: &&[RatingPair]| item.iter().any(|it| it.row != item[0].row) || has_item(replaced, item[0].item);
    if by_item(pairs).filter(has_several_rows).all(|item| answers(evidence, cell, item).looks.len() == 1) {
        return None;
    }
    let mut items: Vec<_> = by_item(pairs).map(|item| answers(evidence, cell, item)).collect();
    excuse_routine_retries(evidence, cell, &mut items);
    let scale = evidence.scale(cell);
    Some(SecondLooks { scale, weights: scale.weights(evidence.settings.trust.weights), by: Rater::Reviewer, items })
}

/// Every answer that the reviewer gave on the work that people labelled last. An error is no answer, so running it again
/// after a timeout is no retry. An answer in the other order is one.
fn answers(evidence: &Evidence, cell: &Cell, pairs: &[RatingPair]) -> ItemHistory {
    let (all, columns, last) = (evidence.cell_ratings(cell), &evidence.rows.columns, pairs[pairs.len() - 1]);
    let round = |row| columns.round(row);
    let content = |row| columns.optional(row, OptionalField::ContentHash);
    let is_same_work = |rating: &&ReviewerRating| match content(rating.row).zip(content(last.row)) {
        Some((one, other)) => one == other,
        None => round(rating.row) == round(last.row),
    };
    let look = |rating: &ReviewerRating| RatingEvent {
        when: (columns.time(rating.row).unwrap_or(i64::MIN), rating.row),
        rating: Some(rating.level),
        standing: [rating.level][..].into(),
        is_next_due: false,
    };
    let answers = of_item(&all.replaced, last.item).iter().chain(of_item(&all.ratings, last.item));
    let mut looks: Vec<_> = answers.filter(is_same_work).map(look).collect();
    looks.sort_by_key(|look| (round(look.when.1), look.when));
    looks.dedup_by(|later, earlier| is_copy(&evidence.rows, later.when.1, earlier.when.1));
    let batch = looks.first().and_then(|first| evidence.day(first.when.1));
    let in_round = pairs.iter().filter(|pair| round(pair.row) == round(last.row));
    let total: f64 = in_round.clone().map(|pair| pair.weight).sum();
    let pairs = in_round.map(|pair| RatingPair { weight: pair.weight / total, ..*pair }).collect();
    ItemHistory { pairs, looks, batch }
}

/// Excuses each retry that unlabelled items get as often, as when a reviewer is asked again wherever it is unsure.
fn excuse_routine_retries(evidence: &Evidence, cell: &Cell, labelled: &mut [ItemHistory]) {
    let (rows, all) = (&evidence.rows, &evidence.cell_ratings(cell).ratings);
    let answer_count = |last: &ReviewerRating| {
        let round = |row| rows.columns.round(row);
        let is_answer = |&row: &RowId| {
            cell.row_kinds.contains(&rows.columns.row_kind_id(row))
                && evidence.exclusion(row).is_none()
                && round(row) == round(last.row)
        };
        let answers = rows.of_item(last.item).filter(is_answer).sorted_by_key(|&row| rows.columns.round_and_time(row));
        answers.dedup_by(|&a, &b| is_copy(rows, a, b)).count()
    };
    let sample = all.iter().step_by(all.len().div_ceil(UNLABELLED_SAMPLE).max(1));
    let unlabelled = sample.filter(|rating| !evidence.has_label(cell, rating.item)).map(answer_count).collect_vec();
    for stage in 0..unlabelled.iter().copied().max().unwrap_or(0) {
        let with_more_than = |stage: usize| unlabelled.iter().filter(|&&answers| answers > stage).count() as u64;
        let mut counts = Selection::of([0, 0], [with_more_than(stage + 1), with_more_than(stage)]);
        if counts.with_trait < FEWEST_ROUTINE {
            return;
        }
        let reached = labelled.iter_mut().filter(|item| item.looks.len() > stage);
        let reached: Vec<_> = reached.inspect(|item| counts.add(item.looks.len() > stage + 1, true)).collect();
        if selection_p_value([counts]) > SAME_RATE {
            reached.into_iter().for_each(|item| item.looks[stage].is_next_due = true);
        }
    }
}

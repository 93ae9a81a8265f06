//! People who looked again mainly at the items on which they had disagreed with the reviewer.

use itertools::Itertools;

use super::second_looks::{ItemHistory, Rater, RatingEvent, SecondLooks, is_copy};
use crate::{
    evidence::{Evidence, last_round},
    ingest::{Id, RowId},
    ratings::{
        Cell, HumanRatings, HumanRow, RatingPair, ReviewerRating, by_item, consensus, is_recheck, join, of_item,
    },
};

/// A person who withdraws or replaces a label within this many microseconds and rows of giving it has only undone it.
const UNDO_MICROS: i64 = 10 * 60 * 1_000_000;
const UNDO_ROWS: usize = 40;

/// People's labels on the items that the cell rated, beside its answers in `pairs`. `None` if none was labelled twice.
pub fn find<'a>(evidence: &'a Evidence, cell: &Cell, pairs: &[RatingPair]) -> Option<SecondLooks<'a>> {
    let human_rows = evidence.gold.rows(cell.dimension);
    let looks = by_item(human_rows).any(|rows| rows.len() > 1).then(|| histories(evidence, cell, pairs, human_rows));
    looks.filter(|looks| looks.items.iter().any(|item| item.looks.len() > 1))
}

/// The pairs as they stood without the second looks that `--recheck` served, and without any that were selective.
pub fn before_recheck(evidence: &Evidence, cell: &Cell, pairs: &[RatingPair]) -> Vec<RatingPair> {
    let mut human_rows = evidence.gold.rows(cell.dimension).to_vec();
    human_rows.retain(|human| !is_recheck(&evidence.rows, human.row));
    let looks = histories(evidence, cell, pairs, &human_rows);
    let standing = evidence.sample(cell, looks.standing().into());
    let fair = looks.examine().map(|fair| fair.pairs).unwrap_or_default();
    standing.replacing(&fair).pairs().to_vec()
}

fn histories<'a>(evidence: &'a Evidence, cell: &Cell, pairs: &[RatingPair], gold: &[HumanRow]) -> SecondLooks<'a> {
    let is_dated = gold.iter().all(|human| evidence.rows.columns.time(human.row).is_some());
    let mut items = Vec::new();
    for (human_rows, answers) in join(gold, &evidence.cell_ratings(cell).ratings) {
        // A selective retry has been taken out of the pairs, and must not come back with the logged answer.
        let answers = match (answers, last_round(evidence, of_item(pairs, answers[0].item))) {
            ([only], [pair, ..]) if pair.row == only.row => &[ReviewerRating { level: pair.reviewer_level, ..*only }],
            _ => answers,
        };
        items.extend(labels(evidence, cell, human_rows, answers, is_dated));
    }
    let scale = evidence.scale(cell);
    let weights = scale.weights(evidence.settings.trust.weights);
    SecondLooks { scale, weights, by: Rater::People, items }
}

/// Each label and retraction on one item, with the consensus that it left. `None` if the item was never labelled.
fn labels(
    evidence: &Evidence,
    cell: &Cell,
    human_rows: &[HumanRow],
    answers: &[ReviewerRating],
    is_dated: bool,
) -> Option<ItemHistory> {
    let (rows, scale, item) = (&evidence.rows, evidence.scale(cell), answers[0].item);
    // Without timestamps, rows of larger files are taken to be older, since a file of corrections is usually smaller
    // than the original. A recheck is known to be the later look.
    let when = |row: RowId| match rows.columns.time(row).filter(|_| is_dated) {
        Some(time) => (time, row),
        None if is_recheck(rows, row) => (0, row),
        None => (-(rows.input_of(row).map_or(0, |input| input.rows.len()) as i64), row),
    };
    let serves = |&row: &RowId| evidence.could_serve(cell, item, row, answers[0].row);
    let serving = human_rows.iter().map(|human| human.row).filter(serves).sorted_by_key(|&row| when(row));
    let serving = serving.dedup_by(|&a, &b| is_copy(rows, a, b)).collect_vec();

    let (mut standing, mut looks) = (HumanRatings::new(), Vec::new());
    for row in without_undone(evidence, &serving) {
        let (kind, rating) = (rows.row_kind(row), evidence.human_rating(scale, row));
        if rating.is_none() && (!kind.retracted || looks.is_empty()) {
            continue;
        }
        // Rows without a name are each a vote of their own, and a retraction without one withdraws the latest of them.
        let own_earlier = standing.iter().rposition(|earlier| earlier.person == kind.reviewer);
        if let Some(position) = own_earlier.filter(|_| kind.reviewer.is_some() || kind.retracted) {
            standing.remove(position);
        }
        standing.extend(rating);
        looks.push(RatingEvent {
            when: when(row),
            rating: rating.map(|rating| rating.level),
            standing: consensus(scale.kind, &standing).iter().map(|rating| rating.level).collect(),
            is_next_due: standing.iter().any(|rating| rating.level != standing[0].level),
        });
    }
    let gold_row = looks.first()?.when.1;
    let pair = |answer: &ReviewerRating| RatingPair {
        item,
        row: answer.row,
        gold_row,
        reviewer_level: answer.level,
        human_level: answer.level,
        weight: answer.weight(),
    };
    let batch = rows.row_kind(gold_row).reviewer.map(|person| person.index() as i64);
    Some(ItemHistory { pairs: answers.iter().map(pair).collect(), looks, batch })
}

/// One item's human rows in order, less each label that its author undid at once, and the retraction that did so.
fn without_undone(evidence: &Evidence, in_order: &[RowId]) -> Vec<RowId> {
    let (rows, mut kept) = (&evidence.rows, Vec::<RowId>::new());
    let time = |row| rows.columns.time(row);
    for &row in in_order {
        let kind = rows.row_kind(row);
        let is_undone = |earlier: RowId| {
            let Some(gap) = time(row).zip(time(earlier)).map(|(a, b)| a.saturating_sub(b)) else { return false };
            // Equal timestamps may come from a bulk export, so they count as an undo only where a retraction is the
            // very next row.
            let rows_allowed = if gap > 0 { UNDO_ROWS } else { usize::from(kind.retracted) };
            (0..=UNDO_MICROS).contains(&gap) && row.index().abs_diff(earlier.index()) <= rows_allowed
        };
        let is_own = |&earlier: &RowId| kind.reviewer.is_some() && rows.row_kind(earlier).reviewer == kind.reviewer;
        let undone =
            kept.iter().rposition(is_own).filter(|&at| is_undone(kept[at]) && !rows.row_kind(kept[at]).retracted);
        if let Some(position) = undone {
            kept.remove(position);
        }
        if undone.is_none() || !kind.retracted {
            kept.push(row);
        }
    }
    kept
}

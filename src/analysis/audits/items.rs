//! What the audits need to know of an item.

use crate::{
    ingest::{ItemId, OptionalField, RowId},
    ratings::{Cell, HumanRatings, Level, RatingPair, Ratings, Scale, one_each},
    stats::grouped::Group,
};

pub fn number(ratings: &Ratings, item: ItemId, row: RowId, detail: OptionalField) -> Option<f64> {
    ratings.rows.fact(item, row, detail).map(OptionalField::number)
}

#[inline]
pub fn group(ratings: &Ratings, item: ItemId, row: RowId) -> Group {
    ratings.rows.columns.any(OptionalField::Group).then(|| ratings.rows.fact(item, row, OptionalField::Group)).flatten()
}

/// The group of an item with gold, which the human row may be the one to name.
#[inline]
pub fn group_of(ratings: &Ratings, item: &[RatingPair]) -> Group {
    group(ratings, item[0].item, item[0].row)
        .or_else(|| ratings.rows.columns.optional(item[0].gold_row, OptionalField::Group))
}

/// The weighted mean of a figure over one item's matches.
#[inline]
pub fn mean(item: &[RatingPair], figure: impl Fn(&RatingPair) -> f64) -> f64 {
    item.iter().map(|pair| pair.weight() * figure(pair)).sum()
}

/// The levels of a scale on which two candidates are compared.
#[derive(Clone, Copy)]
pub struct Candidates {
    a: Option<Level>,
    b: Option<Level>,
}

impl Candidates {
    /// `None` unless the labels are `a`, `b` and ways of choosing neither.
    pub fn of(scale: &Scale) -> Option<Self> {
        let level = |name| scale.names.iter().position(|it| it.eq_ignore_ascii_case(name)).map(|at| at as Level);
        let (a, b) = (level("a"), level("b"));
        (a.or(b).is_some() && level("c").is_none()).then_some(Self { a, b })
    }

    /// A half for `a`, minus a half for `b`, and zero for a tie.
    #[inline]
    pub fn lean(self, level: Level) -> f64 {
        (f64::from(Some(level) == self.a) - f64::from(Some(level) == self.b)) / 2.0
    }
}

/// Each person's vote, drawn at random, on the work that the review in `row` saw.
pub fn human_ratings(ratings: &Ratings, cell: &Cell, item: ItemId, row: RowId) -> HumanRatings {
    let (columns, judged) = (&ratings.rows.columns, ratings.rows.fact(item, row, OptionalField::ContentHash));
    let mut human_ratings = ratings.human_ratings(cell, ratings.gold.on(item, cell.dimension), |vote| {
        let same_content =
            judged.zip(columns.optional(vote.row, OptionalField::ContentHash)).is_none_or(|(a, b)| a == b);
        let same_round = vote.round.is_none() || vote.round == columns.round_and_time(row).round();
        !vote.targeted && vote.person != Some(cell.reviewer) && same_content && same_round
    });
    if human_ratings.iter().any(|human_rating| human_rating.round != human_ratings[0].round) {
        one_each(&mut human_ratings);
    }
    human_ratings
}

/// Of one item's matches, those of the last round that has gold. They weigh the same as one another.
#[inline]
pub fn last_round<'a>(ratings: &Ratings, item: &'a [RatingPair]) -> &'a [RatingPair] {
    let round = |pair: &RatingPair| ratings.rows.columns.round_and_time(pair.row).round();
    item.chunk_by(|a, b| round(a) == round(b)).next_back().unwrap_or(item)
}

/// A number drawn from the name of the item or of its group, so that a split keeps groups whole and ignores row order.
pub fn lot(ratings: &Ratings, item: &[RatingPair]) -> u64 {
    group_of(ratings, item)
        .unwrap_or_else(|| xxhash_rust::xxh3::xxh3_64(ratings.rows.items.name(item[0].item).as_bytes()))
}

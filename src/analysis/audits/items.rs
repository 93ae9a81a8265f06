//! Helpers that read one item's pairs, labels and facts for the audits.

use crate::{
    ingest::{ItemId, OptionalField, RowId},
    ratings::{Cell, HumanRatings, Level, RatingPair, Ratings, Scale, keep_last_per_person},
};

pub fn number(ratings: &Ratings, item: ItemId, row: RowId, detail: OptionalField) -> Option<f64> {
    ratings.rows.fact(item, row, detail).map(OptionalField::number)
}

/// The weighted mean of a figure over one item's pairs.
#[inline]
pub fn mean(item: &[RatingPair], figure: impl Fn(&RatingPair) -> f64) -> f64 {
    item.iter().map(|pair| pair.weight * figure(pair)).sum()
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
    let votes = ratings.gold.on(item, cell.dimension);
    let mut human_ratings = ratings.human_ratings(cell, votes, |vote| ratings.could_serve(cell, item, vote.row, row));
    if human_ratings.iter().any(|human_rating| human_rating.round != human_ratings[0].round) {
        keep_last_per_person(&mut human_ratings);
    }
    human_ratings
}

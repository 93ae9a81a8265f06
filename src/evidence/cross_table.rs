//! The agreement of any two raters: two reviewers, two versions, two people, or a reviewer and its own repeats.

use std::iter::once;

use crate::{
    ingest::ItemId,
    ratings::{Ratings, Repeat, ReviewerRating, Scale, join},
    stats::{Estimate, Square, Table, Weights},
};

/// Two raters' ratings of the same items, with the first in rows.
pub struct CrossTable {
    pub table: Table,
    /// How many of the items are worth one independent item.
    pub design_effect: f64,
    weights: Weights,
    /// Kappa leaves out the undeclared labels that neither rater used.
    is_open_ended: bool,
}

impl CrossTable {
    /// From each item's squares in the table.
    pub fn new<Squares: Iterator<Item = Square>>(
        ratings: &Ratings,
        scale: &Scale,
        items: impl Iterator<Item = (ItemId, Squares)> + Clone,
    ) -> Self {
        let weights = scale.weights(ratings.settings.trust.weights);
        let squares = items.clone().map(|(_, squares)| squares);
        let table = Table::of_squares(scale.levels(), squares.clone().flatten());
        let design_effect = ratings.groups.among(items.map(|(item, _)| item)).effect_on_kappa(&table, weights, squares);
        Self { table, design_effect, weights, is_open_ended: scale.open_ended }
    }

    /// From a reviewer's last rating of each item beside the one before.
    pub fn of_repeats<'a>(ratings: &Ratings, scale: &Scale, all: impl Iterator<Item = &'a Repeat> + Clone) -> Self {
        Self::new(ratings, scale, all.map(|it| (it.item, once((it.earlier.into(), it.later.into(), 1.0)))))
    }

    /// From the items that are in both of two cells' ratings.
    pub fn of_cells(ratings: &Ratings, scale: &Scale, [first, second]: [&[ReviewerRating]; 2]) -> Self {
        let square = |a: &ReviewerRating, b: &ReviewerRating| (a.level.into(), b.level.into(), a.weight() * b.weight());
        let items = join(first, second)
            .map(|(a, b)| (a[0].item, a.iter().flat_map(move |a| b.iter().map(move |b| square(a, b)))));
        Self::new(ratings, scale, items)
    }

    /// Kappa, with bounds that are each one-sided at `tail`.
    pub fn kappa(&self, tail: f64) -> Estimate {
        let used = self.is_open_ended.then(|| self.table.without_unused_levels());
        used.as_ref().unwrap_or(&self.table).scaled(1.0 / self.design_effect).kappa_bounds(self.weights, tail)
    }
}

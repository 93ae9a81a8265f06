//! The agreement of any two raters: two reviewers, two versions, two people, or a reviewer and its own repeats.

use crate::{
    ingest::ItemId,
    ratings::{Level, Ratings, ReviewerRating, Scale, cell_ratings::join},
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
    fn new<Squares: Iterator<Item = Square>>(
        ratings: &Ratings,
        scale: &Scale,
        items: impl Iterator<Item = (ItemId, Squares)> + Clone,
    ) -> Self {
        let (weights, squares) =
            (scale.weights(ratings.settings.trust.weights), items.clone().map(|(_, squares)| squares));
        let table = Table::of_squares(scale.levels(), squares.clone().flatten());
        let design_effect = ratings.groups.among(items.map(|(item, _)| item)).effect_on_kappa(&table, weights, squares);
        Self { table, design_effect, weights, is_open_ended: scale.open_ended }
    }

    /// From each item's two levels.
    pub fn of_levels(
        ratings: &Ratings,
        scale: &Scale,
        items: impl Iterator<Item = (ItemId, [Level; 2])> + Clone,
    ) -> Self {
        Self::new(ratings, scale, items.map(|(item, [a, b])| (item, [(a.into(), b.into(), 1.0)].into_iter())))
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

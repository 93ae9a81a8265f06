//! Widens intervals where items share a group, since those are less evidence than as many independent items.

use crate::{
    ingest::ItemId,
    ratings::{Cell, RatingPair, Ratings, cell_ratings::join},
    stats::{Groups, Table},
};

/// The groups of `items`. It costs nothing where no item is in one.
pub fn of(ratings: &Ratings, items: impl Iterator<Item = ItemId>) -> Groups {
    if ratings.groups.any() { Groups::new(items.map(|item| ratings.groups.of(item))) } else { Groups::default() }
}

/// The row, column and weight in a confusion table of each of an item's pairs.
pub fn parts(item: &[RatingPair]) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
    item.iter().map(|pair| (pair.human_level.into(), pair.reviewer_level.into(), pair.weight))
}

/// The design effect on the kappa of `table`, which crosses the ratings of two cells.
pub fn effect_between(ratings: &Ratings, [first, second]: [&Cell; 2], table: &Table) -> f64 {
    if !ratings.groups.any() {
        return 1.0;
    }
    let mut shared = Vec::new();
    join(&ratings.cell_ratings(first).ratings, &ratings.cell_ratings(second).ratings, |first, second| {
        shared.push((first, second));
    });
    let crossed = shared.iter().map(|(first, second)| {
        first.iter().flat_map(|a| second.iter().map(|b| (a.level.into(), b.level.into(), a.weight() * b.weight())))
    });
    let groups = of(ratings, shared.iter().map(|(first, _)| first[0].item));
    groups.effect_on_kappa(table, ratings.scale(second).weights(ratings.settings.trust.weights), crossed)
}

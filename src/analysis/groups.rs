//! Items that share a `group` are less evidence than as many independent ones.

use crate::{
    ingest::{ItemId, OptionalField, RowId},
    ratings::{
        Cell, RatingPair, Ratings,
        cell_ratings::{by_item, join},
    },
    stats::{Estimate, Groups, Table, wilson},
};

/// The groups of `items`, each given with the rows that may name its group. Free where no row has one.
pub fn of<const ROWS: usize>(ratings: &Ratings, items: impl Iterator<Item = (ItemId, [RowId; ROWS])>) -> Groups {
    if !ratings.rows.columns.any(OptionalField::Group) {
        return Groups::default();
    }
    Groups::new(
        items.map(|(item, rows)| rows.into_iter().find_map(|row| ratings.rows.fact(item, row, OptionalField::Group))),
    )
}

/// The groups of the items of `matches`, as the reviewer's row, the items files or the human's row names them.
pub fn of_pairs(ratings: &Ratings, pairs: &[RatingPair]) -> Groups {
    of(ratings, by_item(pairs).map(|item| (item[0].item, [item[0].row, item[0].gold_row])))
}

/// The key of the first group that any of the item's rows names, for figures that belong to no one cell.
pub fn of_item(ratings: &Ratings, item: ItemId) -> Option<u64> {
    let columns = Some(&ratings.rows.columns).filter(|columns| columns.any(OptionalField::Group))?;
    ratings.rows.of_item(item).find_map(|row| columns.optional(row, OptionalField::Group))
}

/// The row, column and weight of each of an item's matches.
pub fn parts(item: &[RatingPair]) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
    item.iter().map(|pair| (pair.human_level.into(), pair.reviewer_level.into(), pair.weight()))
}

/// The design effect on the kappa of `table`, which crosses two cells' marks. Free where no row has a group.
pub fn effect_between(ratings: &Ratings, [first, second]: [&Cell; 2], table: &Table) -> f64 {
    if !ratings.rows.columns.any(OptionalField::Group) {
        return 1.0;
    }
    let mut shared = Vec::new();
    join(&ratings.cell_ratings(first).ratings, &ratings.cell_ratings(second).ratings, |first, second| {
        shared.push((first, second))
    });
    let crossed = shared.iter().map(|(first, second)| {
        first.iter().flat_map(|a| second.iter().map(|b| (a.level.into(), b.level.into(), a.weight() * b.weight())))
    });
    let groups = of(ratings, shared.iter().map(|(first, second)| (first[0].item, [second[0].row, first[0].row])));
    groups.effect_on_kappa(table, ratings.scale(second).weights(ratings.settings.trust.weights), crossed)
}

/// Widens `share`, which took the items as independent. `counts` says whether a match is a success, if it is a trial.
pub fn share(
    groups: &Groups,
    pairs: &[RatingPair],
    share: Estimate,
    counts: impl Fn(&RatingPair) -> Option<bool>,
) -> Estimate {
    let Some(value) = groups.count().and(share.value()) else { return share };
    let weigh = |item: &[RatingPair]| {
        let trials = item.iter().filter_map(|pair| Some((pair.weight(), f64::from(counts(pair)?) - value)));
        trials.fold((0.0, 0.0), |(total, pull), (weight, excess)| (total + weight, pull + weight * excess))
    };
    let effect = groups.design_effect(by_item(pairs).map(weigh), value.max(1.0 - value));
    let trials = weigh(pairs).0 / effect;
    wilson(value * trials, trials)
}

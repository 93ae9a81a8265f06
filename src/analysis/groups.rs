//! Items that share a `group` are less evidence than as many independent ones.

use crate::{
    ingest::{Detail, ItemId, RowId},
    ratings::{Match, Ratings, sheet::by_item},
    stats::{Estimate, Groups, Table, Weights, wilson},
};

/// The groups of `items`, each given with the rows that may name its group. Free where no row has one.
pub fn of<const ROWS: usize>(ratings: &Ratings, items: impl Iterator<Item = (ItemId, [RowId; ROWS])>) -> Groups {
    if !ratings.rows.columns.any(Detail::Group) {
        return Groups::default();
    }
    Groups::new(items.map(|(item, rows)| rows.into_iter().find_map(|row| ratings.rows.fact(item, row, Detail::Group))))
}

/// The groups of the items of `matches`, as the reviewer's row, the items files or the human's row names them.
pub fn of_matches(ratings: &Ratings, matches: &[Match]) -> Groups {
    of(ratings, by_item(matches).map(|item| (item[0].item, [item[0].row, item[0].gold_row])))
}

/// The row, column and weight of each of an item's matches.
pub fn parts(item: &[Match]) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
    item.iter().map(|pair| (pair.truth.into(), pair.said.into(), pair.weight()))
}

/// The design effect on the kappa of `table`. `items` gives the row, column and weight of each item's parts in it.
pub fn effect_on_kappa(
    groups: &Groups,
    table: &Table,
    weights: Weights,
    items: impl Iterator<Item = impl Iterator<Item = (usize, usize, f64)>>,
) -> f64 {
    let Some(pulls) = groups.count().and_then(|_| table.kappa_influence(weights)) else {
        return groups.design_effect(items.map(|_| (1.0, 0.0)), 0.0);
    };
    let worst = pulls.fold(0.0, |worst: f64, &pull| worst.min(pull));
    let pull = |(row, column, weight): (usize, usize, f64)| weight * pulls[[row, column]];
    groups.design_effect(items.map(|parts| (1.0, parts.map(pull).sum())), worst)
}

/// The share of the matches that are `among` on which reviewer and people agree. `share` is it without groups.
pub fn agreement(groups: &Groups, matches: &[Match], share: Estimate, among: impl Fn(&Match) -> bool) -> Estimate {
    let Some(value) = groups.count().and(share.value()) else { return share };
    let weigh = |item: &[Match]| {
        item.iter().filter(|pair| among(pair)).fold((0.0, 0.0), |(weight, pull), pair| {
            (weight + pair.weight(), pull + pair.weight() * (f64::from(u8::from(pair.said == pair.truth)) - value))
        })
    };
    let effect = groups.design_effect(by_item(matches).map(weigh), value.max(1.0 - value));
    let trials = weigh(matches).0 / effect;
    wilson(value * trials, trials)
}

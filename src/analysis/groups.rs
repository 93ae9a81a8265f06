//! Widens intervals where items share a group, since those are less evidence than as many independent items.

use crate::{
    ingest::ItemId,
    ratings::{
        Cell, RatingPair, Ratings,
        cell_ratings::{by_item, join},
    },
    stats::{Estimate, Groups, Spread, Table, kappa_difference::kappa_difference},
};

/// The groups of `items`. It costs nothing where no item is in one.
pub fn of(ratings: &Ratings, items: impl Iterator<Item = ItemId>) -> Groups {
    if ratings.groups.any() { Groups::new(items.map(|item| ratings.groups.of(item))) } else { Groups::default() }
}

/// The groups of the items that `pairs` are about.
pub fn of_pairs(ratings: &Ratings, pairs: &[RatingPair]) -> Groups {
    of(ratings, by_item(pairs).map(|item| item[0].item))
}

/// The row, column and weight in a confusion table of each of an item's pairs.
pub fn parts(item: &[RatingPair]) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
    item.iter().map(|pair| (pair.human_level.into(), pair.reviewer_level.into(), pair.weight))
}

/// The second cell's kappa minus the first's, with its error. `shared` has both cells' pairs on each item.
pub fn kappa_gap(ratings: &Ratings, second: &Cell, shared: &[[&[RatingPair]; 2]]) -> Option<(f64, Option<Spread>)> {
    let (scale, groups) = (ratings.scale(second), of(ratings, shared.iter().map(|[_, own]| own[0].item)));
    let items = shared.iter().map(|item| {
        let weight = ratings.gold.weight(item[0][0].item, second.dimension);
        item.map(|pairs| parts(pairs).map(move |(human, reviewer, share)| (human, reviewer, share * weight)))
    });
    kappa_difference(scale.levels(), scale.weights(ratings.settings.trust.weights), items, &groups)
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

/// Widens `share`, which took the items as independent. `interval` gives a share from its successes and trials.
///
/// `is_success` says whether a pair counts toward the share, and gives `None` for a pair outside its denominator.
pub fn share(
    groups: &Groups,
    pairs: &[RatingPair],
    share: Estimate,
    interval: fn(f64, f64) -> Estimate,
    is_success: impl Fn(&RatingPair) -> Option<bool>,
) -> Estimate {
    let Some(value) = groups.count().and(share.value()) else { return share };
    let weigh = |item: &[RatingPair]| {
        let trials = item.iter().filter_map(|pair| Some((pair.weight, f64::from(is_success(pair)?) - value)));
        trials.fold((0.0, 0.0), |(total, pull), (weight, excess)| (total + weight, pull + weight * excess))
    };
    let effect = groups.design_effect(by_item(pairs).map(weigh), value.max(1.0 - value));
    let trials = weigh(pairs).0 / effect;
    interval(value * trials, trials)
}

//! Finds the people who are further from the others than those are from one another.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    ingest::{ItemId, ReviewerId, RowId},
    ratings::{HumanRating, Level, Scale},
    stats::{
        Moments, Weights,
        grouped::{Group, GroupedMean},
    },
};

/// The chance of naming anyone when all label alike.
const SIGNIFICANCE: f64 = 0.05;

/// How far a person's kappa with the others has to be under theirs with one another to matter.
const SHORTFALL: f64 = 0.1;

/// An item, in one round, that two or more people rated.
pub struct SharedRound {
    pub item: ItemId,
    /// One of the human rows.
    pub row: RowId,
    pub group: Group,
    /// Sorted by level, so that a crowd costs no more than the levels that it uses.
    pub ratings: Vec<HumanRating>,
}

impl SharedRound {
    pub fn by_level(&self) -> impl Iterator<Item = &[HumanRating]> {
        self.ratings.chunk_by(|a, b| a.level == b.level)
    }

    /// The summed distance from `level` to each of the item's ratings.
    fn distance_from(&self, level: Level, scale: &Scale, weights: Weights) -> f64 {
        self.by_level().map(|same| same.len() as f64 * scale.distance(weights, level, same[0].level)).sum()
    }

    /// The mean distance between two of the item's ratings, from 0 to 1.
    pub fn mean_distance(&self, scale: &Scale, weights: Weights) -> f64 {
        let total = self.by_level().map(|same| same.len() as f64 * self.distance_from(same[0].level, scale, weights));
        total.sum::<f64>() / (self.ratings.len() * (self.ratings.len() - 1)) as f64
    }
}

/// Only items with three or more ratings count, since of two people who differ either may be the one that is off.
pub fn find(rounds: &[SharedRound], scale: &Scale, weights: Weights) -> Vec<ReviewerId> {
    let (mut excesses, mut shares) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<usize, f64>::new());
    for round in rounds.iter().filter(|round| round.ratings.len() > 2) {
        let (all, others) = (round.ratings.len() as f64, round.ratings.len() as f64 - 1.0);
        let total = round.mean_distance(scale, weights) * all * others;
        for same in round.by_level() {
            *shares.entry(same[0].level.into()).or_default() += same.len() as f64;
            let own = round.distance_from(same[0].level, scale, weights);
            let excess = own / others - (total - 2.0 * own) / (others * (others - 1.0));
            for person in same.iter().filter_map(|rating| rating.person) {
                excesses.entry(person).or_default().push((round.group, excess));
            }
        }
    }
    let ratings: f64 = shares.values().sum();
    let from = |a: usize| shares.iter().map(|(&b, count)| count * weights.distance(a, b, scale.levels())).sum::<f64>();
    let by_chance = shares.iter().map(|(&level, count)| count * from(level)).sum::<f64>() / ratings.powi(2);

    let level = SIGNIFICANCE / excesses.len() as f64;
    let is_outlier = |items: &Vec<(Group, f64)>| {
        GroupedMean::of(items.iter().copied()).is_some_and(|excess| {
            // Put a floor under the variance. Otherwise a few items with the same excess would have none, and look
            // significant.
            let least_variance = excess.mean.powi(2) / excess.groups;
            excess.mean >= SHORTFALL * by_chance && excess.exceeds_zero(least_variance) < level
        })
    };
    let further = further_than_average(rounds, scale, weights);
    excesses
        .into_iter()
        .filter(|(person, items)| further.contains(person) && is_outlier(items))
        .map(|(person, _)| person)
        .collect()
}

/// The people whose mean distance from the others, over all their shared items, is above everyone's.
///
/// Where a third person only breaks ties, the items with three ratings would make one of the first two look far off.
fn further_than_average(rounds: &[SharedRound], scale: &Scale, weights: Weights) -> BTreeSet<ReviewerId> {
    let (mut of_all, mut of_each) = (Moments::default(), BTreeMap::<_, Moments>::new());
    for round in rounds {
        for same in round.by_level() {
            let distance = round.distance_from(same[0].level, scale, weights) / (round.ratings.len() - 1) as f64;
            of_all.add_many(distance, same.len() as f64);
            same.iter()
                .filter_map(|rating| rating.person)
                .for_each(|person| of_each.entry(person).or_default().add(distance));
        }
    }
    of_each.into_iter().filter(|(_, own)| own.mean() > of_all.mean()).map(|(person, _)| person).collect()
}

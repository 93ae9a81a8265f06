//! Finds the people who are further from the others than those are from one another.

use std::collections::BTreeMap;

use crate::{
    ingest::{ItemId, ReviewerId, RowId},
    ratings::{HumanRating, Level, Scale},
    stats::{Group, Moments, Statistic, Weights},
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
    pub fn by_level(&self) -> impl Iterator<Item = &[HumanRating]> + Clone {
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

/// Only items with three or more ratings test a person, since of two people who differ either may be the one that is off.
///
/// Where a third person only breaks ties, those items would make one of the first two look far off. So an outlier's mean
/// distance from the others, over all their shared items, also has to be above everyone's.
pub fn find(rounds: &[SharedRound], scale: &Scale, weights: Weights) -> Vec<ReviewerId> {
    let (mut of_all, mut of_each) = (Moments::default(), BTreeMap::<_, (Moments, Vec<_>)>::new());
    let mut used = BTreeMap::<Level, f64>::new();
    for round in rounds {
        let others = round.ratings.len() as f64 - 1.0;
        let mean = round.mean_distance(scale, weights);
        for same in round.by_level() {
            let own = round.distance_from(same[0].level, scale, weights) / others;
            // This is the person's mean distance from the others, less theirs from one another.
            let excess = (others > 1.0).then(|| (round.group, (own - mean) * (others + 1.0) / (others - 1.0)));
            of_all.add(own, same.len() as f64);
            *used.entry(same[0].level).or_default() += same.len() as f64;
            for person in same.iter().filter_map(|rating| rating.person) {
                let (distances, excesses) = of_each.entry(person).or_default();
                distances.add(own, 1.0);
                excesses.extend(excess);
            }
        }
    }
    let from = |a: Level| used.iter().map(|(&b, count)| count * scale.distance(weights, a, b)).sum::<f64>();
    let by_chance = used.iter().map(|(&level, count)| count * from(level)).sum::<f64>() / of_all.count.powi(2);
    let level = SIGNIFICANCE / of_each.len() as f64;
    let is_far = |excess: Statistic| excess.value >= SHORTFALL * by_chance && excess.tails(0.0)[0] < level;
    of_each.retain(|_, (own, excesses)| {
        own.mean() > of_all.mean() && Statistic::mean(excesses.iter().copied(), by_chance).is_some_and(is_far)
    });
    of_each.into_keys().collect()
}

//! A reviewer's ratings of a pool, and what a bet on each item would pay.

use foldhash::HashMap;

use super::{Claim, Logs};
use crate::stats::Weights;

/// The levels that a reviewer gave an item in its two orders. They are the same if it saw the item once.
pub type Rating = [usize; 2];

/// One item of a pool.
#[derive(Debug, Clone, Copy)]
pub struct PoolEntry {
    /// What the reviewer said of it.
    pub rating: Rating,
    /// How much likelier it is to be drawn than under a uniform draw.
    pub odds: f64,
}

/// The items of a pool that one reviewer rated.
pub struct RatedPool {
    /// Each entry, with the position of its rating in `ratings`.
    entries: Vec<(PoolEntry, usize)>,
    ratings: Vec<DistinctRating>,
    /// For each level, its mean distance from the reviewer's ratings.
    chance: Vec<f64>,
}

struct DistinctRating {
    /// The distance from this rating to each level.
    distances: Vec<f64>,
    least_odds: f64,
}

/// For each level, its mean distance from `ratings`.
pub(super) fn chance_distances(levels: usize, weights: Weights, ratings: impl Iterator<Item = Rating>) -> Vec<f64> {
    let mut counts = vec![0.0; levels];
    ratings.flatten().for_each(|level| counts[level] += 1.0);
    let total: f64 = counts.iter().sum();
    let to_all = |level| {
        counts.iter().enumerate().map(|(other, count)| count * weights.distance(level, other, levels)).sum::<f64>()
    };
    (0..levels).map(|level| to_all(level) / total).collect()
}

impl RatedPool {
    /// `entries` may not be empty.
    pub fn new(levels: usize, weights: Weights, entries: &[PoolEntry]) -> Self {
        let (mut ratings, mut positions) = (Vec::<DistinctRating>::new(), HashMap::default());
        let mut with_position = |entry: &PoolEntry| {
            let position = *positions.entry(entry.rating).or_insert_with(|| {
                let distance = |level| entry.rating.iter().map(|&own| weights.distance(level, own, levels) / 2.0).sum();
                ratings.push(DistinctRating { distances: (0..levels).map(distance).collect(), least_odds: entry.odds });
                ratings.len() - 1
            });
            ratings[position].least_odds = ratings[position].least_odds.min(entry.odds);
            (*entry, position)
        };
        let chance = chance_distances(levels, weights, entries.iter().map(|entry| entry.rating));
        Self { entries: entries.iter().map(&mut with_position).collect(), ratings, chance }
    }

    /// The number of items.
    pub fn size(&self) -> f64 {
        self.entries.len() as f64
    }

    pub(super) fn odds(&self, entry: usize) -> f64 {
        self.entries[entry].0.odds
    }

    /// The distance of `label` from the entry's rating, and its mean distance from all the ratings.
    pub(super) fn distances(&self, entry: usize, label: &[(usize, f64)]) -> [f64; 2] {
        let own = &self.ratings[self.entries[entry].1].distances;
        [own, &self.chance].map(|distances| label.iter().map(|&(level, share)| share * distances[level]).sum())
    }

    /// About how many tickets would decide on a reviewer whose true kappa is `kappa`, after `earlier` uniform labels.
    ///
    /// People are taken to agree with the reviewer on as many items as give that kappa, and to rate the rest by chance.
    pub fn planned_labels(&self, kappa: f64, threshold: f64, wealth_needed: f64, earlier: u64) -> Option<u64> {
        let payoffs = Payoffs::new(self, if kappa > threshold { Claim::Over } else { Claim::Under }, threshold);
        // Items that share a rating are taken at their mean odds, so that the cost does not grow with the pool.
        let (mut groups, mut shares) = (vec![(0, 0.0, 0.0); self.ratings.len()], vec![0.0; self.chance.len()]);
        for (index, (entry, rating)) in self.entries.iter().enumerate() {
            let (_, items, odds) = groups[*rating];
            groups[*rating] = (index, items + 1.0, odds + entry.odds);
            entry.rating.iter().for_each(|&level| shares[level] += 0.5);
        }
        let (size, agreeing) = (self.size(), (kappa / self.best_kappa()).clamp(0.0, 1.0));
        let (mut of_tickets, mut of_uniform) = (Vec::new(), Vec::new());
        for (entry, items, odds) in groups {
            let as_rated = self.entries[entry].0.rating.map(|level| (level, agreeing / 2.0));
            let by_chance = shares.iter().enumerate().map(|(level, count)| (level, (1.0 - agreeing) * count / size));
            for (level, share) in by_chance.chain(as_rated) {
                let score = payoffs.score(entry, &[(level, 1.0)]);
                of_tickets.push((odds * share, Logs::of_payoff(score / (odds / items * payoffs.drawn_bound))));
                of_uniform.push((items * share, Logs::of_payoff(score / payoffs.uniform_bound)));
            }
        }
        let start = Logs::default().plus(earlier as f64, Logs::mean(of_uniform.into_iter()));
        start.labels_to_reach(wealth_needed, Logs::mean(of_tickets.into_iter()))
    }

    /// The kappa if people always gave one of the reviewer's own ratings. It is under 1 if its two orders can differ.
    fn best_kappa(&self) -> f64 {
        let (mut observed, mut expected) = (0.0, f64::MIN_POSITIVE);
        for (index, (entry, _)) in self.entries.iter().enumerate() {
            let [own, chance] = self.distances(index, &entry.rating.map(|level| (level, 0.5)));
            (observed, expected) = (observed + own, expected + chance);
        }
        1.0 - observed / expected
    }
}

/// What the bets on one claim pay.
pub(super) struct Payoffs<'a> {
    pool: &'a RatedPool,
    sign: f64,
    threshold: f64,
    /// For each distinct rating, the lowest score that any label could give it.
    worst: Vec<f64>,
    /// What a score is divided by so that no payoff is under -1: for a ticket, and for a uniform label.
    drawn_bound: f64,
    uniform_bound: f64,
}

impl<'a> Payoffs<'a> {
    pub fn new(pool: &'a RatedPool, claim: Claim, threshold: f64) -> Self {
        let sign = claim.sign();
        let worst_of = |rating: &DistinctRating| {
            let levels = pool.chance.iter().zip(&rating.distances);
            levels.map(|(chance, own)| sign * ((1.0 - threshold) * chance - own)).fold(f64::MAX, f64::min)
        };
        let worst: Vec<_> = pool.ratings.iter().map(worst_of).collect();
        let losses = worst.iter().zip(&pool.ratings);
        let drawn_bound = losses.map(|(worst, rating)| -worst / rating.least_odds).fold(1e-9, f64::max);
        let uniform_bound = worst.iter().map(|worst| -worst).fold(1e-9, f64::max);
        Self { pool, sign, threshold, worst, drawn_bound, uniform_bound }
    }

    /// The score whose mean over the pool is positive exactly when the claim is true. No label gets the worst.
    fn score(&self, entry: usize, label: &[(usize, f64)]) -> f64 {
        if label.is_empty() {
            return self.worst[self.pool.entries[entry].1];
        }
        let [own, chance] = self.pool.distances(entry, label);
        self.sign * ((1.0 - self.threshold) * chance - own)
    }

    pub fn of_ticket(&self, entry: usize, label: &[(usize, f64)]) -> f64 {
        self.score(entry, label) / (self.pool.odds(entry) * self.drawn_bound)
    }

    pub fn of_uniform(&self, entry: usize, label: &[(usize, f64)]) -> f64 {
        self.score(entry, label) / self.uniform_bound
    }

    /// The mean step of a ticket that is skipped, or else whose label equals its rating.
    pub fn mean_step(&self, is_skipped: bool) -> Logs {
        Logs::mean(self.pool.entries.iter().enumerate().map(|(index, (entry, _))| {
            let own = entry.rating.map(|level| (level, 0.5));
            (entry.odds, Logs::of_payoff(self.of_ticket(index, if is_skipped { &[] } else { &own })))
        }))
    }
}

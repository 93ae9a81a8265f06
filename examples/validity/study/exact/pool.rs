//! A simulated pool whose every label is known, and draws from it. A whole run for each of millions of looks would
//! take days, so this asks `quis::stats::betting` directly. A test holds it to the wealth of whole runs.

use ndarray::Array2;
use quis::stats::betting::{self, Claim, Evidence, Observation, PoolEntry, RatedPool, Rating};

use super::super::{
    channel,
    scenario::{Scale, Scenario},
    world::{Item, Ratings, World, consensus},
};

/// The wealth that decides a first draw.
pub const WEALTH_NEEDED: f64 = 20.0;

/// The first reviewer is the one that is tested. The others only have a say in the odds.
const REVIEWERS: [fn(&Item) -> Ratings; 3] = [|item| item.said, |item| item.peer, |item| item.changed];

pub struct Pool {
    rated: RatedPool,
    odds: Vec<f64>,
    /// Each item with people's label.
    labelled: Vec<Observation>,
    /// For each item, whether that label is not simply the reviewer's rating.
    pub disagrees: Vec<bool>,
    /// The true kappa on these items.
    pub kappa: f64,
}

fn rating(scenario: &Scenario, [last, other]: Ratings) -> Rating {
    [last, if scenario.scale == Scale::Pairs { other } else { last }]
}

impl Pool {
    /// The draw is shared by this many `reviewers`.
    pub fn new(world: &World, items: &[Item], reviewers: usize) -> Self {
        let scenario = &world.scenario;
        let (levels, weights, mut odds) = (scenario.levels(), scenario.kappa_weights(), vec![0.0; items.len()]);
        for said in &REVIEWERS[..reviewers] {
            let own = betting::odds_of(levels, weights, items.iter().map(|item| rating(scenario, said(item))));
            odds.iter_mut().zip(own).for_each(|(mean, own)| *mean += own / reviewers as f64);
        }
        let (mut entries, mut labelled, mut disagrees) = (Vec::new(), Vec::new(), Vec::new());
        let mut joint = Array2::zeros((levels, levels));
        for (entry, item) in items.iter().enumerate() {
            let (rating, label) = (rating(scenario, item.said), consensus(scenario.scale, &item.votes));
            let share = 1.0 / label.len() as f64;
            for (&human, said) in label.iter().flat_map(|human| rating.map(|said| (human, said))) {
                joint[[human, said]] += share / 2.0 / items.len() as f64;
            }
            entries.push(PoolEntry { rating, odds: odds[entry] });
            disagrees.push(label.iter().any(|&level| rating != [level; 2]));
            labelled.push(Observation { entry, label: label.iter().map(|&level| (level, share)).collect() });
        }
        let kappa = channel::kappa(&joint, world.kappa_power());
        Self { rated: RatedPool::new(levels, weights, &entries), odds, labelled, disagrees, kappa }
    }

    /// The first `tickets` of the draw with this seed. People skip the items that `is_skipped` picks.
    pub fn draw(&self, seed: u64, tickets: usize, is_skipped: impl Fn(usize) -> bool) -> Evidence<'_> {
        let observe = |entry| match is_skipped(entry) {
            true => Observation { entry, label: Default::default() },
            false => self.labelled[entry].clone(),
        };
        let tickets = betting::tickets(&self.odds, seed).take(tickets).map(observe).collect();
        Evidence { pool: &self.rated, earlier: Vec::new(), tickets }
    }

    /// A uniform sample of the items, with their labels.
    pub fn sample(&self, items: usize, rng: &mut fastrand::Rng) -> Vec<Observation> {
        rng.choose_multiple(&self.labelled, items).into_iter().cloned().collect()
    }
}

/// The tickets after which `claim` was first proved, or infinity if it never was.
pub fn labels_to_prove(evidence: &Evidence, claim: Claim, threshold: f64) -> f64 {
    evidence.first_proved(claim, threshold, WEALTH_NEEDED).map_or(f64::INFINITY, |tickets| tickets as f64)
}

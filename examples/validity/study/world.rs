//! A scenario with a reviewer of known quality: its true figures, and items drawn from it.

use fastrand::Rng;
use ndarray::{Array1, Array2};
use quis::stats::Weights;
use smallvec::SmallVec;

use super::{
    channel::{self, Channel, draw, solve},
    scenario::{Scale, Scenario},
};

#[derive(Clone)]
pub struct World {
    pub scenario: Scenario,
    /// Of the levels that items deserve.
    pub shares: Array1<f64>,
    pub human: Channel,
    pub consensus: Channel,
    pub reviewer: Channel,
    /// The reviewer under another rubric version.
    pub changed: Channel,
}

/// A rating, and a second one that serves as the other order or as the earlier repeats.
pub type Ratings = [usize; 2];

#[derive(Clone)]
pub struct Item {
    pub group: u64,
    pub deserves: usize,
    pub votes: SmallVec<[usize; 3]>,
    pub said: Ratings,
    /// By two more reviewers of the same quality.
    pub peer: Ratings,
    pub third: Ratings,
    pub changed: Ratings,
    /// Chance alone, for the facts that audits read. Copies share it.
    pub luck: u64,
}

impl Item {
    /// An item to which one person gives `label`, and every reviewer `rating`.
    pub fn plain(label: usize, rating: usize) -> Self {
        let said = [rating; 2];
        Self {
            group: 0,
            deserves: label,
            votes: [label][..].into(),
            said,
            peer: said,
            third: said,
            changed: said,
            luck: 0,
        }
    }
}

/// The most common votes, or on scores the middle ones. They share the item's weight.
pub fn consensus(scale: Scale, votes: &[usize]) -> SmallVec<[usize; 3]> {
    let mut sorted = SmallVec::<[usize; 3]>::from_slice(votes);
    sorted.sort_unstable();
    if scale == Scale::Scores {
        return sorted[(votes.len() - 1) / 2..=votes.len() / 2].into();
    }
    let camps = || sorted.chunk_by(|a, b| a == b);
    let most = camps().map(<[_]>::len).max();
    camps().filter(|camp| Some(camp.len()) == most).map(|camp| camp[0]).collect()
}

impl World {
    /// The reviewer's kappa with the human consensus is `kappa`.
    pub fn with_kappa(scenario: &Scenario, kappa: f64) -> Self {
        let world = Self::perfect(scenario);
        let loss = |amount| -world.kappa(&world.consensus, &scenario.errors.channel(&world.shares, amount));
        let reviewer = scenario.errors.channel(&world.shares, solve(-kappa, loss));
        Self { changed: reviewer.clone(), reviewer, ..world }
    }

    /// On pass/fail, the reviewer flags these shares of the failures and of the good work.
    pub fn with_rates(scenario: &Scenario, caught: f64, false_alarms: f64) -> Self {
        let reviewer = ndarray::array![[caught, 1.0 - caught], [false_alarms, 1.0 - false_alarms]];
        Self { changed: reviewer.clone(), reviewer, ..Self::perfect(scenario) }
    }

    /// The reviewer errs on `share` of the items.
    pub fn with_error(scenario: &Scenario, share: f64) -> Self {
        let world = Self::perfect(scenario);
        let reviewer = erring(scenario, &world.shares, share);
        Self { changed: reviewer.clone(), reviewer, ..world }
    }

    /// The other version rates lower, by `share` of the range or of the items.
    pub fn shifted(self, share: f64) -> Self {
        let levels = self.scenario.levels();
        let lowered = |amount: f64| {
            let mut lowering = channel::lowering(levels, amount * if self.is_scored() { 3.0 } else { 1.0 });
            if !self.is_scored() {
                lowering.slice_mut(ndarray::s![..-1, ..]).assign(&Array2::eye(levels).slice(ndarray::s![..-1, ..]));
            }
            self.reviewer.dot(&lowering)
        };
        let span = if self.is_scored() { levels as f64 - 1.0 } else { 1.0 };
        let fall = |amount| self.mean(&self.reviewer) - self.mean(&lowered(amount));
        Self { changed: lowered(solve(share * span, fall)), ..self }
    }

    fn perfect(scenario: &Scenario) -> Self {
        let (levels, humans) = (scenario.levels(), scenario.humans as u32);
        let shares = Array1::from(scenario.odds.to_vec()) / scenario.odds.iter().sum::<f64>();
        let human = if humans > 1 { erring(scenario, &shares, scenario.human_error) } else { Array2::eye(levels) };
        let mut agreed = Array2::zeros((levels, levels));
        for (deserves, ballot) in ndarray::indices((levels, levels.pow(humans))) {
            let votes: Vec<_> = (0..humans).map(|human| ballot / levels.pow(human) % levels).collect();
            let chance: f64 = votes.iter().map(|&vote| human[[deserves, vote]]).product();
            let winners = consensus(scenario.scale, &votes);
            winners.iter().for_each(|&level| agreed[[deserves, level]] += chance / winners.len() as f64);
        }
        let reviewer = Array2::eye(levels);
        Self { scenario: *scenario, shares, human, consensus: agreed, changed: reviewer.clone(), reviewer }
    }

    pub fn is_scored(&self) -> bool {
        self.scenario.scale == Scale::Scores
    }

    pub fn joint(&self, first: &Channel, second: &Channel) -> Array2<f64> {
        channel::joint(&self.shares, first, second)
    }

    /// The power of its distance that a disagreement counts as.
    pub fn kappa_power(&self) -> i32 {
        match self.scenario.kappa_weights() {
            Weights::Unweighted => 0,
            Weights::Linear => 1,
            _ => 2,
        }
    }

    pub fn kappa(&self, first: &Channel, second: &Channel) -> f64 {
        channel::kappa(&self.joint(first, second), self.kappa_power())
    }

    /// The reviewer's kappa with the human consensus.
    pub fn true_kappa(&self) -> f64 {
        self.kappa(&self.consensus, &self.reviewer)
    }

    pub fn accuracy(&self) -> f64 {
        self.joint(&self.consensus, &self.reviewer).diag().sum()
    }

    /// Of the items to which people give `level`, the share to which the reviewer gives it too.
    pub fn recall(&self, level: usize) -> f64 {
        let joint = self.joint(&self.consensus, &self.reviewer);
        joint[[level, level]] / joint.row(level).sum()
    }

    /// The mean of people's scores of the items, or the share that their consensus passes.
    pub fn by_people<'a>(&self, items: impl IntoIterator<Item = &'a Item>) -> f64 {
        let of_item = |item: &Item| {
            let levels =
                if self.is_scored() { item.votes.clone() } else { consensus(self.scenario.scale, &item.votes) };
            levels.iter().sum::<usize>() as f64 / levels.len() as f64 + f64::from(self.is_scored())
        };
        Array1::from_iter(items.into_iter().map(of_item)).mean().unwrap()
    }

    /// Among raters who are alike, Krippendorff's alpha is the kappa of any two.
    pub fn alpha(&self, raters: &Channel) -> f64 {
        channel::kappa(&self.joint(raters, raters), if self.is_scored() { 2 } else { 0 })
    }

    pub fn mean(&self, rater: &Channel) -> f64 {
        channel::mean_level(&self.shares.dot(rater))
    }

    /// Items without end, group by group.
    pub fn items(&self, rng: &mut Rng) -> impl Iterator<Item = Item> {
        let (mut rng, scenario) = (rng.fork(), self.scenario);
        (0..).flat_map(move |group| {
            let mut items: SmallVec<[Item; 1]> = [self.item(group, &mut rng)].into();
            for _ in 1..scenario.group_sizes[rng.usize(..scenario.group_sizes.len())] {
                items.push(if rng.f64() < scenario.copied { items[0].clone() } else { self.item(group, &mut rng) });
            }
            items
        })
    }

    pub fn sample(&self, items: usize, rng: &mut Rng) -> Vec<Item> {
        self.items(rng).take(items).collect()
    }

    fn item(&self, group: u64, rng: &mut Rng) -> Item {
        let (deserves, luck, levels) = (draw(&self.shares, rng), rng.u64(..), self.scenario.levels());
        let mut rate = |rater: &Channel| draw(&rater.as_slice().unwrap()[deserves * levels..][..levels], rng);
        let votes = (0..self.scenario.humans).map(|_| rate(&self.human)).collect();
        let [said, peer, third, changed] =
            [&self.reviewer, &self.reviewer, &self.reviewer, &self.changed].map(|it| [rate(it), rate(it)]);
        Item { group, deserves, votes, said, peer, third, changed, luck }
    }
}

fn erring(scenario: &Scenario, shares: &Array1<f64>, share: f64) -> Channel {
    let channel = |amount| scenario.errors.channel(shares, amount);
    channel(solve(share, |amount| 1.0 - shares.dot(&channel(amount).diag())))
}

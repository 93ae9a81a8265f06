//! The betting test behind the exact rule. docs/methods.md gives the formulas and the proof.
//!
//! The reviewer's rating of every item in a pool is known. That makes "kappa is over k" a claim about the mean of a
//! bounded score, and each labelled item settles a bet on that claim. A false claim is unlikely ever to make its backer
//! rich, however long the betting goes on.

mod draw;
mod evidence;
mod pool;

pub use draw::{odds_of, tickets};
pub use evidence::{Evidence, Observation};
pub use pool::{PoolEntry, RatedPool, Rating};

/// The shares of the wealth that are staked. The wealth of the test is the mean over these five gamblers.
const BETS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

/// A forecast of more labels than this is given as none.
const LONGEST_FORECAST: u64 = 10_000;

/// Which claim is backed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// Kappa is over the threshold.
    Over,
    /// Kappa is under it.
    Under,
}

impl Claim {
    fn sign(self) -> f64 {
        if self == Self::Over { 1.0 } else { -1.0 }
    }
}

/// The log of each gambler's wealth, or of what one label multiplies it by.
#[derive(Clone, Copy, Default)]
struct Logs([f64; BETS.len()]);

impl Logs {
    /// What a payoff, which is at least -1, does to each gambler.
    fn of_payoff(payoff: f64) -> Self {
        Self(BETS.map(|bet| (bet * payoff).ln_1p()))
    }

    /// These logs after `times` labels that each add `step`.
    fn plus(self, times: f64, step: Self) -> Self {
        Self(std::array::from_fn(|bet| self.0[bet] + times * step.0[bet]))
    }

    /// The mean of some steps, each with its weight.
    fn mean(steps: impl Iterator<Item = (f64, Self)>) -> Self {
        let add = |(total, sum): (f64, Self), (weight, step)| (total + weight, sum.plus(weight, step));
        let (total, sum) = steps.fold((0.0, Self::default()), add);
        Self::default().plus(1.0 / total, sum)
    }

    /// The log of the gamblers' mean wealth.
    fn mixed(self) -> f64 {
        let top = self.0.into_iter().fold(f64::MIN, f64::max);
        top + (self.0.iter().map(|log| (log - top).exp()).sum::<f64>() / BETS.len() as f64).ln()
    }

    /// The fewest labels that each add `step` and bring the wealth to `needed`.
    fn labels_to_reach(self, needed: f64, step: Self) -> Option<u64> {
        let is_enough = |labels: u64| self.plus(labels as f64, step).mixed() >= needed.ln();
        if is_enough(0) {
            return Some(0);
        }
        // The mixed wealth is convex in the number of labels, so once it has risen past the goal it stays there.
        is_enough(LONGEST_FORECAST).then(|| super::fewest(LONGEST_FORECAST, is_enough))
    }
}

#[cfg(test)]
mod tests;

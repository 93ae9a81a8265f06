//! The arithmetic of simulated raters. It uses nothing of quis, so the true figures are an independent check.

use fastrand::Rng;
use ndarray::{Array1, Array2, Axis};

/// `[from, to]`: the chance that a rater gives `to` to an item that is `from`.
pub type Channel = Array2<f64>;

/// How a rater errs.
#[derive(Clone, Copy, PartialEq)]
pub enum Errors {
    /// On some items it guesses, by the shares of the levels.
    Guesses,
    /// On some items it gives the top level, whatever they deserve.
    Lenient,
    /// It lands near the right level.
    Near,
}

impl Errors {
    /// `amount` runs from 0, for no errors, to 1.
    pub fn channel(self, shares: &Array1<f64>, amount: f64) -> Channel {
        let levels = shares.len();
        let odds = Array2::from_shape_fn((levels, levels), |(from, to)| {
            let kept = (1.0 - amount) * f64::from(from == to);
            match self {
                Self::Guesses => kept + amount * shares[to],
                Self::Lenient => kept + amount * f64::from(to == levels - 1),
                Self::Near => (-(from.abs_diff(to) as f64 / (amount * levels as f64)).powi(2)).exp(),
            }
        });
        &odds / &odds.sum_axis(Axis(1)).insert_axis(Axis(1))
    }
}

/// Moves ratings down by `levels` on average, as far as the scale allows.
pub fn lowering(size: usize, levels: f64) -> Channel {
    let mut channel = Array2::zeros((size, size));
    for from in 0..size {
        channel[[from, from.saturating_sub(levels as usize)]] += 1.0 - levels.fract();
        channel[[from, from.saturating_sub(levels as usize + 1)]] += levels.fract();
    }
    channel
}

/// The amount from 0 to 1 at which `rising` reaches `wanted`.
pub fn solve(wanted: f64, rising: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        *(if rising(middle) < wanted { &mut low } else { &mut high }) = middle;
    }
    assert!((rising(high) - wanted).abs() < 1e-6, "no simulated rater reaches {wanted}");
    high
}

/// The shares of each pair of levels from two raters who err independently.
pub fn joint(shares: &Array1<f64>, first: &Channel, second: &Channel) -> Array2<f64> {
    first.t().dot(&Array2::from_diag(shares)).dot(second)
}

/// Kappa of some joint shares, where a disagreement counts as its distance to the `power`.
pub fn kappa(joint: &Array2<f64>, power: i32) -> f64 {
    let (rows, columns) = (joint.sum_axis(Axis(1)), joint.sum_axis(Axis(0)));
    let (mut seen, mut by_chance) = (0.0, 0.0);
    for ((row, column), share) in joint.indexed_iter().filter(|((row, column), _)| row != column) {
        let distance = (row.abs_diff(column) as f64).powi(power);
        (seen, by_chance) = (seen + distance * share, by_chance + distance * rows[row] * columns[column]);
    }
    1.0 - seen / by_chance
}

pub fn mean_level(shares: &Array1<f64>) -> f64 {
    shares.indexed_iter().map(|(level, share)| level as f64 * share).sum()
}

pub fn draw<'a>(shares: impl IntoIterator<Item = &'a f64>, rng: &mut Rng) -> usize {
    let (mut left, mut last) = (rng.f64(), 0);
    for (level, share) in shares.into_iter().enumerate() {
        (left, last) = (left - share, level);
        if left < 0.0 {
            break;
        }
    }
    last
}

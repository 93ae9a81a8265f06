//! Bounds on a share: for one look, and for any number of looks.

use statrs::function::beta::ln_beta;

use super::{
    Estimate, TOLERANCE, bisect,
    distribution::{beta_cdf, beta_quantile},
    wilson,
};

/// With fewer than this many items of one outcome, Wilson's bound on that outcome's side covers too little.
const FEW_ITEMS: f64 = 3.5;

/// A share, with the independent trials that it is worth.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    pub value: f64,
    /// The successes and the trials behind the lower bound, and behind the upper one. They differ where items are
    /// weighted, since one unseen item then moves the share further in one direction than in the other.
    pub(super) sides: [[f64; 2]; 2],
}

impl Share {
    /// `None` without trials.
    pub fn of(successes: f64, trials: f64) -> Option<Self> {
        (trials > TOLERANCE).then(|| Self { value: successes / trials, sides: [[successes, trials]; 2] })
    }

    /// The trials behind the lower bound.
    pub fn trials(&self) -> f64 {
        self.sides[0][1]
    }

    /// The share with the bounds that `method` gives for successes and trials.
    pub fn bounded_by(&self, method: impl Fn(f64, f64) -> Estimate) -> Estimate {
        let [below, above] = self.sides.map(|[successes, trials]| method(successes, trials).interval());
        let low = below.map_or(0.0, |it| it.low.min(self.value));
        let high = above.map_or(1.0, |it| it.high.max(self.value));
        Estimate::new(self.value, low, high, below.or(above).map_or(0.95, |it| it.level))
    }
}

/// The logarithm of the wealth against "the rate is at most `bar`": the likelihood ratio against `bar`, averaged evenly
/// over the rates above it. If the rate is at most `bar`, the wealth ever reaches 1/α with a chance of at most α (Ville).
fn ln_wealth(successes: f64, trials: f64, bar: f64) -> f64 {
    let failures = (trials - successes).max(0.0);
    let above_bar = beta_cdf(1.0 - bar, failures + 1.0, successes + 1.0);
    let ln_mixture = ln_beta(successes + 1.0, failures + 1.0) + above_bar.ln() - (-bar).ln_1p();
    ln_mixture - successes * bar.ln() - failures * (-bar).ln_1p()
}

/// The share `successes / trials` with bounds that hold over any number of looks, at the levels `below` and `above`.
///
/// The lower bound is the highest bar against which the wealth has reached `1 / below`.
pub fn sequential_share(successes: f64, trials: f64, [below, above]: [f64; 2]) -> Estimate {
    if trials <= 0.0 {
        return Estimate::undefined("no items");
    }
    let lower_bound = |successes: f64, level: f64| {
        let is_standing = |bar: f64| ln_wealth(successes, trials, bar) < -level.ln();
        bisect((successes / trials).clamp(0.0, 1.0), TOLERANCE / 10.0, is_standing)[0]
    };
    let (low, high) = (lower_bound(successes, below), 1.0 - lower_bound(trials - successes, above));
    Estimate::new(successes / trials, low, high, 1.0 - below - above)
}

/// The share `successes / trials` with Clopper and Pearson's bounds, one-sided at the levels `below` and `above`.
pub fn exact_share(successes: f64, trials: f64, [below, above]: [f64; 2]) -> Estimate {
    if trials <= 0.0 {
        return Estimate::undefined("no items");
    }
    let lower_bound =
        |hits: f64, level| if hits > TOLERANCE { beta_quantile(level, hits, trials - hits + 1.0) } else { 0.0 };
    let (low, high) = (lower_bound(successes, below), 1.0 - lower_bound(trials - successes, above));
    Estimate::new(successes / trials, low, high, 1.0 - below - above).clamped(0.0, 1.0)
}

/// Wilson's 95% interval, but with the exact bound toward an end of the scale that only a few items keep it from.
pub fn rare_share(successes: f64, trials: f64) -> Estimate {
    let (usual, failures) = (wilson(successes, trials), trials - successes);
    let Some(bounds) = usual.interval().filter(|_| successes.min(failures) < FEW_ITEMS) else { return usual };
    let exact = exact_share(successes, trials, [0.025; 2]).interval().unwrap_or(bounds);
    let low = if successes < FEW_ITEMS { exact.low.min(bounds.low) } else { bounds.low };
    let high = if failures < FEW_ITEMS { exact.high.max(bounds.high) } else { bounds.high };
    Estimate::new(bounds.value, low, high, bounds.level)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    /// The integral that defines the wealth, by SciPy's `betaln` and `betainc`.
    #[test]
    fn the_wealth_matches_scipy_and_the_bound_inverts_it() {
        assert!((ln_wealth(47.0, 50.0, 0.8).exp() - 22.3225).abs() < 1e-4);
        assert!((ln_wealth(48.0, 50.0, 0.8).exp() - 89.6233).abs() < 1e-4);
        let bounds = |caught| sequential_share(caught, 50.0, [0.05, 0.025]).interval().unwrap();
        assert!(bounds(46.0).low < 0.8 && bounds(47.0).low > 0.8);
        assert!((ln_wealth(47.0, 50.0, bounds(47.0).low).exp() - 20.0).abs() < 1e-4);
        assert!((ln_wealth(3.0, 50.0, 1.0 - bounds(47.0).high).exp() - 40.0).abs() < 1e-4);
    }

    /// `proportion_confint` in statsmodels, by the methods `beta` and `wilson`.
    #[test]
    fn the_bounds_match_statsmodels() {
        let exact = exact_share(37.0, 50.0, [0.025; 2]).interval().unwrap();
        assert_close(exact.low, 0.596552321);
        assert_close(exact.high, 0.853699416);
        let rare = rare_share(27.0, 28.0).interval().unwrap();
        assert_close(rare.low, 0.822878023);
        assert_close(rare.high, 0.999096201);
        assert_eq!(rare_share(37.0, 50.0), wilson(37.0, 50.0));
    }
}

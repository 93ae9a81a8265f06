//! Bounds on a share: for one look, and for any number of looks.

use statrs::function::beta::ln_beta;

use super::{
    Estimate, Groups, TOLERANCE, bisect,
    distribution::{beta_cdf, beta_quantile, normal_quantile},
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

    /// From the successes and the trials of each item of `groups`.
    pub fn of_items(groups: &Groups, items: impl Iterator<Item = [f64; 2]> + Clone) -> Option<Self> {
        let [successes, trials] = items.clone().fold([0.0; 2], |sum, item| [sum[0] + item[0], sum[1] + item[1]]);
        let value = Self::of(successes, trials)?.value;
        let influences = items.map(|[successes, trials]| (trials, successes - value * trials));
        let design_effect = groups.design_effect(influences, value.max(1.0 - value));
        Self::of(successes / design_effect, trials / design_effect)
    }

    /// The successes and the trials behind the lower bound. Both are 0 without a share.
    pub fn counts(share: Option<Self>) -> [f64; 2] {
        share.map_or([0.0; 2], |Self { value, sides: [[_, trials], _] }| [value * trials, trials])
    }

    /// The share with the bounds that `method` gives for successes and trials.
    pub fn bounded_by(&self, method: impl Fn(f64, f64) -> Estimate) -> Estimate {
        let [below, above] = self.sides.map(|[successes, trials]| method(successes, trials).interval());
        let low = below.map_or(0.0, |it| it.low.min(self.value));
        let high = above.map_or(1.0, |it| it.high.max(self.value));
        Estimate::new(self.value, low, high, below.or(above).map_or(0.95, |it| it.level))
    }
}

/// The share `successes / trials` with Wilson's 95% interval. Undefined without trials.
///
/// ```
/// let share = quis::stats::wilson(5.0, 5.0).interval().unwrap();
/// assert!(share.value == 1.0 && share.low < 0.6);
/// ```
pub fn wilson(successes: f64, trials: f64) -> Estimate {
    if trials <= 0.0 {
        return Estimate::default();
    }
    let share = (successes / trials).clamp(0.0, 1.0);
    let pull = normal_quantile(0.975).powi(2) / trials;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let half_width = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    Estimate::new(share, (centre - half_width).min(share), (centre + half_width).max(share), 0.95).clamped(0.0, 1.0)
}

/// Bounds at the levels `below` and `above`, from a method that gives the lower bound for some successes and a level.
fn mirrored(successes: f64, trials: f64, [below, above]: [f64; 2], lower_bound: impl Fn(f64, f64) -> f64) -> Estimate {
    if trials <= 0.0 {
        return Estimate::default();
    }
    let (low, high) = (lower_bound(successes, below), 1.0 - lower_bound(trials - successes, above));
    Estimate::new(successes / trials, low, high, 1.0 - below - above).clamped(0.0, 1.0)
}

/// The logarithm of the wealth against "the rate is at most `bar`": the likelihood ratio against `bar`, averaged evenly
/// over the rates above it. If the rate is at most `bar`, the wealth ever reaches 1/α with a chance of at most α (Ville).
fn ln_wealth(successes: f64, trials: f64, bar: f64) -> f64 {
    let failures = (trials - successes).max(0.0);
    let above_bar = beta_cdf(1.0 - bar, failures + 1.0, successes + 1.0);
    let ln_mixture = ln_beta(successes + 1.0, failures + 1.0) + above_bar.ln() - (-bar).ln_1p();
    ln_mixture - successes * bar.ln() - failures * (-bar).ln_1p()
}

/// The share `successes / trials` with bounds that hold over any number of looks, one-sided at the two `levels`.
///
/// The lower bound is the highest bar against which the wealth has reached one over its level.
pub fn sequential_share(successes: f64, trials: f64, levels: [f64; 2]) -> Estimate {
    mirrored(successes, trials, levels, |hits, level| {
        bisect((hits / trials).clamp(0.0, 1.0), TOLERANCE / 10.0, |bar| ln_wealth(hits, trials, bar) < -level.ln())[0]
    })
}

/// The share `successes / trials` with Clopper and Pearson's bounds, one-sided at the two `levels`.
pub fn exact_share(successes: f64, trials: f64, levels: [f64; 2]) -> Estimate {
    let bound = |hits, level| if hits > TOLERANCE { beta_quantile(level, hits, trials - hits + 1.0) } else { 0.0 };
    mirrored(successes, trials, levels, bound)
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
        assert_close(rare_share(37.0, 50.0).interval().unwrap().low, 0.604468427);
        assert_eq!(wilson(0.0, 0.0).value(), None);
    }
}

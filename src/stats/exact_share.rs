//! Intervals for a share that hold where one outcome is rare.

use super::{Estimate, TOLERANCE, distribution::beta_quantile, wilson};

/// With fewer than this many items of one outcome, Wilson's bound on that outcome's side covers too little.
const FEW_ITEMS: f64 = 3.5;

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

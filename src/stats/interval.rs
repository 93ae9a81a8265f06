//! Intervals at 95% for shares, and for statistics with no formula of their own.

use super::{Estimate, Moments, distribution::t_critical};

const Z_95: f64 = 1.959_963_984_540_054;

/// The share `successes / trials` with Wilson's 95% interval. Undefined without trials.
///
/// ```
/// let share = quis::stats::wilson(5.0, 5.0).interval().unwrap();
/// assert!(share.value == 1.0 && share.low < 0.6);
/// ```
pub fn wilson(successes: f64, trials: f64) -> Estimate {
    if trials <= 0.0 {
        return Estimate::undefined("no items");
    }
    let (share, pull) = ((successes / trials).clamp(0.0, 1.0), Z_95 * Z_95 / trials);
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    Estimate::new(share, (centre - reach).min(share), (centre + reach).max(share), 0.95).clamped(0.0, 1.0)
}

/// `value` with a 95% interval, from its values with each item left out in turn.
pub fn jackknife(value: f64, left_out: &Moments) -> Estimate {
    let items = left_out.count();
    let Some(variance) = left_out.sample_variance() else { return Estimate::undefined("fewer than two items") };
    let reach = t_critical(0.025, items - 1.0) * (items - 1.0) * (variance / items).sqrt();
    Estimate::new(value, value - reach, value + reach, 0.95)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn wilson_matches_statsmodels() {
        let share = wilson(37.0, 50.0).interval().unwrap();
        assert_close(share.low, 0.604468427);
        assert_close(share.high, 0.841284725);
        assert_eq!(wilson(0.0, 0.0).value(), None);
    }

    /// For a mean the jackknife is known to give the t interval.
    #[test]
    fn the_jackknife_of_a_mean_is_its_t_interval() {
        let values = [2.0, 9.0, 4.0, 4.5, 7.0];
        let all: Moments = values.into_iter().collect();
        let left_out = values.iter().map(|value| (26.5 - value) / 4.0).collect();
        assert_close(jackknife(5.3, &left_out).interval().unwrap().low, all.mean_interval().interval().unwrap().low);
    }
}

//! How well stated probabilities match what happened.

use super::{
    Estimate,
    grouped::{Group, GroupedMean},
};

#[derive(Debug, Clone, Copy)]
pub struct Forecast {
    pub group: Group,
    pub chance: f64,
    /// 1 if it came true and 0 if not. A share, where the outcome was tied.
    pub outcome: f64,
}

/// The mean of stated chance minus outcome, and the one-sided p-value against its being zero or less.
pub fn overconfidence(forecasts: &[Forecast]) -> Option<(Estimate, f64)> {
    let gap = GroupedMean::of(forecasts.iter().map(|it| (it.group, it.chance - it.outcome)))?;
    let stated = forecasts.iter().map(|it| it.chance).sum::<f64>() / gap.count;
    // A short run of misses shows little variance, so take at least what honest chances would have.
    let honest = forecasts.iter().map(|it| it.chance * (1.0 - it.chance)).sum::<f64>() / gap.count.powi(2);
    let least = honest.max(gap.mean.powi(2) / (4.0 * gap.groups));
    Some((gap.interval([stated - 1.0, stated], 1.0).clamped(-1.0, 1.0), gap.exceeds_zero(least)))
}

/// The mean squared difference between chance and outcome.
pub fn brier(forecasts: &[Forecast]) -> Estimate {
    let loss = |it: &Forecast| it.outcome * (1.0 - it.chance).powi(2) + (1.0 - it.outcome) * it.chance.powi(2);
    let losses = GroupedMean::of(forecasts.iter().map(|it| (it.group, loss(it))));
    losses.map_or_else(Estimate::default, |losses| losses.interval([0.0, 1.0], 1.0).clamped(0.0, 1.0))
}

/// The expected calibration error over equal bins, each closed on the right.
///
/// Noise alone makes it positive, so the lower bound also gives up what noise adds on average.
pub fn calibration_error(forecasts: &[Forecast], bins: usize) -> Estimate {
    let bin = |it: &Forecast| ((it.chance * bins as f64 - 1e-9) as usize).min(bins - 1);
    let mut sums = vec![[0.0; 2]; bins];
    for it in forecasts {
        let ([gap, squares], own) = (&mut sums[bin(it)], it.chance - it.outcome);
        *gap += own;
        *squares += (own * own).max(it.chance * (1.0 - it.chance));
    }
    let signed = forecasts.iter().map(|it| (it.group, sums[bin(it)][0].signum() * (it.chance - it.outcome)));
    let Some(error) = GroupedMean::of(signed) else { return Estimate::default() };
    let noise: f64 =
        sums.iter().map(|[_, squares]| (squares * error.mean_group_size * std::f64::consts::FRAC_2_PI).sqrt()).sum();
    match error.interval([0.0, 1.0], 1.0) {
        Estimate::Defined(it) => Estimate::new(it.value, it.low - noise / error.count, it.high, 0.95).clamped(0.0, 1.0),
        undefined => undefined,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    /// `brier_score_loss`, and `calibration_curve` with its bins weighted by count.
    #[test]
    fn figures_match_scikit_learn() {
        let chances = [0.0, 0.1, 0.25, 0.3, 0.5, 0.5, 0.6, 0.75, 0.8, 0.9, 0.95, 1.0];
        let forecast = |(chance, outcome): (f64, u8)| Forecast { group: None, chance, outcome: outcome.into() };
        let forecasts: Vec<_> = chances.into_iter().zip([0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 0, 1]).map(forecast).collect();
        assert_close(brier(&forecasts).value(), 0.236458333);
        assert_close(calibration_error(&forecasts, 4).value(), 0.1625);
    }
}

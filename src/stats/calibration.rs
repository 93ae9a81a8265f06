//! How well stated probabilities match what happened.

use std::f64::consts::FRAC_2_PI;

use super::{Estimate, Group, Statistic};

#[derive(Debug, Clone, Copy)]
pub struct Forecast {
    pub group: Group,
    pub chance: f64,
    /// 1 if it came true and 0 if not. A share, where the outcome was tied.
    pub outcome: f64,
}

/// The mean over the forecasts of a figure that lies within 1 of zero.
fn mean(forecasts: &[Forecast], figure: impl Fn(&Forecast) -> f64) -> Option<Statistic> {
    Statistic::mean(forecasts.iter().map(|it| (it.group, figure(it))), 1.0)
}

/// The mean of stated chance minus outcome.
pub fn overconfidence(forecasts: &[Forecast]) -> Option<Statistic> {
    mean(forecasts, |it| it.chance - it.outcome)
}

/// The mean squared difference between chance and outcome.
pub fn brier(forecasts: &[Forecast]) -> Estimate {
    let loss = |it: &Forecast| it.outcome * (1.0 - it.chance).powi(2) + (1.0 - it.outcome) * it.chance.powi(2);
    mean(forecasts, loss).map(|loss| loss.bounds(0.025).clamped(0.0, 1.0)).unwrap_or_default()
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
    let error = mean(forecasts, |it| sums[bin(it)][0].signum() * (it.chance - it.outcome));
    let Some((error, it)) = error.and_then(|it| Some(it).zip(it.bounds(0.025).interval())) else {
        return Estimate::default();
    };
    let of_bin = |[_, squares]: &[f64; 2]| (squares * FRAC_2_PI / (forecasts.len() as f64 * error.items)).sqrt();
    Estimate::new(it.value, it.low - sums.iter().map(of_bin).sum::<f64>(), it.high, 0.95).clamped(0.0, 1.0)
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

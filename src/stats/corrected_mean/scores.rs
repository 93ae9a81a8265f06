//! People's mean score, with a t interval that allows for skew and for ratings not yet seen.

use super::{Labelled, Response, SliceSample, TOO_FEW};
use crate::stats::{
    Estimate,
    distribution::{normal_quantile, t_critical},
};

/// The variance of the other slices counts as at most this many labels of a slice's own.
const BORROWED_LABELS: f64 = 20.0;

/// A slice whose variance is over this many times that of the others is unlike them, and borrows nothing.
const UNLIKE_RATIO: f64 = 2.0;

/// A 95% bound is at least as far out as this many labels at that end of the scale would move the mean.
const UNSEEN_LABELS: f64 = 2.3;

/// What people would be expected to give an item, less the reviewer's luck on it.
fn rectified(slice: &SliceSample, slope: f64, item: &Labelled) -> f64 {
    item.human + slope * (slice.judged.mean().unwrap_or(item.reviewer) - item.reviewer)
}

/// Each labelled item's weighted departure from the slice's mean.
pub fn residuals(slice: &SliceSample, slope: f64) -> impl Iterator<Item = f64> + Clone {
    let value = slice.mean(|it| rectified(slice, slope, it));
    slice.labelled.iter().map(move |it| it.weight * (rectified(slice, slope, it) - value))
}

/// The squared residuals of all the slices.
pub struct PooledResiduals {
    squares: f64,
    degrees_of_freedom: f64,
    /// The degrees of freedom that a slice spends on its mean and on its part of the slope.
    spent: f64,
}

impl PooledResiduals {
    pub fn of(slices: &[&SliceSample], slope: f64) -> Self {
        let spent = 1.0 + 1.0 / slices.len().max(1) as f64;
        let squares = slices.iter().flat_map(|slice| residuals(slice, slope)).map(|it| it * it).sum();
        Self { squares, degrees_of_freedom: slices.iter().map(|slice| slice.count() - spent).sum(), spent }
    }

    /// The slice's mean, when `unlabelled` is the share of its items that is unknown.
    pub fn mean(&self, slice: &SliceSample, slope: f64, ends: [f64; 2], unlabelled: f64, tail: f64) -> Estimate {
        let (count, residuals) = (slice.count(), residuals(slice, slope));
        let independent = count / slice.groups().effect_on_mean(residuals.clone(), 0.0);
        if independent < 2.0 {
            return Estimate::undefined(TOO_FEW);
        }
        let [squares, cubes] = [2, 3].map(|power| residuals.clone().map(|residual| residual.powi(power)).sum::<f64>());
        let own_degrees = (count - self.spent).max(1.0);
        let others_degrees = self.degrees_of_freedom - own_degrees;
        let others_variance = (self.squares - squares).max(0.0) / others_degrees.max(1.0);
        let is_alike = others_degrees >= 1.0 && squares / own_degrees <= UNLIKE_RATIO * others_variance;
        let borrowed = if is_alike { others_degrees.min(BORROWED_LABELS) } else { 0.0 };
        let variance = (squares + borrowed * others_variance) / (own_degrees + borrowed);
        let error = (variance * unlabelled / independent).sqrt();
        let critical = t_critical(tail, ((own_degrees + borrowed) * independent / count).max(1.0));

        // Skew moves the quantiles of t by this much, to first order (Johnson, 1978). The slight skew that chance gives
        // is left out.
        let skewness = if squares > 1e-12 { cubes / count / (squares / count).powf(1.5) } else { 0.0 };
        let shift = skewness * (2.0 * normal_quantile(tail).powi(2) + 1.0) / 6.0 * (unlabelled / independent).sqrt();
        let unseen = UNSEEN_LABELS * tail.ln() / 0.025f64.ln();
        let value = slice.mean(|it| rectified(slice, slope, it));
        let half_width = |side: f64, end: f64| {
            let for_skew = 1.5 * (side * shift - 0.3).max(0.0);
            let for_unseen = unseen * unlabelled / independent * side * (end - value);
            ((critical + for_skew) * error).max(for_unseen)
        };
        Estimate::new(value, value - half_width(-1.0, ends[0]), value + half_width(1.0, ends[1]), 1.0 - 2.0 * tail)
    }
}

/// The mean at which the reviewer's response to people's score would give its mean rating in the slice.
pub fn from_response(slice: &SliceSample, response: &Response, tail: f64) -> Estimate {
    let value = (slice.judged.mean().unwrap_or(0.0) - response.intercept) / response.slope;
    let Some(residual) = response.residual_of(slice) else { return Estimate::undefined(TOO_FEW) };
    let of_slope = response.slope_variance * (value - slice.mean(|it| it.human)).powi(2);
    let of_judged = response.residual_variance * slice.count() / residual.items / slice.judged.count;
    let error = (residual.variance + of_slope + of_judged).sqrt() / response.slope;
    let half_width = t_critical(tail, residual.degrees_of_freedom()) * error;
    Estimate::new(value, value - half_width, value + half_width, 1.0 - 2.0 * tail)
}

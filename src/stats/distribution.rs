//! Tails and quantiles, kept accurate at the sizes where `statrs` stops iterating too soon.

use std::f64::consts::SQRT_2;

use statrs::function::{
    beta::{beta_reg, ln_beta},
    erf::{erfc, erfc_inv},
};

/// Above this value of a Beta shape parameter, `statrs`'s `beta_reg` hits its iteration limit before it converges, so
/// an approximation is used.
const LARGE_SHAPE: f64 = 4000.0;

/// The chance that a standard normal value is above `z`.
pub fn normal_tail(z: f64) -> f64 {
    erfc(z / SQRT_2) / 2.0
}

pub fn normal_quantile(p: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * p)
}

/// The chance that Student's t is above `t`.
pub fn t_tail(t: f64, degrees_of_freedom: f64) -> f64 {
    let beyond = beta_reg(degrees_of_freedom / 2.0, 0.5, degrees_of_freedom / (degrees_of_freedom + t * t)) / 2.0;
    if t > 0.0 { beyond } else { 1.0 - beyond }
}

/// The value that Student's t is above with chance `tail`, which is under a half.
pub fn t_critical(tail: f64, degrees_of_freedom: f64) -> f64 {
    // t² / (degrees_of_freedom + t²) follows Beta(1/2, degrees_of_freedom/2).
    let x = beta_quantile(1.0 - 2.0 * tail, 0.5, degrees_of_freedom / 2.0);
    (degrees_of_freedom * x / (1.0 - x)).sqrt()
}

/// The chance that a Beta value is at most `x`.
pub fn beta_cdf(x: f64, a: f64, b: f64) -> f64 {
    if a.min(b) <= LARGE_SHAPE {
        return beta_reg(a, b, x);
    }
    let mean = a / (a + b);
    normal_tail((mean - x) / (mean * (1.0 - mean) / (a + b + 1.0)).sqrt())
}

/// The shapes of the Beta distribution that has this mean and variance, if one has.
pub fn beta_shapes(mean: f64, variance: f64) -> Option<[f64; 2]> {
    let size = mean * (1.0 - mean) / variance - 1.0;
    (variance > 1e-18 && size > 0.0).then_some([mean * size, (1.0 - mean) * size])
}

pub fn beta_quantile(p: f64, a: f64, b: f64) -> f64 {
    let guess = cornish_fisher(p, a, b);
    if a.min(b) > LARGE_SHAPE {
        return guess;
    }
    // Newton's method, falling back on halving whenever a step would leave the bracket.
    let (mut low, mut high, ln_scale) = (0.0, 1.0, ln_beta(a, b));
    let mut x = if guess > 0.0 && guess < 1.0 { guess } else { a / (a + b) };
    for _ in 0..100 {
        let excess = beta_reg(a, b, x) - p;
        *(if excess > 0.0 { &mut high } else { &mut low }) = x;
        let density = ((a - 1.0) * x.ln() + (b - 1.0) * (-x).ln_1p() - ln_scale).exp();
        let next = x - excess / density;
        if (next - x).abs() < 1e-11 * x.min(1.0 - x) || high - low < 1e-16 {
            break;
        }
        x = if next > low && next < high { next } else { low.midpoint(high) };
    }
    x
}

/// The normal quantile, corrected for the Beta distribution's skew and kurtosis.
fn cornish_fisher(p: f64, a: f64, b: f64) -> f64 {
    let (z, sum) = (normal_quantile(p), a + b);
    let deviation = (a * b / (sum * sum * (sum + 1.0))).sqrt();
    let skew = 2.0 * (b - a) * (sum + 1.0).sqrt() / ((sum + 2.0) * (a * b).sqrt());
    let kurtosis = 6.0 * ((a - b).powi(2) * (sum + 1.0) - a * b * (sum + 2.0)) / (a * b * (sum + 2.0) * (sum + 3.0));
    let cube = z.powi(3);
    let corrected = z + (z * z - 1.0) * skew / 6.0 + (cube - 3.0 * z) * kurtosis / 24.0
        - (2.0 * cube - 5.0 * z) * skew * skew / 36.0;
    a / sum + deviation * corrected
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn beta_quantiles_match_scipy_betaincinv_from_tiny_shapes_to_millions() {
        for (p, a, b, expected) in [
            (0.05, 0.3, 0.2, 0.000765869),
            (4e-05, 3.0, 1.2, 0.030560294),
            (0.9999, 40.0, 0.6, 0.999999996),
            (0.001, 3900.0, 3000.0, 0.546727129),
            (0.0005, 4100.0, 90000.0, 0.041412706),
            (0.95, 3000000.0, 1000000.0, 0.75035605),
            (0.001, 2000000.0, 3.5, 0.99999392),
            (0.999, 1000000.0, 3500.0, 0.996691256),
        ] {
            assert_close(beta_quantile(p, a, b), expected);
        }
    }

    #[test]
    fn tails_match_scipy_stats() {
        assert_close(t_critical(0.025, 1.0), 12.706204736);
        assert_close(t_critical(0.025, 29.0), 2.045229642);
        assert_close(t_critical(0.025, 2e6), 1.959965171);
        assert_close(t_tail(-1.3, 7.0), 0.882616082);
    }
}

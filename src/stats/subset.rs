//! Whether some of the items have more than their share of the mistakes.

use statrs::function::beta::beta_reg;

use super::{distribution::normal_tail, grouped::GroupedMean};

/// The one-sided p-value against `part` being drawn from `whole` at random. Values are losses from 0 to 1.
///
/// Mistakes are rare, so the normal tail is too thin. This is the binomial tail, on as many trials as give the right
/// variance: the larger of those that the whole and the part suggest.
pub fn is_worse(part: &GroupedMean, whole: &GroupedMean) -> f64 {
    let (rate, rest) = (whole.mean, 1.0 - part.count / whole.count);
    if part.mean <= rate || rest <= 0.0 {
        return 1.0;
    }
    let of_whole =
        whole.variance() * whole.count / part.count * (part.mean_group_size / whole.mean_group_size).max(1.0);
    let dispersion = |variance: f64, mean: f64| variance / (mean * (1.0 - mean)).max(1e-12);
    let trials = 1.0 / (dispersion(of_whole, rate).max(dispersion(part.variance(), part.mean)) * rest);
    let misses = trials * part.mean;
    if misses.min(trials - misses) > 1000.0 || trials > 1e6 {
        normal_tail((part.mean - rate) * (trials / (rate * (1.0 - rate))).sqrt())
    } else {
        beta_reg(misses, (trials - misses).max(0.0) + 1.0, rate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// SciPy's `hypergeom.sf(5, 1000, 50, 20)` is 0.000262.
    #[test]
    fn it_is_near_fishers_exact_test_and_no_bolder() {
        let losses = |misses, items| GroupedMean::of((0..items).map(|item| (None, f64::from(item < misses)))).unwrap();
        let p = is_worse(&losses(6, 20), &losses(50, 1000));
        assert!((0.00026..0.0006).contains(&p), "{p}");
        assert_eq!(is_worse(&losses(1, 20), &losses(50, 1000)), 1.0);
    }
}

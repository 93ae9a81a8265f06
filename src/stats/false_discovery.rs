//! P-values adjusted for making many tests.

use itertools::Itertools;

/// Benjamini and Hochberg's adjustment, in the order given.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let rising = (0..p_values.len()).sorted_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut ceiling) = (vec![1.0; p_values.len()], 1.0f64);
    for (rank, index) in rising.enumerate().rev() {
        ceiling = ceiling.min(p_values[index] * p_values.len() as f64 / (rank + 1) as f64);
        adjusted[index] = ceiling;
    }
    adjusted
}

/// Benjamini and Yekutieli's, for tests that may depend on one another in any way.
pub fn benjamini_yekutieli(p_values: &[f64]) -> Vec<f64> {
    let harmonic: f64 = (1..=p_values.len()).map(|rank| 1.0 / rank as f64).sum();
    benjamini_hochberg(p_values).into_iter().map(|p| (p * harmonic).min(1.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn both_adjustments_match_statsmodels() {
        let adjusted = benjamini_hochberg(&[0.03, 0.002, 0.6, 0.031, 0.2]);
        adjusted.into_iter().zip([0.051666667, 0.01, 0.6, 0.051666667, 0.25]).for_each(|(a, b)| assert_close(a, b));
        let adjusted = benjamini_yekutieli(&[0.041, 0.001, 0.5, 0.008, 0.039, 0.039, 0.06, 0.205, 1.0, 0.012]);
        let expected = [0.200146164, 0.029289683, 1.0, 0.11715873, 0.200146164, 0.200146164, 0.251054422, 0.750548115];
        adjusted.into_iter().zip(expected).for_each(|(actual, expected)| assert_close(actual, expected));
    }
}

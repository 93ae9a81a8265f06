//! The Alternative Annotator Test (Calderon, Reichart and Dror, 2025): could the reviewer take a person's place?

use super::{distribution::t_tail, grouped::GroupedMean, significance::benjamini_hochberg};

/// The fewest items on which a person is tested.
pub const FEWEST_ITEMS: f64 = 30.0;

/// 1 if the person is nearer to the others than the reviewer is, -1 if the reviewer is nearer, and 0 on a tie.
pub fn advantage(person_misses_by: f64, reviewer_misses_by: f64) -> f64 {
    let lead = reviewer_misses_by - person_misses_by;
    if lead.abs() < 1e-9 { 0.0 } else { lead.signum() }
}

/// How many people the reviewer can replace: those whose mean advantage is clearly under `epsilon`.
pub fn wins(advantages: &[GroupedMean], epsilon: f64) -> usize {
    let p_value = |it: &GroupedMean| match it.variance() {
        _ if it.mean >= epsilon || it.groups < 2.0 => 1.0,
        // Markov's bound on the chance of so many items in a row, where the t-test would divide by zero.
        ..1e-18 => ((1.0 - epsilon) / (1.0 - it.mean)).powf(it.groups),
        variance => t_tail((epsilon - it.mean) / variance.sqrt(), it.degrees_of_freedom()),
    };
    benjamini_yekutieli(&advantages.iter().map(p_value).collect::<Vec<_>>()).into_iter().filter(|&p| p <= 0.05).count()
}

/// P-values adjusted for tests that may depend on one another in any way.
fn benjamini_yekutieli(p_values: &[f64]) -> Vec<f64> {
    let harmonic: f64 = (1..=p_values.len()).map(|rank| 1.0 / rank as f64).sum();
    benjamini_hochberg(p_values).into_iter().map(|p| (p * harmonic).min(1.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn the_adjustment_matches_statsmodels() {
        let adjusted = benjamini_yekutieli(&[0.041, 0.001, 0.5, 0.008, 0.039, 0.039, 0.06, 0.205, 1.0, 0.012]);
        let expected = [0.200146164, 0.029289683, 1.0, 0.11715873, 0.200146164, 0.200146164, 0.251054422, 0.750548115];
        adjusted.into_iter().zip(expected).for_each(|(actual, expected)| assert_close(actual, expected));
    }

    #[test]
    fn a_long_tie_is_a_win_and_a_short_one_or_a_loss_is_not() {
        let constant = |value, items| GroupedMean::of(vec![(None, value); items]).unwrap();
        assert_eq!([(0.0, 30), (0.0, 10), (1.0, 30)].map(|(it, items)| wins(&[constant(it, items)], 0.15)), [1, 0, 0]);
    }
}

//! Two-sided tests of "nothing changed" on paired ratings, and adjustments for making many.

use ndarray::Array2;

use super::{
    Moments, TOLERANCE, Table,
    distribution::{chi_squared_tail, fair_coin_cdf, normal_tail, t_tail},
};

/// The exact McNemar test, from the items that moved each way. Half-items are rounded toward no change.
pub fn mcnemar(up: f64, down: f64) -> f64 {
    let (fewer, more) = ((up.min(down) - TOLERANCE).ceil(), (up.max(down) + TOLERANCE).floor());
    (2.0 * fair_coin_cdf(fewer, fewer + more)).min(1.0)
}

/// The Stuart-Maxwell test that a table's two margins are the same.
pub fn stuart_maxwell(table: &Table) -> f64 {
    let moves = &table.counts() + &table.counts().t();
    let mut covariance = Array2::from_diag(&moves.sum_axis(ndarray::Axis(0))) - moves;
    let mut change = table.row_totals() - table.column_totals();
    // Elimination that skips empty pivots gives what the pseudo-inverse would, and counts the rank.
    let (mut statistic, mut rank, negligible) = (0.0, 0.0, 1e-11 * table.total());
    for pivot in 0..table.levels() {
        let (variance, row) = (covariance[[pivot, pivot]], covariance.row(pivot).to_owned());
        if variance <= negligible {
            continue;
        }
        statistic += change[pivot].powi(2) / variance;
        rank += 1.0;
        for later in (pivot + 1..table.levels()).filter(|&later| row[later] != 0.0) {
            let share = row[later] / variance;
            covariance.row_mut(later).scaled_add(-share, &row);
            change[later] -= share * change[pivot];
        }
    }
    if rank > 0.0 { chi_squared_tail(statistic, rank) } else { 1.0 }
}

/// The Wilcoxon signed-rank test, with Pratt's zeros and mid-ranks, by the normal approximation.
///
/// `design_effect` multiplies the variance: it is 1 for independent items.
pub fn wilcoxon(mut differences: Vec<f64>, design_effect: f64) -> f64 {
    differences.sort_unstable_by(|a, b| a.abs().total_cmp(&b.abs()));
    let (mut below, mut signed, mut variance) = (0.0, 0.0, 0.0);
    for tied in differences.chunk_by(|a, b| b.abs() - a.abs() < 1e-9) {
        let count = tied.len() as f64;
        let rank = below + (count + 1.0) / 2.0;
        below += count;
        if tied[0].abs() >= 1e-9 {
            signed += rank * tied.iter().map(|difference| difference.signum()).sum::<f64>();
            variance += count * rank * rank;
        }
    }
    if variance > 0.0 { 2.0 * normal_tail(signed.abs() / (design_effect * variance).sqrt()) } else { 1.0 }
}

/// The t-test that the mean is zero. Values that never vary are judged by their signs.
pub fn t_test_p_value(values: &Moments) -> f64 {
    match (values.mean(), values.sample_variance()) {
        (Some(mean), Some(variance)) if variance > 1e-18 => {
            2.0 * t_tail(mean.abs() / (variance / values.count()).sqrt(), values.count() - 1.0)
        }
        (Some(mean), _) if mean.abs() > 1e-9 => mcnemar(values.count(), 0.0),
        _ => 1.0,
    }
}

/// P-values adjusted by Benjamini and Hochberg's method, in the order given.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut ceiling) = (vec![1.0; p_values.len()], 1.0f64);
    for (rank, &index) in order.iter().enumerate().rev() {
        ceiling = ceiling.min(p_values[index] * p_values.len() as f64 / (rank + 1) as f64);
        adjusted[index] = ceiling;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn tests_match_statsmodels_and_scipy() {
        assert_close(mcnemar(4.0, 13.0), 0.049041748);
        assert_close(stuart_maxwell(&Table::of([[20, 9, 1], [3, 14, 7], [2, 1, 11]])), 0.201379498);
        let differences = vec![2.0, 0.0, 1.0, 1.0, -1.0, 0.0, 3.0, 0.5, 1.0, -2.0, 2.0, 2.0, 1.0, 0.0];
        assert_close(t_test_p_value(&differences.iter().copied().collect()), 0.0519874);
        assert_close(wilcoxon(differences, 1.0), 0.048326935);
    }

    /// Each block of two labels gives McNemar's uncorrected statistic, and SciPy the tail of their sum.
    #[test]
    fn labels_that_never_mix_cost_a_degree_of_freedom() {
        assert_close(stuart_maxwell(&Table::of([[5, 7, 0, 0], [1, 5, 0, 0], [0, 0, 5, 2], [0, 0, 3, 5]])), 0.095369162);
    }

    #[test]
    fn no_change_is_never_significant() {
        assert_eq!(
            [mcnemar(0.0, 0.0), wilcoxon(vec![0.0; 9], 1.0), stuart_maxwell(&Table::of([[4, 0], [0, 4]]))],
            [1.0; 3]
        );
    }

    #[test]
    fn adjustment_matches_statsmodels() {
        for (actual, expected) in benjamini_hochberg(&[0.03, 0.002, 0.6, 0.031, 0.2]).into_iter().zip([
            0.051666667,
            0.01,
            0.6,
            0.051666667,
            0.25,
        ]) {
            assert_close(actual, expected);
        }
    }
}

//! Did a series change, and when? A period is a position in time, and a split is the first period after a change.

use std::f64::consts::PI;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayView3, Axis, s};
use statrs::function::gamma::ln_gamma;

/// The evidence that there was a change, and where it most likely was.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Evidence {
    /// The logarithm of the e-value.
    pub ln_e: f64,
    pub split: usize,
}

/// Sums the evidence for each split, from the first, with weights 1/(s(s+1)). The largest term dates the change.
fn mixture(ln_ratios: impl Iterator<Item = f64>) -> Option<Evidence> {
    let terms: Vec<_> = ln_ratios.zip(1..).map(|(ratio, s)| (ratio - (s as f64 * (s as f64 + 1.0)).ln(), s)).collect();
    let &(largest, split) = terms.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Evidence { ln_e: largest + terms.iter().map(|(term, _)| (term - largest).exp()).sum::<f64>().ln(), split })
}

/// The chance of a sequence with these counts, under Jeffreys' prior.
fn ln_marginal(counts: ArrayView1<f64>) -> f64 {
    let half = counts.len() as f64 / 2.0;
    let categories: f64 = counts.iter().map(|count| ln_gamma(count + 0.5) - PI.ln() / 2.0).sum();
    ln_gamma(half) - ln_gamma(counts.sum() + half) + categories
}

/// The change-point e-process on independent items, counted by period and category. `None` with under two periods.
///
/// Periods without items are passed over.
pub fn in_counts(counts: ArrayView2<f64>) -> Option<Evidence> {
    let periods: Vec<_> = (0..counts.nrows()).filter(|&period| counts.row(period).sum() > 0.0).collect();
    let total = counts.sum_axis(Axis(0));
    let unchanged: f64 =
        total.iter().filter(|&&count| count > 0.0).map(|count| count * (count / total.sum()).ln()).sum();
    let mut before = Array1::zeros(total.len());
    let evidence = mixture(periods.split_last()?.1.iter().map(|&period| {
        before += &counts.row(period);
        ln_marginal(before.view()) + ln_marginal((&total - &before).view()) - unchanged
    }))?;
    Some(Evidence { split: periods[evidence.split], ..evidence })
}

/// The largest Cochran-Mantel-Haenszel z of any category across `split`, in counts by period, stratum and category.
///
/// A change in the mix of strata alone does not move it.
pub fn within_strata(counts: ArrayView3<f64>, split: usize) -> f64 {
    let (all, after): (Array2<f64>, Array2<f64>) =
        (counts.sum_axis(Axis(0)), counts.slice(s![split.., .., ..]).sum_axis(Axis(0)));
    let z = |category: usize| {
        let (mut excess, mut variance) = (0.0, 0.0);
        for (all, after) in all.rows().into_iter().zip(after.rows()).filter(|(all, _)| all.sum() > 1.0) {
            let (items, later, share) = (all.sum(), after.sum(), all[category] / all.sum());
            excess += after[category] - later * share;
            variance += later * (items - later) * share * (1.0 - share) / (items - 1.0);
        }
        if variance > 1e-9 { excess.abs() / variance.sqrt() } else { 0.0 }
    };
    (0..all.ncols()).map(z).fold(0.0, f64::max)
}

/// The evidence from items that were measured again, each compared with itself alone.
///
/// Each item gives its values by rising period. At each split, the values after it are summed, centred and scaled as
/// if each item's came in a random order, and the z that results is mixed over normal alternatives.
pub fn in_repeats<'a>(periods: usize, items: impl Iterator<Item = &'a [(usize, f64)]>) -> Option<Evidence> {
    // Differences from one split to the next, so that the cost is that of the values.
    let mut steps = vec![[0.0; 3]; periods + 1];
    for values in items {
        let count = values.len() as f64;
        let mean = values.iter().map(|(_, value)| value).sum::<f64>() / count;
        let squares: f64 = values.iter().map(|(_, value)| (value - mean).powi(2)).sum();
        let mut excess = 0.0;
        for (pair, before) in values.windows(2).zip(1..).filter(|_| squares > 1e-12) {
            excess -= pair[0].1 - mean;
            let information = f64::from(before) * (count - f64::from(before)) / count;
            for (at, term) in [excess, information * squares / (count - 1.0), information].into_iter().enumerate() {
                steps[pair[0].0 + 1][at] += term;
                steps[pair[1].0 + 1][at] -= term;
            }
        }
    }
    let mut sums = [0.0; 3];
    mixture(steps.get(1..periods)?.iter().map(|step| {
        sums = std::array::from_fn(|at| sums[at] + step[at]);
        let [excess, variance, information] = sums;
        let z_squared = if variance > 1e-9 { excess * excess / variance } else { 0.0 };
        (z_squared * information / (1.0 + information) - information.ln_1p()) / 2.0
    }))
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::stats::assert_close;

    /// The formula, written out with `scipy.special.gammaln` and `logsumexp`.
    #[test]
    fn the_e_process_matches_scipy_and_passes_over_empty_periods() {
        let counts = array![[18.0, 2.0], [0.0, 0.0], [17.0, 3.0], [19.0, 1.0], [9.0, 11.0], [8.5, 11.5]];
        let evidence = in_counts(counts.view()).unwrap();
        assert_close(evidence.ln_e, 6.001258096);
        assert_eq!(evidence.split, 4);
        assert_eq!(in_counts(array![[3.0, 4.0], [0.0, 0.0]].view()), None);
    }

    /// The square root of statsmodels' `StratifiedTable.test_null_odds(correction=False)`.
    #[test]
    fn the_stratified_z_matches_statsmodels_and_ignores_the_mix() {
        let changed = array![[[40.0, 5.0], [12.0, 8.0]], [[20.0, 15.0], [10.0, 30.0]]];
        assert_close(within_strata(changed.view(), 1), 4.159852038);
        let remixed = array![[[90.0, 10.0], [5.0, 5.0]], [[9.0, 1.0], [50.0, 50.0]]];
        assert_close(within_strata(remixed.view(), 1), 0.0);
    }

    /// With two values an item, z² is McNemar's (9 − 1)² / 10, and the information is 10 / 2.
    #[test]
    fn two_looks_at_each_item_give_mcnemars_statistic() {
        let items =
            [vec![[(0, 1.0), (1, 0.0)]; 9], vec![[(0, 0.0), (1, 1.0)]], vec![[(0, 1.0), (1, 1.0)]; 30]].concat();
        let evidence = in_repeats(2, items.iter().map(|item| &item[..])).unwrap();
        assert_close(evidence.ln_e, (6.4 * 5.0 / 6.0 - 6f64.ln()) / 2.0 - 2f64.ln());
    }
}

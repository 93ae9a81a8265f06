//! Did a series change, and when? A period is a position in time, and a split is the first period after a change.

use std::f64::consts::PI;

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayView3, Axis, s};
use statrs::function::{beta::ln_beta, gamma::ln_gamma};

/// The evidence that there was a change, and where it most likely was.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Evidence {
    /// The logarithm of the e-value.
    pub ln_e: f64,
    pub split: usize,
}

/// Sums the evidence for each split, from the first, with weights 1/(s(s+1)). The largest term dates the change.
fn mixture(ln_ratios: impl Iterator<Item = f64>) -> Option<Evidence> {
    sum(ln_ratios.zip(1..).map(|(ratio, s)| (ratio - (s as f64 * (s as f64 + 1.0)).ln(), s)).collect())
}

/// Sums terms, each the logarithm of the weighted evidence for one split.
fn sum(terms: Vec<(f64, usize)>) -> Option<Evidence> {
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

/// How many times something happened in one period, and in how many trials.
pub type Count = [f64; 2];

/// The totals of the first 0, 1, 2… periods.
fn running_totals(counts: &[Count]) -> Vec<Count> {
    let mut totals = vec![[0.0; 2]];
    for [times, trials] in counts {
        let [times_before, trials_before] = totals[totals.len() - 1];
        totals.push([times_before + times, trials_before + trials]);
    }
    totals
}

fn between(earlier: Count, later: Count) -> Count {
    [(later[0] - earlier[0]).max(0.0), (later[1] - earlier[1]).max(0.0)]
}

/// How many standard errors the first share is above the second. `None` if either has no trials, or nothing varies.
pub(super) fn two_sample_z([times, trials]: Count, [other_times, other_trials]: Count) -> Option<f64> {
    let pooled = (times + other_times) / (trials + other_trials);
    let variance = pooled * (1.0 - pooled) * (1.0 / trials + 1.0 / other_trials);
    (variance > 1e-18 && variance.is_finite()).then(|| (times / trials - other_times / other_trials) / variance.sqrt())
}

/// The Shiryaev-Roberts statistic for a change in a rate of errors: the sum over splits of a Bayes factor.
///
/// A steady rate has Jeffreys' prior, and the rate after a change Beta(1, 2). `weight` is given a split and whether the
/// rate rose across it. It does not shrink with the split, so a long good record does not dull the test.
pub fn in_error_rate(errors: &[Count], weight: impl Fn(usize, bool) -> f64) -> Option<Evidence> {
    let prior = |a: f64, b: f64| {
        let scale = ln_beta(a, b);
        move |[times, trials]: Count| ln_beta(times + a, (trials - times).max(0.0) + b) - scale
    };
    let (steady, changed, totals) = (prior(0.5, 0.5), prior(1.0, 2.0), running_totals(errors));
    let all = totals[errors.len()];
    let unchanged = steady(all);
    let term = |split: usize| {
        let (before, after) = (totals[split], between(totals[split], all));
        let weight = weight(split, after[0] * before[1] > before[0] * after[1]);
        let ln_term = || weight.ln() + steady(before) + changed(after) - unchanged;
        (before[1] > 0.0 && after[1] > 0.0 && weight > 0.0).then(|| (ln_term(), split))
    };
    sum((1..errors.len()).filter_map(term).collect())
}

/// How many times more a rate varies from period to period than independent trials would make it, and at least 1.
///
/// It is the mean chi-squared of neighbouring periods, less the largest, so that a change itself adds nothing. Four
/// imagined pairs at 1 steady it while there are few periods.
pub fn dispersion(counts: impl Iterator<Item = Count>) -> f64 {
    const IMAGINED: f64 = 4.0;
    let counts: Vec<_> = counts.filter(|[_, trials]| *trials > 0.0).collect();
    let chi_squared =
        |pair: &[Count]| Some(two_sample_z(pair[0], pair[1])?.powi(2) * (1.0 - 1.0 / (pair[0][1] + pair[1][1])));
    let mut terms = counts.windows(2).filter_map(chi_squared).sorted_by(f64::total_cmp).collect_vec();
    terms.pop();
    ((terms.iter().sum::<f64>() + IMAGINED) / (terms.len() as f64 + IMAGINED)).max(1.0)
}

/// For each period, the chance that a share dropped at its start, judged on the week on each side of it.
///
/// Within any week the chances add up to about 1 at most, so a share that jumps about from day to day points nowhere.
pub fn drops(counts: &[Count]) -> Vec<f64> {
    const WEEK: usize = 7;
    // A drop of three standard errors is as likely as not, and one of thirty is as sure as any.
    const EVEN_Z: f64 = 3.0;
    const SURE_Z: f64 = 30.0;
    let totals = running_totals(counts);
    let around = |split: usize| split.saturating_sub(WEEK)..counts.len().min(split + WEEK);
    let ratio = |z: f64| (z * z / 2.0).exp();
    let of_split = |split: usize| {
        let z = two_sample_z(
            between(totals[around(split).start], totals[split]),
            between(totals[split], totals[around(split).end]),
        );
        ratio(z.unwrap_or(0.0).clamp(0.0, SURE_Z))
    };
    let ratios: Vec<_> = (0..counts.len()).map(of_split).collect();
    (0..counts.len()).map(|split| ratios[split] / (ratio(EVEN_Z) + ratios[around(split)].iter().sum::<f64>())).collect()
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
    // The weight of each split in a long series. It is tuned by simulation.
    const LEAST_WEIGHT: f64 = 0.015;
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
    // A log that rotates has a new first period every night, so no split may weigh more for being early.
    let ln_weight = -((periods * periods.saturating_sub(1)) as f64).min(1.0 / LEAST_WEIGHT).ln();
    let mut sums = [0.0; 3];
    let term = |(step, split): (&[f64; 3], usize)| {
        sums = std::array::from_fn(|at| sums[at] + step[at]);
        let [excess, variance, information] = sums;
        let z_squared = if variance > 1e-9 { excess * excess / variance } else { 0.0 };
        (ln_weight + (z_squared * information / (1.0 + information) - information.ln_1p()) / 2.0, split)
    };
    sum(steps.get(1..periods)?.iter().zip(1..).map(term).collect())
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

    /// Each Bayes factor was integrated with `scipy.integrate.quad` over `scipy.stats.beta.pdf`.
    #[test]
    fn the_shiryaev_roberts_statistic_matches_scipy() {
        let errors = [[1.0, 20.0], [0.0, 10.0], [5.0, 10.0], [4.0, 8.0]];
        let evidence = in_error_rate(&errors, |_, _| 0.5).unwrap();
        assert_close(evidence.ln_e, 5.963887402);
        assert_eq!(evidence.split, 2);
        assert_eq!(in_error_rate(&errors, |_, rose| f64::from(!rose)), None);
    }

    #[test]
    fn one_drop_takes_all_the_weight_and_a_rise_takes_none() {
        let step = |before: f64, after: f64| drops(&[[[before, 300.0]; 9], [[after, 300.0]; 9]].concat());
        assert!(step(100.0, 60.0)[9] > 0.99);
        assert!(step(60.0, 100.0).iter().all(|&chance| chance < 0.02));
    }

    /// Pearson's statistic for 2 of 10 against 8 of 10 is 7.2, which times 19/20 has a mean of exactly 1 under chance.
    #[test]
    fn days_that_differ_are_dispersed_and_one_change_is_not() {
        let [easy, hard] = [[2.0, 10.0], [8.0, 10.0]];
        assert_close(dispersion([easy, hard, easy, hard].into_iter()), (2.0 * 7.2 * 0.95 + 4.0) / 6.0);
        assert_close(dispersion([easy, easy, hard, hard].into_iter()), 1.0);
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

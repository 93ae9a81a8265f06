//! Means and shares of items that may come in groups. A group is one piece of evidence, however large.

use foldhash::HashMap;

use super::{
    Estimate,
    design::clustered_variance,
    distribution::{normal_quantile, normal_tail, t_critical, t_tail},
    wilson,
};

/// An item's group. `None` is a group of its own.
pub type Group = Option<u64>;

/// The sums of each group's figures, in the order in which the groups first appear.
pub fn totals<const N: usize>(items: impl IntoIterator<Item = (Group, [f64; N])>) -> Vec<[f64; N]> {
    let items = items.into_iter();
    let (mut totals, mut places) = (Vec::with_capacity(items.size_hint().0), HashMap::default());
    for (group, figures) in items {
        let place = group.map_or(totals.len(), |group| *places.entry(group).or_insert(totals.len()));
        match totals.get_mut(place) {
            None => totals.push(figures),
            Some(sums) => sums.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += figure),
        }
    }
    totals
}

#[derive(Debug, Clone, Copy)]
pub struct GroupedMean {
    pub count: f64,
    pub mean: f64,
    pub groups: f64,
    /// The size of the average item's group.
    pub mean_group_size: f64,
    /// The cluster-robust variance of the sum of the values.
    pub clustered_variance: f64,
}

impl GroupedMean {
    /// `None` without items.
    pub fn of(items: impl IntoIterator<Item = (Group, f64)>) -> Option<Self> {
        Self::of_totals(totals(items.into_iter().map(|(group, value)| (group, [value, 1.0]))).into_iter())
    }

    /// From each group's sum and count.
    pub fn of_totals(groups: impl Iterator<Item = [f64; 2]> + Clone) -> Option<Self> {
        let groups = groups.filter(|[_, count]| *count > 0.0);
        let total = |figure: fn([f64; 2]) -> f64| groups.clone().map(figure).sum::<f64>();
        let count = Some(total(|[_, count]| count)).filter(|&count| count > 0.0)?;
        let mean = total(|[sum, _]| sum) / count;
        Some(Self {
            count,
            mean,
            groups: total(|_| 1.0),
            mean_group_size: total(|[_, count]| count * count) / count,
            clustered_variance: clustered_variance(groups.clone().map(|[sum, count]| sum - count * mean)),
        })
    }

    /// A few large groups among many small ones give few.
    pub fn degrees_of_freedom(&self) -> f64 {
        (self.count / self.mean_group_size - 1.0).max(1.0)
    }

    /// The variance of the mean.
    pub fn variance(&self) -> f64 {
        self.clustered_variance / self.count.powi(2) * (1.0 + 1.0 / self.degrees_of_freedom())
    }

    /// For values from 0 to 1: how many independent items these are worth, and never more than there are.
    pub fn effective_count(&self) -> f64 {
        let binomial_variance = self.mean * (1.0 - self.mean);
        if self.groups >= self.count || self.groups < 2.0 || binomial_variance < 1e-12 {
            return self.count / self.mean_group_size.max(1.0);
        }
        let t_inflation = (t_critical(0.025, self.degrees_of_freedom()) / normal_quantile(0.975)).powi(2);
        (binomial_variance / (self.variance() * t_inflation)).clamp(self.count / self.mean_group_size, self.count)
    }

    /// For values from 0 to 1: Wilson's interval on the effective count.
    pub fn share(&self) -> Estimate {
        let count = self.effective_count();
        wilson(self.mean * count, count)
    }

    /// The mean with a 95% t interval, each bound as if so many `pseudo_groups` lay at that one of the `ends`.
    ///
    /// A plain t interval is far too narrow when a rare value happens not to be in the sample.
    pub fn interval(&self, ends: [f64; 2], pseudo_groups: f64) -> Estimate {
        if self.groups < 2.0 {
            return Estimate::undefined("fewer than two independent items");
        }
        let count = self.count + pseudo_groups * self.mean_group_size;
        let bound = |end: f64, side: f64| {
            let influence = self.mean_group_size * (end - self.mean);
            let variance = self.clustered_variance + pseudo_groups * influence.powi(2) * self.count / count;
            self.mean
                + (pseudo_groups * influence + side * t_critical(0.025, self.degrees_of_freedom()) * variance.sqrt())
                    / count
        };
        Estimate::new(self.mean, bound(ends[0], -1.0).min(self.mean), bound(ends[1], 1.0).max(self.mean), 0.95)
    }

    /// The one-sided p-value against a true mean of zero or less, whose variance is at least `least_variance`.
    pub fn exceeds_zero(&self, least_variance: f64) -> f64 {
        if self.groups < 2.0 || self.mean <= 0.0 {
            return 1.0;
        }
        t_tail(self.mean / self.variance().max(least_variance).max(1e-18).sqrt(), self.degrees_of_freedom())
    }
}

/// The two-sided p-value against each total being as likely negative as positive. With equal sizes it is the
/// sign test, by the normal approximation with a continuity correction.
pub fn signs_are_even(totals: impl IntoIterator<Item = f64>) -> f64 {
    let [sum, sizes, squares] =
        totals.into_iter().fold([0.0; 3], |all, total| [all[0] + total, all[1] + total.abs(), all[2] + total * total]);
    if squares < 1e-18 {
        return 1.0;
    }
    (2.0 * normal_tail((sum.abs() - squares / sizes) / squares.sqrt())).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn items_without_groups_give_wilsons_interval_as_in_statsmodels() {
        let share = GroupedMean::of((0..50).map(|item| (None, f64::from(item < 37)))).unwrap().share();
        assert_close(share.interval().unwrap().low, 0.604468427);
    }

    #[test]
    fn copies_are_worth_one_item() {
        let copies = |passing| (0..200).map(move |item| (Some(item % 10), f64::from(item % 10 < passing)));
        assert_close(GroupedMean::of(copies(7)).unwrap().effective_count(), 10.0);
        assert_close(GroupedMean::of(copies(10)).unwrap().effective_count(), 10.0);
    }

    /// SciPy's exact `binomtest(65, 100)` is 0.00352.
    #[test]
    fn even_signs_are_close_to_the_exact_sign_test() {
        let p = signs_are_even((0..100).map(|item| if item < 65 { 0.5 } else { -0.5 }));
        assert!((0.00352..0.0038).contains(&p), "{p}");
        assert_eq!(signs_are_even([0.0; 9]), 1.0);
    }
}

//! A figure with its cluster-robust standard error, from which its t interval and its t-test both follow.

use super::{
    Estimate, Group, Groups, Moments,
    distribution::{t_critical, t_tail},
};

/// A figure and its standard error.
///
/// A small sample often lacks the rare items that would move the figure, and then shows too little variance or none.
/// So each side allows for two such items more than were seen.
#[derive(Debug, Clone, Copy)]
pub struct Statistic {
    pub value: f64,
    /// The variance that the items show, without that allowance.
    pub variance: f64,
    /// How many independent items the figure rests on.
    pub items: f64,
    /// How far one such item would lower the figure, and raise it.
    worst_influence: [f64; 2],
    /// How many figures this one was picked from, as their largest.
    candidates: f64,
}

impl Statistic {
    /// The mean of two or more values, where one that has not been seen could lie `step` from the others.
    pub fn mean(items: impl IntoIterator<Item = (Group, f64)>, step: f64) -> Option<Self> {
        let (groups, values): (Vec<_>, Vec<_>) = items.into_iter().unzip();
        let design_effect = Groups::new(groups.into_iter()).effect_on_mean(values.iter().copied(), step);
        let moments = Moments::from_iter(values);
        let items = moments.count;
        Self::new(moments.mean()?, moments.sample_variance()? / items, items, [step / items; 2], design_effect)
    }

    /// Any other figure, by the jackknife, from its values with each item left out in turn.
    pub fn jackknife(value: f64, left_out: &[f64], worst_influence: [f64; 2], groups: &Groups) -> Option<Self> {
        let (items, values) = (left_out.len() as f64, left_out.iter().copied());
        let variance = Moments::from_iter(values.clone()).sample_variance()? * (items - 1.0).powi(2) / items;
        Self::new(value, variance, items, worst_influence, groups.effect_on_mean(values, worst_influence[0]))
    }

    /// `None` if the numbers are too large to compute with.
    fn new(value: f64, variance: f64, items: f64, worst_influence: [f64; 2], design_effect: f64) -> Option<Self> {
        let (variance, items) = (variance * design_effect, items / design_effect);
        let worst_influence = worst_influence.map(|influence| influence * design_effect);
        (value + variance).is_finite().then_some(Self { value, variance, items, worst_influence, candidates: 1.0 })
    }

    /// The largest of several figures overstates, so its interval has to hold for all at once (Bonferroni).
    pub fn largest_of(self, figures: usize) -> Self {
        Self { candidates: figures as f64, ..self }
    }

    fn errors(&self) -> [f64; 2] {
        self.worst_influence.map(|influence| (self.variance + 2.0 * influence.powi(2)).sqrt())
    }

    pub fn degrees_of_freedom(&self) -> f64 {
        (self.items - 1.0).max(1.0)
    }

    /// The figure with bounds that are each one-sided at `tail`.
    pub fn bounds(&self, tail: f64) -> Estimate {
        let critical = t_critical(tail / self.candidates, self.degrees_of_freedom());
        let [below, above] = self.errors().map(|error| critical * error);
        Estimate::new(self.value, self.value - below, self.value + above, 1.0 - 2.0 * tail)
    }

    /// The one-sided p-values against a true figure of at most `null`, and of at least `null`.
    pub fn tails(&self, null: f64) -> [f64; 2] {
        let [below, above] = self.errors().map(|error| (self.value - null) / error.max(1e-9));
        [below, -above].map(|t| (self.candidates * t_tail(t, self.degrees_of_freedom())).min(1.0))
    }

    /// The two-sided p-value against zero, which is under 5% when the 95% interval leaves zero out.
    pub fn p_value(&self) -> f64 {
        (2.0 * self.tails(0.0)[usize::from(self.value < 0.0)]).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    /// SciPy's t.ppf(0.975, 29) is 2.045229642.
    #[test]
    fn values_that_never_vary_still_have_an_interval() {
        let mean = Statistic::mean([(None, 0.0); 30], 1.0).unwrap();
        let high = 2.045229642 * 2f64.sqrt() / 30.0;
        assert_close(mean.bounds(0.025).interval().unwrap().high, high);
        assert_close(mean.tails(high)[1], 0.025);
    }

    #[test]
    fn values_that_overflow_have_no_mean() {
        assert!(Statistic::mean([f64::MAX, f64::MIN].map(|it| (None, it)), 1.0).is_none());
    }

    /// For a mean the jackknife is known to give the t interval. The figures are those of SciPy's `ttest_1samp`.
    #[test]
    fn with_nothing_unseen_a_mean_has_its_t_interval_either_way() {
        let values = [2.0, 9.0, 4.0, 4.5, 7.0];
        let jackknife = Statistic::jackknife(5.3, &values.map(|it| (26.5 - it) / 4.0), [0.0; 2], &Groups::default());
        for mean in [Statistic::mean(values.map(|it| (None, it)), 0.0), jackknife].map(Option::unwrap) {
            assert_close(mean.bounds(0.025).interval().unwrap().low, 1.910916841);
            assert_close(mean.p_value(), 0.012234377);
        }
    }
}

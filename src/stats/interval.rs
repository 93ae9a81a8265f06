//! Intervals at 95% for shares, and for statistics with no formula of their own.

use super::{
    Estimate, Groups, Moments,
    distribution::{t_critical, t_tail},
};

const Z_95: f64 = 1.959_963_984_540_054;

/// The share `successes / trials` with Wilson's 95% interval. Undefined without trials.
///
/// ```
/// let share = quis::stats::wilson(5.0, 5.0).interval().unwrap();
/// assert!(share.value == 1.0 && share.low < 0.6);
/// ```
pub fn wilson(successes: f64, trials: f64) -> Estimate {
    if trials <= 0.0 {
        return Estimate::undefined("no items");
    }
    let (share, z_squared_per_trial) = ((successes / trials).clamp(0.0, 1.0), Z_95 * Z_95 / trials);
    let centre = (share + z_squared_per_trial / 2.0) / (1.0 + z_squared_per_trial);
    let half_width = (z_squared_per_trial * share * (1.0 - share) + z_squared_per_trial * z_squared_per_trial / 4.0)
        .sqrt()
        / (1.0 + z_squared_per_trial);
    Estimate::new(share, (centre - half_width).min(share), (centre + half_width).max(share), 0.95).clamped(0.0, 1.0)
}

/// The standard error of a figure, for its t interval and its t-test.
///
/// A small sample often lacks the rare items that would move the figure, and then shows too little variance or none.
/// So each side allows for two such items more than were seen.
#[derive(Debug, Clone, Copy)]
pub struct StandardError {
    variance: f64,
    /// How many independent items the figure rests on.
    items: f64,
    /// How far one such item would lower the figure, and raise it.
    worst_influence: [f64; 2],
    /// How many figures this one was picked from, as their largest.
    candidates: f64,
}

impl StandardError {
    /// Of the mean of `values`, where a value that has not been seen could lie `step` from the others.
    pub fn of_mean(values: &[f64], step: f64, groups: &Groups) -> Option<Self> {
        let (items, design_effect) = (values.len() as f64, groups.effect_on_mean(values.iter().copied(), step));
        let variance = values.iter().copied().collect::<Moments>().sample_variance()? / items;
        Some(Self::new(variance, items, [step / items; 2], design_effect))
    }

    /// By the jackknife, from the figure's values with each item left out in turn.
    pub fn jackknife(left_out: &[f64], worst_influence: [f64; 2], groups: &Groups) -> Option<Self> {
        let (items, values) = (left_out.len() as f64, left_out.iter().copied());
        let variance = values.clone().collect::<Moments>().sample_variance()? * (items - 1.0).powi(2) / items;
        Some(Self::new(variance, items, worst_influence, groups.effect_on_mean(values, worst_influence[0])))
    }

    fn new(variance: f64, items: f64, worst_influence: [f64; 2], design_effect: f64) -> Self {
        let worst_influence = worst_influence.map(|influence| influence * design_effect);
        Self { variance: variance * design_effect, items: items / design_effect, worst_influence, candidates: 1.0 }
    }

    /// The largest of several figures overstates, so its interval has to hold for all at once (Bonferroni).
    pub fn largest_of(self, figures: usize) -> Self {
        Self { candidates: figures as f64, ..self }
    }

    fn errors(&self) -> [f64; 2] {
        self.worst_influence.map(|influence| (self.variance + 2.0 * influence.powi(2)).sqrt())
    }

    fn degrees_of_freedom(&self) -> f64 {
        (self.items - 1.0).max(1.0)
    }

    /// `value` with its 95% interval. Undefined without an error.
    pub fn around(error: Option<Self>, value: f64) -> Estimate {
        Self::bounds(error, value, 0.025)
    }

    /// `value` with bounds that are each one-sided at `tail`.
    pub fn bounds(error: Option<Self>, value: f64, tail: f64) -> Estimate {
        let Some(error) = error else { return Estimate::undefined("fewer than two items") };
        let [below, above] = error.errors();
        let critical = t_critical(tail / error.candidates, error.degrees_of_freedom());
        Estimate::new(value, value - critical * below, value + critical * above, 1.0 - 2.0 * tail)
    }

    /// The two-sided p-value of the figure being zero, which is under 5% when its interval leaves zero out.
    pub fn p_value(&self, value: f64) -> f64 {
        let error = self.errors()[usize::from(value < 0.0)];
        if error > 0.0 {
            (2.0 * self.candidates * t_tail(value.abs() / error, self.degrees_of_freedom())).min(1.0)
        } else {
            1.0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn wilson_matches_statsmodels() {
        let share = wilson(37.0, 50.0).interval().unwrap();
        assert_close(share.low, 0.604468427);
        assert_close(share.high, 0.841284725);
        assert_eq!(wilson(0.0, 0.0).value(), None);
    }

    /// SciPy's t.ppf(0.975, 29) is 2.045229642.
    #[test]
    fn values_that_never_vary_still_have_an_interval() {
        let error = StandardError::of_mean(&[0.0; 30], 1.0, &Groups::default());
        assert_close(StandardError::around(error, 0.0).interval().unwrap().high, 2.045229642 * 2f64.sqrt() / 30.0);
        assert_close(error.unwrap().p_value(2.045229642 * 2f64.sqrt() / 30.0), 0.05);
    }

    /// For a mean the jackknife is known to give the t interval, whose figures here are SciPy's.
    #[test]
    fn with_nothing_unseen_a_mean_has_its_t_interval_either_way() {
        let values = [2.0, 9.0, 4.0, 4.5, 7.0];
        let (left_out, groups) = (values.map(|value| (26.5 - value) / 4.0), &Groups::default());
        for error in
            [StandardError::of_mean(&values, 0.0, groups), StandardError::jackknife(&left_out, [0.0; 2], groups)]
        {
            let mean = StandardError::around(error, 5.3).interval().unwrap();
            assert_close(mean.low, 1.910916841);
            assert_close(mean.high, 8.689083159);
        }
    }
}

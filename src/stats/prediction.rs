//! The mean that people would have given every item, from their ratings of a random few: prediction-powered
//! inference with a tuned weight (PPI++).

use super::{
    Estimate, Moments,
    grouped::{Group, GroupedMean},
};

/// The fewest independent labelled items from which a figure is given.
pub const FEWEST_LABELS: f64 = 10.0;

/// How many unseen mistakes each bound allows for. One and a half make it close to Clopper and Pearson's.
const UNSEEN_ON_TWO_LEVELS: f64 = 1.5;
const UNSEEN_ON_SCORES: f64 = 1.0;

#[derive(Debug, Clone, Copy)]
pub struct Labelled {
    pub group: Group,
    pub reviewer: f64,
    pub human: f64,
    /// What the item weighs among the labelled ones. [`normalise`] makes the mean of these 1.
    pub weight: f64,
}

impl Labelled {
    /// Moves `value` away from `mean` by the item's weight. The plain mean and variance of such values are those of the
    /// weighted mean, so a method for a uniform sample can take them.
    pub fn stretched(&self, value: f64, mean: f64) -> f64 {
        value + (self.weight - 1.0) * (value - mean)
    }
}

/// Scales the weights so that their mean is 1. Once all the `judged` items have labels, each stands only for itself.
pub fn normalise(labelled: &mut [Labelled], judged: f64) {
    let (count, total) = (labelled.len() as f64, labelled.iter().map(|it| it.weight).sum::<f64>());
    labelled.iter_mut().for_each(|it| it.weight = if count < judged { it.weight * count / total } else { 1.0 });
}

/// `judged` holds the reviewer's ratings of all the items, labelled or not. `ends` are the scale's.
pub fn corrected_mean(labelled: &[Labelled], judged: &Moments, ends: [f64; 2], two_levels: bool) -> Estimate {
    let count = labelled.len() as f64;
    let mean = |of: fn(&Labelled) -> f64| labelled.iter().map(|it| it.weight * of(it)).sum::<f64>() / count;
    let (reviewer, human) = (mean(|it| it.reviewer), mean(|it| it.human));
    let covariance =
        labelled.iter().map(|it| it.weight * (it.reviewer - reviewer) * (it.human - human)).sum::<f64>() / count;
    let (unlabelled, spread) = (judged.count() - count, judged.sample_variance().unwrap_or(0.0));
    let unlabelled_share = unlabelled / judged.count();
    let weight = if unlabelled >= 1.0 && spread > 1e-18 {
        (covariance / spread * unlabelled_share).clamp(0.0, 1.0)
    } else {
        0.0
    };
    let (unlabelled_mean, its_variance) = match judged.mean() {
        Some(all) if weight > 0.0 => (reviewer + (all - reviewer) / unlabelled_share, spread / unlabelled),
        _ => (reviewer, 0.0),
    };
    let rectified = |reviewer: f64, human: f64| human + weight * (unlabelled_mean - reviewer);
    let value = |it: &Labelled| it.stretched(rectified(it.reviewer, it.human), rectified(reviewer, human));
    let values = GroupedMean::of(labelled.iter().map(|it| (it.group, value(it))));
    let Some(values) = values.filter(|values| values.groups >= FEWEST_LABELS) else {
        return Estimate::undefined(format!("fewer than {FEWEST_LABELS} independent items have gold drawn at random"));
    };
    let ([low, high], more_variance) = (ends, weight * weight * its_variance * values.size);
    let estimate = if two_levels {
        values.padded([rectified(high, low), rectified(low, high)], UNSEEN_ON_TWO_LEVELS, more_variance)
    } else {
        values.padded([rectified(reviewer, low), rectified(reviewer, high)], UNSEEN_ON_SCORES, more_variance)
    };
    estimate.clamped(low, high)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    fn rate(labelled: &[(bool, bool)], unlabelled: impl Iterator<Item = bool>) -> Estimate {
        let judged = labelled.iter().map(|it| it.0).chain(unlabelled).map(f64::from).collect();
        let read = |&(reviewer, human): &(bool, bool)| Labelled {
            group: None,
            reviewer: reviewer.into(),
            human: human.into(),
            weight: 1.0,
        };
        corrected_mean(&labelled.iter().map(read).collect::<Vec<_>>(), &judged, [0.0, 1.0], true)
    }

    /// The figures are those of `ppi_mean_ci` in ppi-python 0.2.3.
    #[test]
    fn the_value_matches_ppi_python_and_the_interval_holds_its_interval() {
        let counts = [((false, false), 16), ((true, false), 4), ((false, true), 3), ((true, true), 27)];
        let labelled: Vec<_> = counts.into_iter().flat_map(|(pair, count)| vec![pair; count]).collect();
        let basic = rate(&labelled, (0..200).map(|item| item < 140)).interval().unwrap();
        assert_close(basic.value, 0.649545636);
        assert!(basic.low < 0.544944749 && basic.high > 0.754146524 && basic.high - basic.low < 0.3, "{basic:?}");
        assert_close(rate(&labelled, (0..200).map(|item| item < 190)).value(), 0.93);
        assert_eq!(rate(&labelled[12..21], (0..200).map(|item| item < 140)).value(), None);
    }

    #[test]
    fn it_covers_with_few_labels_when_nearly_all_pass() {
        let mut random = fastrand::Rng::with_seed(3);
        for (labels, passing, misses) in [(10, 0.95, 0.5), (20, 0.95, 0.1), (100, 0.95, 0.5), (30, 0.5, 0.1)] {
            let mut draw = || {
                let human = random.f64() < passing;
                (human != (random.f64() < if human { 0.02 } else { misses }), human)
            };
            let covers = |_: &u32| {
                let labelled: Vec<_> = (0..labels).map(|_| draw()).collect();
                let found = rate(&labelled, (0..500).map(|_| draw().0)).interval().unwrap();
                (found.low..=found.high).contains(&passing)
            };
            let covered = (0..400).filter(covers).count();
            assert!(covered >= 376, "{covered} of 400 with {labels} labels");
        }
    }
}

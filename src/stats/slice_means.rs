//! The mean that people would have given each slice of the items, from their ratings of a random few in each.
//!
//! A slice's mean is people's mean on its labelled items, moved by `slope` times the gap between the reviewer's mean on
//! all its items and on those. That is unbiased whatever the slope, so slices can share a slope and some of their
//! variance. They never share an offset, since a reviewer errs differently on different systems.

use foldhash::HashMap;

use super::{
    Estimate, Groups, Moments,
    distribution::t_critical,
    grouped::{Group, GroupedMean},
    prediction::Labelled,
};

/// On scores, the variance of the other slices counts as at most this many labels of a slice's own.
const BORROWED_LABELS: f64 = 20.0;
/// A slice whose variance is over this many times that of the others is unlike them, and borrows nothing.
const UNLIKE_RATIO: f64 = 2.0;
/// On scores, each bound is at least as far out as this many labels at that end of the scale would move the mean.
const UNSEEN_ON_SCORES: f64 = 2.3;
/// On pass/fail, each bound allows for this many unseen mistakes, which is close to Clopper and Pearson's interval.
const UNSEEN_ON_TWO_LEVELS: f64 = 1.5;
/// A correlation between two slices is shrunk as if this many more groups had shown none.
const UNCORRELATED_GROUPS: f64 = 4.0;

/// One slice's items.
#[derive(Debug, Clone, Default)]
pub struct SliceSample {
    /// The reviewer's ratings of all of them, labelled or not.
    pub judged: Moments,
    pub labelled: Vec<Labelled>,
}

impl SliceSample {
    fn count(&self) -> f64 {
        self.labelled.len() as f64
    }

    fn mean(&self, figure: impl Fn(&Labelled) -> f64) -> f64 {
        self.labelled.iter().map(|it| it.weight * figure(it)).sum::<f64>() / self.count()
    }

    fn unlabelled_share(&self) -> f64 {
        (1.0 - self.count() / self.judged.count()).max(0.0)
    }
}

/// What the slices share.
pub struct SliceModel {
    slope: f64,
    /// The lowest and the highest rating.
    ends: [f64; 2],
    two_levels: bool,
    /// The squared residuals of all the slices, and their degrees of freedom.
    squares: f64,
    freedom: f64,
    /// The degrees of freedom that a slice spends on its mean and on its part of the slope.
    spent: f64,
}

impl SliceModel {
    /// With a single slice, the slope is that of prediction-powered inference with a tuned weight (PPI++).
    /// Unless it `uses_reviewer`, the slope is 0.
    pub fn fit<'a>(
        slices: impl Iterator<Item = &'a SliceSample>,
        ends: [f64; 2],
        two_levels: bool,
        uses_reviewer: bool,
    ) -> Self {
        let slices: Vec<_> = slices.filter(|slice| slice.labelled.len() > 1).collect();
        let (mut covariance, mut variance) = (0.0, 0.0);
        for slice in &slices {
            let (reviewer, human) = (slice.mean(|it| it.reviewer), slice.mean(|it| it.human));
            covariance += slice.count() * slice.mean(|it| (it.reviewer - reviewer) * (it.human - human));
            variance += slice.count() * slice.judged.sample_variance().unwrap_or(0.0);
        }
        let slope = if uses_reviewer && variance > 1e-18 { (covariance / variance).clamp(0.0, 1.0) } else { 0.0 };
        let spent = 1.0 + 1.0 / slices.len().max(1) as f64;
        let mut model = Self { slope, ends, two_levels, squares: 0.0, freedom: 0.0, spent };
        for slice in slices {
            model.squares += model.residuals(slice).map(|residual| residual * residual).sum::<f64>();
            model.freedom += slice.count() - spent;
        }
        model
    }

    /// People's mean over the slice's judged items, with a 95% interval. It is exact once they are all labelled.
    pub fn mean(&self, slice: &SliceSample) -> Estimate {
        let (value, unlabelled) = (self.value(slice), slice.unlabelled_share());
        let Some([below, above]) = self.reach(slice, unlabelled) else {
            return Estimate::undefined("fewer than two independent items");
        };
        // The labelled items are known, and the others cannot lie beyond the ends of the scale.
        let known = slice.labelled.iter().map(|it| it.human).sum::<f64>() / slice.count();
        let [least, most] = self.ends.map(|end| (1.0 - unlabelled) * known + unlabelled * end);
        Estimate::new(value, value - below, value + above, 0.95).clamped(least, most)
    }

    /// The mean of the second slice minus that of the first, with a 95% interval.
    ///
    /// It is about the two systems and not only the items at hand, so labelling every item does not make it exact.
    /// `judged` gives the group and the reviewer's rating of each slice's items. A group that is in both slices, such
    /// as a prompt that both answered, pairs them.
    pub fn difference(&self, slices: [&SliceSample; 2], judged: [&[(Group, f64)]; 2]) -> Estimate {
        let [Some(first), Some(second)] = [0, 1].map(|side| self.reach_beyond_the_items(slices[side], judged[side]))
        else {
            return Estimate::undefined("fewer than two independent items");
        };
        let correlation = self.correlation(slices, judged);
        // The method of variance estimates recovery, which keeps the skew of each slice's own interval.
        let combined = |a: f64, b: f64| (a * a + b * b - 2.0 * correlation * a * b).sqrt();
        let (value, span) = (self.value(slices[1]) - self.value(slices[0]), self.ends[1] - self.ends[0]);
        let (below, above) = (combined(second[0], first[1]), combined(second[1], first[0]));
        Estimate::new(value, value - below, value + above, 0.95).clamped(-span, span)
    }

    /// What people would be expected to give an item, less the reviewer's luck on it.
    fn rectified(&self, slice: &SliceSample, reviewer: f64, human: f64) -> f64 {
        human + self.slope * (slice.judged.mean().unwrap_or(reviewer) - reviewer)
    }

    fn value(&self, slice: &SliceSample) -> f64 {
        slice.mean(|it| self.rectified(slice, it.reviewer, it.human))
    }

    fn residuals(&self, slice: &SliceSample) -> impl Iterator<Item = f64> + Clone {
        let value = self.value(slice);
        slice.labelled.iter().map(move |it| it.weight * (self.rectified(slice, it.reviewer, it.human) - value))
    }

    /// How far the bounds lie below and above the value, when `unlabelled` is the share of the items that is unknown.
    fn reach(&self, slice: &SliceSample, unlabelled: f64) -> Option<[f64; 2]> {
        if unlabelled == 0.0 {
            return Some([0.0; 2]);
        }
        if !self.two_levels {
            return self.reach_on_scores(slice, unlabelled);
        }
        let mean = self.value(slice);
        let value = |it: &Labelled| it.stretched(self.rectified(slice, it.reviewer, it.human), mean);
        let values = slice.labelled.iter().map(|it| (it.group, value(it)));
        let [low, high] = self.ends;
        let mistakes = [self.rectified(slice, high, low), self.rectified(slice, low, high)];
        let padded = GroupedMean::of(values)?.padded(mistakes, UNSEEN_ON_TWO_LEVELS, 0.0).interval()?;
        Some([padded.value - padded.low, padded.high - padded.value].map(|reach| reach * unlabelled.sqrt()))
    }

    /// A t interval, widened on the side to which the residuals are clearly skewed, and for ratings not yet seen.
    fn reach_on_scores(&self, slice: &SliceSample, unlabelled: f64) -> Option<[f64; 2]> {
        let (count, residuals) = (slice.count(), self.residuals(slice));
        let groups = Groups::new(slice.labelled.iter().map(|it| it.group));
        let independent = count / groups.effect_on_mean(residuals.clone(), 0.0);
        if independent < 2.0 {
            return None;
        }
        let [squares, cubes] = [2, 3].map(|power| residuals.clone().map(|residual| residual.powi(power)).sum::<f64>());
        let freedom = (count - self.spent).max(1.0);
        let (others_squares, others_freedom) = ((self.squares - squares).max(0.0), self.freedom - freedom);
        let others_variance = others_squares / others_freedom.max(1.0);
        let is_alike = others_freedom >= 1.0 && squares / freedom <= UNLIKE_RATIO * others_variance;
        let borrowed = if is_alike { others_freedom.min(BORROWED_LABELS) } else { 0.0 };
        let variance = (squares + borrowed * others_variance) / (freedom + borrowed);
        let error = (variance * unlabelled / independent).sqrt();
        let critical = t_critical(0.025, ((freedom + borrowed) * independent / count).max(1.0));

        // Skew moves the quantiles of t by this much, to first order. The slight skew that chance gives is left out.
        let skewness = if squares > 1e-12 { cubes / count / (squares / count).powf(1.5) } else { 0.0 };
        let shift = skewness * (2.0 * 1.96f64.powi(2) + 1.0) / 6.0 * (unlabelled / independent).sqrt();
        let value = self.value(slice);
        let reach = |side: f64, end: f64| {
            let for_skew = 1.5 * (side * shift - 0.3).max(0.0);
            let for_unseen = UNSEEN_ON_SCORES * unlabelled / independent * side * (end - value);
            ((critical + for_skew) * error).max(for_unseen)
        };
        Some([reach(-1.0, self.ends[0]), reach(1.0, self.ends[1])])
    }

    /// The reach of the bounds when the judged items are themselves a sample of what the system makes.
    fn reach_beyond_the_items(&self, slice: &SliceSample, judged: &[(Group, f64)]) -> Option<[f64; 2]> {
        let of_judged = self.slope.powi(2) * GroupedMean::of(judged.iter().copied())?.variance();
        Some(self.reach(slice, 1.0)?.map(|reach| (reach * reach + 1.96f64.powi(2) * of_judged).sqrt()))
    }

    /// The correlation between the errors of the two slices' means, from each group's part in both.
    fn correlation(&self, slices: [&SliceSample; 2], judged: [&[(Group, f64)]; 2]) -> f64 {
        let (mut places, mut parts) = (HashMap::default(), Vec::<[f64; 2]>::new());
        for (side, slice) in slices.into_iter().enumerate() {
            let (mean, items) = (slice.judged.mean().unwrap_or(0.0), slice.judged.count());
            let of_judged = judged[side].iter().map(|&(group, rating)| (group, self.slope * (rating - mean) / items));
            let residuals = slice.labelled.iter().zip(self.residuals(slice));
            let of_labelled = residuals.map(|(it, residual)| (it.group, residual / slice.count()));
            for (group, part) in of_judged.chain(of_labelled) {
                let place = group.map_or(parts.len(), |group| *places.entry(group).or_insert(parts.len()));
                parts.resize(parts.len().max(place + 1), [0.0; 2]);
                parts[place][side] += part;
            }
        }
        let product = |a: usize, b: usize| parts.iter().map(|part| part[a] * part[b]).sum::<f64>();
        let scale = (product(0, 0) * product(1, 1)).sqrt();
        let labelled = slices[0].count().min(slices[1].count()).min(parts.len() as f64);
        if scale > 1e-18 { product(0, 1) / scale * labelled / (labelled + UNCORRELATED_GROUPS) } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    fn sample(labelled: &[(f64, f64)], unlabelled: impl Iterator<Item = f64>) -> SliceSample {
        SliceSample {
            judged: labelled.iter().map(|it| it.0).chain(unlabelled).collect(),
            labelled: labelled
                .iter()
                .map(|&(reviewer, human)| Labelled { group: None, reviewer, human, weight: 1.0 })
                .collect(),
        }
    }

    /// `ppi_mean_pointestimate` in ppi-python 0.2.3.
    #[test]
    fn one_slice_has_the_value_of_ppi_python() {
        let counts = [((0.0, 0.0), 16), ((1.0, 0.0), 4), ((0.0, 1.0), 3), ((1.0, 1.0), 27)];
        let labelled: Vec<_> = counts.into_iter().flat_map(|(pair, count)| vec![pair; count]).collect();
        let slice = sample(&labelled, (0..200).map(|item| f64::from(item < 140)));
        assert_close(SliceModel::fit([&slice].into_iter(), [0.0, 1.0], true, true).mean(&slice).value(), 0.649545636);
    }

    #[test]
    fn a_slice_takes_no_offset_from_another() {
        let scored = |bias: f64| {
            let labelled: Vec<_> = (0..30).map(|item| f64::from(item % 3 + 2)).map(|it| (it + bias, it)).collect();
            sample(&labelled, (0..300).map(|item| f64::from(item % 3 + 2) + bias))
        };
        let slices = [scored(1.0), scored(-1.0)];
        let model = SliceModel::fit(slices.iter(), [1.0, 5.0], false, true);
        slices.iter().for_each(|slice| assert_close(model.mean(slice).value(), 3.0));
    }

    #[test]
    fn labels_that_never_vary_leave_doubt_until_every_item_has_one() {
        let low = |unlabelled| {
            let slice = sample(&[(5.0, 5.0); 20], std::iter::repeat_n(5.0, unlabelled));
            SliceModel::fit([&slice].into_iter(), [1.0, 5.0], false, true).mean(&slice).interval().unwrap().low
        };
        assert!(low(1000) < 4.6 && low(0) == 5.0, "{}", low(1000));
    }
}

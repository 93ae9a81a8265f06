//! The mean that people would have given each slice of the items, from their labels on a few in each.
//!
//! A slice's mean is people's mean on its labelled items, moved by a slope times the gap between the reviewer's mean on
//! all its items and on those. On pass/fail each slice has its own slope, which is post-stratification. On scores the
//! slices share one, which is prediction-powered inference (Angelopoulos and others, 2023). They never share an
//! offset, since a reviewer errs differently on different systems.

mod pass_rate;
mod scores;

use super::{
    Estimate, Group, Groups, Moments, Statistic,
    distribution::{normal_quantile, normal_tail},
};

/// A correlation between two slices is shrunk as if this many more groups had shown none.
const UNCORRELATED_GROUPS: f64 = 4.0;

/// Under [`Method::ErrorRates`] the mean is a ratio, whose denominator has to be this many standard errors from zero.
const CLEAR_SLOPE: f64 = 3.0;

const TOO_FEW: &str = "fewer than two independent items";
const TOO_WEAK: &str = "the reviewer follows people too loosely for its ratings to show their figure";

/// One labelled item. On pass/fail a rating is the share of the item that passed.
#[derive(Debug, Clone, Copy)]
pub struct Labelled {
    pub group: Group,
    pub reviewer: f64,
    pub human: f64,
    /// What the item weighs among the labelled ones of its slice, where the mean is 1.
    pub weight: f64,
}

/// One slice's items.
#[derive(Debug, Clone, Default)]
pub struct SliceSample {
    /// The reviewer's ratings of all of them, labelled or not.
    judged: Moments,
    labelled: Vec<Labelled>,
    /// The share of the judged items whose labels are not known.
    unlabelled_share: f64,
}

impl SliceSample {
    /// `judged` includes the `labelled` items. Once all have labels, each stands only for itself.
    pub fn new(judged: Moments, mut labelled: Vec<Labelled>) -> Self {
        let unlabelled_share = (1.0 - labelled.len() as f64 / judged.count).max(0.0);
        let mean_weight = labelled.iter().map(|it| it.weight).sum::<f64>() / labelled.len() as f64;
        for it in &mut labelled {
            it.weight = if unlabelled_share > 0.0 { it.weight / mean_weight } else { 1.0 };
        }
        Self { judged, labelled, unlabelled_share }
    }

    /// Labels that are not taken as a part of any slice.
    pub fn of_labels(labelled: Vec<Labelled>) -> Self {
        let mut endless = Moments::default();
        endless.add(0.0, f64::MAX);
        Self::new(endless, labelled)
    }

    /// The items of `other`, with these labels in the place of its own.
    pub fn lent_to(&self, other: &Self) -> Self {
        Self { judged: other.judged, labelled: self.labelled.clone(), unlabelled_share: 1.0 }
    }

    /// How many items have labels.
    pub fn count(&self) -> f64 {
        self.labelled.len() as f64
    }

    fn mean(&self, figure: impl Fn(&Labelled) -> f64) -> f64 {
        self.labelled.iter().map(|it| it.weight * figure(it)).sum::<f64>() / self.count()
    }

    fn covariance(&self, first: fn(&Labelled) -> f64, second: fn(&Labelled) -> f64) -> f64 {
        let (first_mean, second_mean) = (self.mean(first), self.mean(second));
        self.mean(|it| (first(it) - first_mean) * (second(it) - second_mean))
    }

    fn groups(&self) -> Groups {
        Groups::new(self.labelled.iter().map(|it| it.group))
    }

    /// The regression of the rating on the label.
    fn response(&self) -> Option<Response> {
        let label_variance = Some(self.covariance(|it| it.human, |it| it.human)).filter(|&it| it > 1e-12)?;
        let slope = self.covariance(|it| it.human, |it| it.reviewer) / label_variance;
        let human_mean = self.mean(|it| it.human);
        let intercept = self.mean(|it| it.reviewer) - slope * human_mean;
        let residual = |it: &Labelled| it.reviewer - intercept - slope * it.human;
        let influence = |it: &Labelled| (it.group, it.weight * (it.human - human_mean) * residual(it) / label_variance);
        // One more mistake is allowed for, so that perfect agreement still leaves an error.
        let slope_variance =
            Statistic::mean(self.labelled.iter().map(influence), 0.0)?.variance + 2.0 / self.count().powi(2);
        let residual_variance = self.mean(|it| residual(it).powi(2)) + label_variance / self.count();
        let response = Response { intercept, slope, slope_variance, residual_variance };
        (slope > CLEAR_SLOPE * slope_variance.sqrt()).then_some(response)
    }

    /// The two-sided p-value against the reviewer erring on the labelled items of `part` as it does on these.
    pub fn has_error_rates_of(&self, part: &Self) -> f64 {
        let is_a_part = part.count() > 0.0 && part.count() < self.count();
        let Some(response) = self.response().filter(|_| is_a_part) else { return 1.0 };
        let Some(residual) = response.residual_of(part) else { return 1.0 };
        2.0 * normal_tail(residual.value.abs() / (residual.variance * (1.0 - part.count() / self.count())).sqrt())
    }
}

/// How the reviewer's rating follows people's label. On pass/fail the slope is Youden's J.
struct Response {
    intercept: f64,
    slope: f64,
    slope_variance: f64,
    residual_variance: f64,
}

impl Response {
    /// The mean by which the ratings of the slice's labelled items depart from the response.
    fn residual_of(&self, slice: &SliceSample) -> Option<Statistic> {
        let residual = |it: &Labelled| (it.group, it.weight * (it.reviewer - self.intercept - self.slope * it.human));
        self.mean(slice.labelled.iter().map(residual))
    }

    /// The mean of some ratings or residuals, which vary at least as much as the residuals of the response.
    fn mean(&self, items: impl Iterator<Item = (Group, f64)>) -> Option<Statistic> {
        let mut mean = Statistic::mean(items, 0.0)?;
        mean.variance = mean.variance.max(self.residual_variance / mean.items);
        Some(mean)
    }
}

/// What the labels are taken to show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// People's label, whatever the rating. It is for a reviewer whose ratings of the labelled items are unlike its others.
    LabelsAlone,
    /// People's label, given the rating. It holds for items that were picked at random, or by their rating.
    GivenRating,
    /// The rating, given people's label (Rogan and Gladen, 1978). It holds for items that were picked by their label.
    ErrorRates,
}

/// What the slices share.
pub struct MeanModel {
    method: Method,
    /// The lowest and the highest rating.
    ends: [f64; 2],
    two_levels: bool,
    slope: f64,
    residuals: scores::PooledResiduals,
}

impl MeanModel {
    pub fn fit(slices: &[SliceSample], ends: [f64; 2], two_levels: bool, method: Method) -> Self {
        let slices: Vec<_> = slices.iter().filter(|slice| slice.labelled.len() > 1).collect();
        let (mut covariance, mut variance) = (0.0, 0.0);
        for slice in &slices {
            covariance += slice.count() * slice.covariance(|it| it.reviewer, |it| it.human);
            variance += slice.count() * slice.judged.sample_variance().unwrap_or(0.0);
        }
        let has_slope = method != Method::LabelsAlone && variance > 1e-18;
        let slope = if has_slope { (covariance / variance).clamp(0.0, 1.0) } else { 0.0 };
        let residuals = scores::PooledResiduals::of(&slices, slope);
        Self { method, ends, two_levels, slope, residuals }
    }

    /// People's mean over the slice's judged items, with bounds one-sided at `tail`. It is exact once all have labels.
    pub fn mean(&self, slice: &SliceSample, tail: f64) -> Estimate {
        let unlabelled = slice.unlabelled_share;
        // The labelled items are known, and the others cannot lie beyond the ends of the scale.
        let known = slice.labelled.iter().map(|it| it.human).sum::<f64>() / slice.count();
        let [least, most] = self.ends.map(|end| (1.0 - unlabelled) * known + unlabelled * end);
        match unlabelled > 0.0 {
            true => self.bounds(slice, unlabelled, tail).clamped(least, most),
            false => Estimate::new(known, known, known, 1.0 - 2.0 * tail),
        }
    }

    /// `unlabelled` is the share of the items that is taken as unknown.
    fn bounds(&self, slice: &SliceSample, unlabelled: f64, tail: f64) -> Estimate {
        if slice.groups().count().unwrap_or(slice.labelled.len()) < 2 {
            return Estimate::undefined(TOO_FEW);
        }
        match (self.method, self.two_levels) {
            (Method::ErrorRates, two_levels) => match slice.response() {
                None => Estimate::undefined(TOO_WEAK),
                Some(_) if two_levels => pass_rate::from_error_rates(slice, tail),
                Some(response) => scores::from_response(slice, &response, tail),
            },
            (method, true) => pass_rate::post_stratified(slice, method == Method::GivenRating, unlabelled, tail),
            (_, false) => self.residuals.mean(slice, self.slope, self.ends, unlabelled, tail),
        }
    }

    /// The mean of the second slice minus that of the first, with bounds one-sided at `tail`.
    ///
    /// It is about the two systems and not only the items at hand, so labelling every item does not make it exact.
    /// `judged` gives the group and the reviewer's rating of each slice's items. A group that is in both slices, such
    /// as a prompt that both answered, pairs them.
    pub fn difference(&self, slices: [&SliceSample; 2], judged: [&[(Group, f64)]; 2], tail: f64) -> Estimate {
        let [first, second] = match slices.map(|slice| self.bounds(slice, 1.0, tail)) {
            [Estimate::Defined(first), Estimate::Defined(second)] => [first, second],
            [undefined @ Estimate::Undefined(_), _] | [_, undefined] => return undefined,
        };
        // The judged items are themselves a sample of what each system makes.
        let of_judged = judged.map(|judged| {
            let variance = Statistic::mean(judged.iter().copied(), 0.0).map_or(0.0, |mean| mean.variance);
            self.slope * normal_quantile(tail) * variance.sqrt()
        });
        let half_widths =
            |it: super::Interval, more: f64| [it.value - it.low, it.high - it.value].map(|own| own.hypot(more));
        let (of_first, of_second) = (half_widths(first, of_judged[0]), half_widths(second, of_judged[1]));
        // The method of variance estimates recovery (Zou and Donner, 2008) keeps the skew of each slice's own interval.
        let correlation = self.correlation(slices, judged);
        let combined = |a: f64, b: f64| (a * a + b * b - 2.0 * correlation * a * b).sqrt();
        let (below, above) = (combined(of_second[0], of_first[1]), combined(of_second[1], of_first[0]));
        self.as_difference(second.value - first.value, [below, above], tail)
    }

    /// The same difference if the reviewer errs on both slices as it does on the labelled items of `pooled`. The error
    /// of those rates is then shared, and mostly cancels.
    pub fn stable_difference(&self, pooled: &SliceSample, judged: [&[(Group, f64)]; 2], tail: f64) -> Estimate {
        let Some(response) = pooled.response() else { return Estimate::undefined(TOO_WEAK) };
        let means = judged.map(|judged| response.mean(judged.iter().copied()));
        let [Some(first), Some(second)] = means else { return Estimate::undefined(TOO_FEW) };
        let value = (second.value - first.value) / response.slope;
        let variance = first.variance + second.variance + value * value * response.slope_variance;
        self.as_difference(value, [-normal_quantile(tail) * variance.sqrt() / response.slope; 2], tail)
    }

    fn as_difference(&self, value: f64, [below, above]: [f64; 2], tail: f64) -> Estimate {
        let span = self.ends[1] - self.ends[0];
        Estimate::new(value, value - below, value + above, 1.0 - 2.0 * tail).clamped(-span, span)
    }

    /// The correlation between the errors of the two slices' means, from each group's part in both.
    fn correlation(&self, slices: [&SliceSample; 2], judged: [&[(Group, f64)]; 2]) -> f64 {
        let mut parts = Vec::new();
        for (side, slice) in slices.into_iter().enumerate() {
            let (mean, items) = (slice.judged.mean().unwrap_or(0.0), slice.judged.count);
            let of_judged = judged[side].iter().map(|&(group, rating)| (group, self.slope * (rating - mean) / items));
            let residuals = slice.labelled.iter().zip(scores::residuals(slice, self.slope));
            let of_labelled = residuals.map(|(it, residual)| (it.group, residual / slice.count()));
            let on_side = |part| if side == 0 { [part, 0.0] } else { [0.0, part] };
            parts.extend(of_judged.chain(of_labelled).map(|(group, part)| (group, on_side(part))));
        }
        let parts = Groups::new(parts.iter().map(|part| part.0)).totals(parts.iter().map(|part| part.1));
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

    /// From each labelled item's rating and label, and the ratings of the others.
    fn sample(labelled: &[(f64, f64)], unlabelled: impl Iterator<Item = f64>) -> SliceSample {
        let item = |&(reviewer, human): &(f64, f64)| Labelled { group: None, reviewer, human, weight: 1.0 };
        let judged = labelled.iter().map(|it| it.0).chain(unlabelled).collect();
        SliceSample::new(judged, labelled.iter().map(item).collect())
    }

    fn fifty_labels() -> SliceSample {
        let counts = [((0.0, 0.0), 16), ((1.0, 0.0), 4), ((0.0, 1.0), 3), ((1.0, 1.0), 27)];
        let labelled: Vec<_> = counts.into_iter().flat_map(|(pair, count)| vec![pair; count]).collect();
        sample(&labelled, (0..200).map(|item| f64::from(item < 140)))
    }

    fn mean(slice: &SliceSample, two_levels: bool, method: Method) -> Estimate {
        MeanModel::fit(std::slice::from_ref(slice), [0.0, 1.0], two_levels, method).mean(slice, 0.025)
    }

    /// `ppi_mean_pointestimate` in ppi-python 0.2.3.
    #[test]
    fn one_slice_of_scores_has_the_value_of_ppi_python() {
        assert_close(mean(&fifty_labels(), false, Method::GivenRating).value(), 0.649545636);
    }

    /// The formulas of Begg and Greenes, and of Rogan and Gladen, by hand. The reviewer passed 171 of 250 items.
    #[test]
    fn a_pass_rate_has_the_value_of_its_textbook_formula() {
        let value = |method| mean(&fifty_labels(), true, method).value();
        assert_close(value(Method::GivenRating), 171.0 / 250.0 * 27.0 / 31.0 + 79.0 / 250.0 * 3.0 / 19.0);
        assert_close(value(Method::ErrorRates), (171.0 / 250.0 - 0.2) / (0.9 - 0.2));
        assert_close(value(Method::LabelsAlone), 0.6);
        assert_close(mean(&fifty_labels(), false, Method::ErrorRates).value(), (171.0 / 250.0 - 0.2) / (0.9 - 0.2));
    }

    /// By the beta-binomial under Jeffreys' prior, 16 more items all pass about three times in ten after 13 of 14.
    #[test]
    fn the_few_unlabelled_items_of_a_small_slice_may_all_pass() {
        let labelled = [vec![(1.0, 1.0); 13], vec![(1.0, 0.0)]].concat();
        let slice = sample(&labelled, std::iter::repeat_n(1.0, 16));
        assert_close(mean(&slice, true, Method::GivenRating).interval().unwrap().high, 29.0 / 30.0);
    }

    /// Picked by label, the reviewer would flag a quarter of the good work, but it flags a tenth of the log.
    #[test]
    fn a_reading_that_the_log_rules_out_leaves_the_other() {
        let labelled = [vec![(0.0, 0.0); 33], vec![(0.0, 1.0); 17], vec![(1.0, 1.0); 50]].concat();
        let slice = sample(&labelled, (0..1900).map(|item| f64::from(item >= 150)));
        let [by_label, by_rating] = [Method::ErrorRates, Method::GivenRating].map(|method| mean(&slice, true, method));
        assert_eq!(by_label.value(), None);
        assert_eq!(Estimate::covering([by_label, by_rating.clone()]), by_rating);
    }

    #[test]
    fn a_slice_takes_no_offset_from_another() {
        let scored = |bias: f64| {
            let labelled: Vec<_> = (0..30).map(|item| f64::from(item % 3 + 2)).map(|it| (it + bias, it)).collect();
            sample(&labelled, (0..300).map(|item| f64::from(item % 3 + 2) + bias))
        };
        let slices = [scored(1.0), scored(-1.0)];
        let model = MeanModel::fit(&slices, [1.0, 5.0], false, Method::GivenRating);
        slices.iter().for_each(|slice| assert_close(model.mean(slice, 0.025).value(), 3.0));
    }

    #[test]
    fn labels_that_never_vary_leave_doubt_until_every_item_has_one() {
        for two_levels in [false, true] {
            let low = |unlabelled| {
                let slice = sample(&[(1.0, 1.0); 20], std::iter::repeat_n(1.0, unlabelled));
                mean(&slice, two_levels, Method::GivenRating).interval().unwrap().low
            };
            assert!(low(1000) < 0.9 && low(1) < 1.0 && low(0) == 1.0, "{}", low(1000));
        }
    }
}

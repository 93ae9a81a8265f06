//! Krippendorff's alpha: agreement among any number of raters, each of whom may skip any item.

use super::{Estimate, Group, Groups, Moments, Statistic};

/// One rater's value for an item. A rater with several values shares a weight of 1 among them.
#[derive(Debug, Clone, Copy)]
pub struct Coding {
    pub rater: u32,
    pub weight: f32,
    /// Under the nominal metric, the number of a category.
    pub value: f64,
}

#[derive(Debug, Clone, Copy)]
pub enum Metric {
    Nominal { categories: usize },
    Interval,
}

/// `items` visits each item's codings, with a rater's own together, and the key of its group. It is called twice.
/// Each bound is one-sided at `tail`.
pub fn krippendorff_alpha(metric: Metric, tail: f64, items: impl Fn(&mut dyn FnMut(&[Coding], Group))) -> Estimate {
    let (mut pool, mut scratch) = (ValuePool::new(metric), ValuePool::new(metric));
    let (mut disagreements, mut groups, mut ends) = (Vec::new(), Vec::new(), [f64::MAX, f64::MIN]);
    items(&mut |codings, group| {
        let disagreement = disagreement(codings, &mut scratch);
        if disagreement.is_some() {
            pool.add(codings, 1.0);
            ends = codings.iter().fold(ends, |[low, high], coding| [low.min(coding.value), high.max(coding.value)]);
            groups.push(group);
        }
        disagreements.push(disagreement);
    });
    let groups = Groups::new(groups.into_iter());
    let observed: f64 = disagreements.iter().flatten().sum();
    let alpha = |pool: &ValuePool, observed: f64| {
        let expected = pool.distance();
        (expected > 1e-9).then(|| 1.0 - (pool.values.count - 1.0) * observed / expected)
    };
    let Some(value) = alpha(&pool, observed) else {
        return Estimate::undefined(if pool.values.count > 0.0 {
            "every rating is the same"
        } else {
            "no item has two raters"
        });
    };
    let (mut left_out, mut own) = (Vec::new(), disagreements.iter());
    items(&mut |codings, _| {
        let Some(Some(disagreement)) = own.next() else { return };
        pool.add(codings, -1.0);
        // With the one item that varies left out, nothing is left to agree on.
        left_out.push(alpha(&pool, observed - disagreement).unwrap_or(0.0));
        pool.add(codings, 1.0);
    });
    let worst_influence = pool.rare_items(ends).map(|values| {
        let codings = [0, 1].map(|rater| Coding { rater, weight: 1.0, value: values[rater as usize] });
        let mut with = pool.clone();
        with.add(&codings, 1.0);
        let observed = observed + disagreement(&codings, &mut scratch).unwrap_or(0.0);
        alpha(&with, observed).map_or(0.0, |alpha| (alpha - value).abs())
    });
    let alpha = Statistic::jackknife(value, &left_out, worst_influence, &groups);
    alpha.map_or_else(|| Estimate::undefined("fewer than two items"), |alpha| alpha.bounds(tail).clamped(-1.0, 1.0))
}

/// Fleiss' kappa, from the nominal alpha of so many `ratings`. It differs only in that its chance pairs a rating with
/// itself too (Krippendorff, 2004), and so it carries over to items that differ in their number of raters.
pub fn fleiss_kappa(nominal_alpha: Estimate, ratings: usize) -> Estimate {
    nominal_alpha.map(|alpha| 1.0 - (1.0 - alpha) * ratings as f64 / (ratings as f64 - 1.0)).clamped(-1.0, 1.0)
}

/// The distance between the item's raters, or `None` if it has only one.
fn disagreement(codings: &[Coding], scratch: &mut ValuePool) -> Option<f64> {
    let mut distance = |codings: &[Coding]| {
        scratch.add(codings, 1.0);
        let distance = scratch.distance();
        scratch.add(codings, -1.0);
        scratch.values = Moments::default();
        distance
    };
    let (mut raters, mut within_raters) = (0.0, 0.0);
    for own in codings.chunk_by(|a, b| a.rater == b.rater) {
        raters += 1.0;
        within_raters += if own.len() > 1 { distance(own) } else { 0.0 };
    }
    (raters > 1.0).then(|| (distance(codings) - within_raters) / (raters - 1.0))
}

/// Enough about some values to give the summed distance between every two of them.
#[derive(Clone)]
struct ValuePool {
    values: Moments,
    /// Under the nominal metric, the weight of each category, and the sum of their squares.
    categories: Vec<f64>,
    squares: f64,
}

impl ValuePool {
    fn new(metric: Metric) -> Self {
        let categories = if let Metric::Nominal { categories } = metric { categories } else { 0 };
        Self { values: Moments::default(), categories: vec![0.0; categories], squares: 0.0 }
    }

    #[inline]
    fn add(&mut self, codings: &[Coding], sign: f64) {
        for coding in codings {
            let weight = sign * f64::from(coding.weight);
            self.values.add(coding.value, weight);
            if let Some(count) = self.categories.get_mut(coding.value as usize) {
                self.squares += weight * (2.0 * *count + weight);
                *count += weight;
            }
        }
    }

    /// Two items of two ratings that a small sample may lack: a disagreement, and an agreement on a rare value.
    fn rare_items(&self, [lowest, highest]: [f64; 2]) -> [[f64; 2]; 2] {
        let categories = &self.categories;
        if categories.is_empty() {
            let mean = self.values.mean().unwrap_or(0.0);
            let rare = if mean - lowest > highest - mean { lowest } else { highest };
            return [[mean, rare], [rare, rare]];
        }
        let used = || (0..categories.len()).filter(|&category| categories[category] > 1e-9);
        let by_weight = |a: &usize, b: &usize| categories[*a].total_cmp(&categories[*b]);
        let [common, rare] = [used().max_by(by_weight), used().min_by(by_weight)].map(|it| it.unwrap_or(0) as f64);
        [[common, rare], [rare, rare]]
    }

    fn distance(&self) -> f64 {
        let Self { values, categories, squares } = self;
        if categories.is_empty() {
            2.0 * values.count * values.sum_of_squares()
        } else {
            values.count.powi(2) - squares
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    fn alpha(metric: Metric, items: &[&[u8]]) -> Estimate {
        let code = |(rater, &value): (usize, &u8)| Coding { rater: rater as u32, weight: 1.0, value: value.into() };
        krippendorff_alpha(metric, 0.025, |visit| {
            items.iter().for_each(|item| visit(&item.iter().enumerate().map(code).collect::<Vec<_>>(), None))
        })
    }

    #[test]
    fn alpha_matches_the_krippendorff_package_and_its_interval_holds_the_plain_jackknife() {
        let items: &[&[u8]] = &[&[0, 0, 1], &[2, 2], &[3], &[1, 1, 1, 3], &[4, 3, 4], &[0, 0], &[2, 1, 2], &[4, 4, 4]];
        let [nominal, interval] = [Metric::Nominal { categories: 5 }, Metric::Interval]
            .map(|metric| alpha(metric, items).interval().unwrap());
        assert_close(nominal.value, 0.515923567);
        assert!((0.0..0.165245745).contains(&nominal.low), "{nominal:?}");
        assert_close(interval.value, 0.845168801);
        assert!((0.3..0.565000818).contains(&interval.low), "{interval:?}");
    }

    #[test]
    fn fleiss_kappa_matches_statsmodels() {
        let items: &[&[u8]] = &[&[0, 0, 0, 1], &[1, 1, 1, 1], &[0, 2, 2, 2], &[2, 2, 2, 2], &[0, 0, 1, 2]];
        assert_close(fleiss_kappa(alpha(Metric::Nominal { categories: 3 }, items), 20).value(), 0.444444444);
    }

    #[test]
    fn perfect_agreement_on_a_few_items_leaves_doubt() {
        for metric in [Metric::Nominal { categories: 2 }, Metric::Interval] {
            let found = alpha(metric, &[&[0u8, 0][..], &[1, 1]].repeat(5)).interval().unwrap();
            assert!(found.value == 1.0 && found.low < 0.9, "{found:?}");
        }
    }

    #[test]
    fn alpha_is_undefined_without_overlap_or_variety() {
        assert_eq!(alpha(Metric::Interval, &[&[1], &[2]]).value(), None);
        assert_eq!(alpha(Metric::Nominal { categories: 2 }, &[&[1, 1], &[1, 1]]).value(), None);
    }
}

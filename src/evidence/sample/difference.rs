//! How much better one cell agrees with people than another, on the labelled items that both rated.

use itertools::Itertools;

use super::Sample;
use crate::{
    ratings::{RatingPair, join},
    stats::{Estimate, Statistic, kappa_difference},
    words::count,
};

/// One item's pairs in the first sample and in the second.
pub type SharedItem<'a> = [&'a [RatingPair]; 2];

/// The second kappa minus the first, under each reading.
pub struct KappaDifference(Vec<Statistic>);

impl KappaDifference {
    /// The difference with bounds that hold for so many `comparisons` at once, each one-sided at `tail`.
    pub fn estimate(&self, comparisons: usize, tail: f64) -> Estimate {
        Estimate::covering(self.0.iter().map(|it| it.largest_of(comparisons).bounds(tail).clamped(-2.0, 2.0)))
    }

    /// The two-sided p-value against no difference, under the reading that shows one least.
    pub fn p_value(&self) -> f64 {
        self.0.iter().map(|it| 2.0 * it.tails(0.0)[usize::from(self.value() < 0.0)]).fold(0.0, f64::max).min(1.0)
    }

    pub fn value(&self) -> f64 {
        self.0[0].value
    }
}

impl Sample<'_> {
    /// The items that `first` has too.
    pub fn shared_with<'s>(&'s self, first: &'s Sample) -> Vec<SharedItem<'s>> {
        join(&first.pairs, &self.pairs).map(<[_; 2]>::from).collect()
    }

    /// For each reading, the weights of the items that `first` has too. Both samples were picked in the same way, so
    /// the weights come from the one whose log shows how.
    pub fn shared_weights(&self, first: &Sample) -> Vec<Vec<f64>> {
        let shows_it = |sample: &Sample| (sample.design.sides.len(), sample.is_weighted());
        let [source, other]: [&Sample; 2] =
            if shows_it(first) > shows_it(self) { [first, self] } else { [self, first] };
        let under = |reading| {
            let weights = source.items().zip(source.item_weights(reading));
            weights.filter(|(item, _)| other.has(item[0].item)).map(|(_, weight)| weight).collect()
        };
        source.readings().map(under).collect()
    }

    /// This sample's kappa minus that of `first`, or a clause that says why there is no difference to give.
    pub fn difference<'s>(&'s self, first: &'s Sample) -> Result<KappaDifference, String> {
        if !self.scale().is_like(first.scale()) {
            return Err("their scales differ".into());
        }
        let shared = self.shared_with(first);
        let groups = self.ratings.groups.among(shared.iter().map(|[_, own]| own[0].item));
        let independent = groups.count().unwrap_or(shared.len()) as u64;
        if independent < self.ratings.settings.trust.min_human.max(2) {
            let unit = if groups.count().is_some() { "labelled group" } else { "labelled item" };
            return Err(format!("they share {}", count(independent, unit)));
        }
        let one_class = "people gave every item the same rating";
        if shared.iter().flat_map(|[_, own]| *own).map(|pair| pair.human_level).all_equal() {
            return Err(one_class.into());
        }
        if let Some(flaw) = self.flaw() {
            return Err(flaw);
        }
        let weighed = |(item, &weight): (&SharedItem<'s>, &f64)| {
            let square = move |pair: &RatingPair| RatingPair { weight: pair.weight * weight, ..*pair }.square();
            item.map(|pairs| pairs.iter().map(square))
        };
        let under = |weights: Vec<f64>| {
            let items = shared.iter().zip(&weights).map(weighed);
            kappa_difference(self.scale().levels(), self.kappa_weights(), items, &groups).ok_or(one_class)
        };
        Ok(KappaDifference(self.shared_weights(first).into_iter().map(under).try_collect()?))
    }
}

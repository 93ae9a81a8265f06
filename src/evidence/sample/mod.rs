//! Some of a cell's pairs, with the weights and the groups that every figure on them needs.

mod difference;
mod figures;

use std::{borrow::Cow, ops::Deref, sync::OnceLock};

pub use difference::SharedItem;
use figures::Counted;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::picking::Design;
pub use super::picking::Reading;
use crate::{
    ingest::ItemId,
    ratings::{Cell, RatingPair, Ratings, Scale, by_item, has_item},
    stats::Weights,
};

/// Decides which items a thinned sample keeps. It differs from the holdout's seed, so that the two are independent.
const THINNING_SEED: u64 = 0x7468_696e_6e65_6431;

/// Some of a cell's pairs, sorted by item.
pub struct Sample<'a> {
    ratings: &'a Ratings,
    pub cell: &'a Cell,
    pub design: Design,
    pairs: Cow<'a, [RatingPair]>,
    counted: OnceLock<Counted>,
}

impl<'a> Sample<'a> {
    pub(super) fn new(ratings: &'a Ratings, cell: &'a Cell, design: Design, pairs: Cow<'a, [RatingPair]>) -> Self {
        Self { ratings, cell, design, pairs, counted: OnceLock::new() }
    }

    pub fn scale(&self) -> &'a Scale {
        self.ratings.scale(self.cell)
    }

    /// The weights of its kappa.
    pub fn kappa_weights(&self) -> Weights {
        self.scale().weights(self.ratings.settings.trust.weights)
    }

    /// Each item's pairs, whose weights are their shares of it. Only a thinned sample's items all weigh the same.
    pub fn items(&self) -> impl Iterator<Item = &[RatingPair]> + Clone {
        by_item(&self.pairs)
    }

    /// Every pair, sorted by item.
    pub fn pairs(&self) -> &[RatingPair] {
        &self.pairs
    }

    /// How many items it has.
    pub fn count(&self) -> u64 {
        self.items().count() as u64
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn has(&self, item: ItemId) -> bool {
        has_item(&self.pairs, item)
    }

    /// Whether any item weighs more than another.
    pub fn is_weighted(&self) -> bool {
        self.design.weights.is_some() || !self.design.sides.is_empty()
    }

    /// Whether some label stands for this item of the log. None does outside the slices that labels were served for.
    pub fn reaches(&self, item: ItemId) -> bool {
        self.design.weights.as_ref().is_none_or(|weights| weights.unreached.binary_search(&item).is_err())
    }

    /// The readings under which a figure has to hold. The first gives its value.
    pub fn readings(&self) -> impl Iterator<Item = Reading> + Clone + use<> {
        let sides = self.design.sides;
        sides.iter().copied().map(Some).chain(sides.is_empty().then_some(None))
    }

    pub fn first_reading(&self) -> Reading {
        self.design.sides.first().copied()
    }

    /// Other pairs of the same cell, which were picked in the same way. They may come in any order.
    pub fn with(&self, pairs: impl IntoIterator<Item = RatingPair>) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_key(|pair| pair.item);
        Self::new(self.ratings, self.cell, self.design.clone(), pairs.into())
    }

    /// The items whose pairs pass `is_kept`.
    pub fn only(&self, is_kept: impl Fn(&[RatingPair]) -> bool) -> Self {
        self.with(self.items().filter(|item| is_kept(item)).flatten().copied())
    }

    /// The sample with `pairs`, which are sorted by item, in the place of its own on the same items.
    pub fn replacing(&self, pairs: &[RatingPair]) -> Self {
        self.with(self.pairs.iter().filter(|pair| !has_item(pairs, pair.item)).chain(pairs).copied())
    }

    /// The sample as one from a part of the log. `counts` gives that part's ratings by level, if the weights need them.
    pub fn within(self, counts: impl FnOnce() -> Vec<f64>) -> Self {
        let design = if self.design.sides.is_empty() { self.design } else { self.design.of_log(&counts()) };
        Self::new(self.ratings, self.cell, design, self.pairs)
    }

    /// The same pairs, taken for a uniform sample.
    pub fn unweighted(self) -> Self {
        let design = Design { strata: self.design.strata, log: self.design.log, ..Design::default() };
        Self::new(self.ratings, self.cell, design, self.pairs)
    }

    /// A uniform sample, for a method that takes no weights. Each item is kept with a chance in proportion to its weight.
    pub fn thinned(&self) -> Self {
        if !self.is_weighted() {
            return Self::new(self.ratings, self.cell, self.design.clone(), self.pairs.clone());
        }
        let weights = self.item_weights(self.first_reading());
        let is_kept = |(item, weight): &(&[RatingPair], f64)| {
            let key = self.ratings.groups.split_key(&self.ratings.rows, item[0].item);
            xxh3_64_with_seed(&key.to_le_bytes(), THINNING_SEED) as f64 <= weight * u64::MAX as f64
        };
        self.with(self.items().zip(weights).filter(is_kept).flat_map(|(item, _)| item).copied()).unweighted()
    }
}

/// A sample without a held-out item, which is the only kind that can name its items.
pub struct OpenSample<'a>(pub(super) Sample<'a>);

impl<'a> OpenSample<'a> {
    /// Each item's id and its pairs.
    pub fn named(&self) -> impl Iterator<Item = (&'a str, &[RatingPair])> {
        self.0.items().map(|item| (self.0.ratings.rows.items.name(item[0].item), item))
    }
}

impl<'a> Deref for OpenSample<'a> {
    type Target = Sample<'a>;

    fn deref(&self) -> &Sample<'a> {
        &self.0
    }
}

/// Of one item's pairs, those of the last round that has gold. They weigh the same as one another.
#[inline]
pub fn last_round<'a>(ratings: &Ratings, item: &'a [RatingPair]) -> &'a [RatingPair] {
    let round = |pair: &RatingPair| ratings.rows.columns.round(pair.row);
    item.chunk_by(|a, b| round(a) == round(b)).next_back().unwrap_or(item)
}

/// The mean of a figure over one item's pairs.
#[inline]
pub fn item_mean(item: &[RatingPair], figure: impl Fn(&RatingPair) -> f64) -> f64 {
    item.iter().map(|pair| pair.weight * figure(pair)).sum()
}

/// How far the reviewer is from people on one item, from 0 to 1.
pub fn item_error(scale: &Scale, weights: Weights, item: &[RatingPair]) -> f64 {
    item_mean(item, |pair| scale.distance(weights, pair.human_level, pair.reviewer_level))
}

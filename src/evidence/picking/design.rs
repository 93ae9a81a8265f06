//! How a cell's labelled items stand for the items of its log.

use std::{cmp::Reverse, sync::Arc};

use foldhash::HashMap;

use crate::{ingest::ItemId, ratings::Scale, report::Picking, stats::Side};

/// A scale with more levels than this is cut into this many strata, since each stratum needs labels of its own.
const MOST_STRATA: usize = 11;

/// The share of a log that may be of a kind that no label is. The figures then leave it out.
pub const MOST_UNREACHED: f64 = 0.05;

/// One way to weigh the labels: within ratings, within people's labels, or not at all.
pub type Reading = Option<Side>;

/// The weights that the items have before any reading.
#[derive(Default)]
pub struct ItemWeights {
    pub of_item: HashMap<ItemId, f64>,
    /// The weight of an item that is not listed.
    pub of_others: f64,
    /// The items of the log, sorted, that no label stands for.
    pub unreached: Vec<ItemId>,
}

/// How the labels were picked. It is cheap to clone.
#[derive(Clone, Default)]
pub struct Design {
    /// What the report calls it.
    pub picking: Picking,
    /// A figure has to hold under each of these. Without any, the items are a uniform sample.
    pub sides: &'static [Side],
    /// `None` if every item weighs the same.
    pub weights: Option<Arc<ItemWeights>>,
    /// The stratum of each level of the scale, and the log's ratings in each stratum.
    pub strata: Arc<[usize]>,
    pub log: Arc<[f64]>,
    /// A clause that says how the labelled items differ from the rest, if they do and nobody has said why.
    pub gap: Option<String>,
    /// The labels are taken for a random sample, though they are split as evenly as picked ones are.
    pub is_evenly_split: bool,
    /// A clause that says why the labels cannot stand for the log, whatever their pairs are.
    pub flaw: Option<String>,
}

impl Design {
    /// The design of a uniform sample from a log that has these `counts` of each level.
    pub fn uniform(scale: &Scale, counts: &[f64]) -> Self {
        let levels = scale.levels();
        let mut strata: Vec<_> = (0..levels).map(|level| level * MOST_STRATA.min(levels) / levels).collect();
        if !scale.ordered && levels > MOST_STRATA {
            let mut commonest_first = Vec::from_iter(0..levels);
            commonest_first.sort_by_key(|&level| Reverse(counts[level] as u64));
            commonest_first.into_iter().enumerate().for_each(|(rank, level)| strata[level] = rank.min(MOST_STRATA - 1));
        }
        Self { strata: strata.into(), ..Self::default() }.of_log(counts)
    }

    /// The same design, for a log that has these `counts` of each level.
    pub fn of_log(self, counts: &[f64]) -> Self {
        let mut log = vec![0.0; self.strata.len().min(MOST_STRATA)];
        self.strata.iter().zip(counts).for_each(|(&stratum, count)| log[stratum] += count);
        Self { log: log.into(), ..self }
    }

    pub fn weight(&self, item: ItemId) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| *weights.of_item.get(&item).unwrap_or(&weights.of_others))
    }
}

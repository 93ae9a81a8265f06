//! The labelled items of one dimension, with what each of a few reviewers said of them.

use super::rule::{Opinion, RoutingRule};
use crate::{
    evidence::{Evidence, Sample, last_round},
    ratings::{Cell, RatingPair},
};

/// One cell's view of one labelled item.
#[derive(Clone, Default)]
struct CellOnItem {
    opinion: Option<Opinion>,
    /// The pairs of its last labelled round, which weigh 1 in all. It is empty if the cell did not rate the item.
    pairs: smallvec::SmallVec<[RatingPair; 1]>,
}

/// A table of labelled items by cells, so that trying a rule needs no search.
pub struct LabelledOpinions<'a> {
    pub evidence: &'a Evidence,
    pub cells: Vec<&'a Cell>,
    /// Each cell's deciding sample.
    pub samples: Vec<Sample<'a>>,
    /// A row for each item that any of the cells rated, and in it an entry for each cell.
    entries: Vec<CellOnItem>,
}

impl<'a> LabelledOpinions<'a> {
    pub fn new(evidence: &'a Evidence, cells: Vec<&'a Cell>) -> Self {
        let samples: Vec<_> = cells.iter().map(|cell| evidence.deciding(cell)).collect();
        let mut items: Vec<_> = samples.iter().flat_map(Sample::items).map(|pairs| pairs[0].item).collect();
        items.sort();
        items.dedup();
        let mut entries = vec![CellOnItem::default(); items.len() * cells.len()];
        for (column, sample) in samples.iter().enumerate() {
            for pairs in sample.items().map(|item| last_round(evidence, item)) {
                let item = pairs[0].item;
                let opinion = Opinion::of(item, pairs.iter().map(|pair| (pair.reviewer_level, pair.row)));
                let pairs = pairs.iter().map(|pair| RatingPair { weight: 1.0 / pairs.len() as f64, ..*pair }).collect();
                entries[items.partition_point(|&other| other < item) * cells.len() + column] =
                    CellOnItem { opinion, pairs };
            }
        }
        Self { evidence, cells, samples, entries }
    }

    pub fn items(&self) -> usize {
        self.entries.len() / self.cells.len()
    }

    /// One cell's opinions.
    pub fn of_member(&self, member: usize) -> impl Iterator<Item = Opinion> {
        self.entries.chunks(self.cells.len()).filter_map(move |item| item[member].opinion)
    }

    /// The rule's rating of each item that it admits, beside people's. The members agree on those, so the first one's
    /// pairs speak for all.
    pub fn sample(&self, rule: &RoutingRule) -> Sample<'a> {
        let items = self.entries.chunks(self.cells.len());
        let admitted =
            items.filter(|item| rule.rating(self.evidence, &self.cells, |member| item[member].opinion).is_some());
        self.samples[rule.members[0]].with(admitted.flat_map(|item| item[rule.members[0]].pairs.iter().copied()))
    }

    /// The same, weighed to the items of the log that the rule admits.
    pub fn weighed_sample(&self, rule: &RoutingRule) -> Sample<'a> {
        self.sample(rule).within(|| {
            let mut counts = vec![0.0; self.evidence.scale(self.cells[0]).levels()];
            rule.apply(self.evidence, &self.cells).for_each(|(_, level)| counts[usize::from(level)] += 1.0);
            counts
        })
    }
}

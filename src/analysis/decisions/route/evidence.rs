//! The labelled items of one dimension, with what each of a few reviewers said of them.

use super::rule::{Opinion, RoutingRule};
use crate::{
    analysis::{current::CurrentRatings, paired::last_round},
    ratings::{Cell, FAIL, RatingPair, cell_ratings::by_item},
};

/// One cell's view of one labelled item.
#[derive(Clone, Copy, Default)]
struct CellOnItem<'a> {
    opinion: Option<Opinion>,
    /// It is empty if the cell did not rate the item.
    pairs: &'a [RatingPair],
}

/// A table of labelled items by cells, so that trying a rule needs no search.
pub struct LabelledOpinions<'a> {
    pub ratings: &'a CurrentRatings,
    pub cells: Vec<&'a Cell>,
    /// A row for each item that any of the cells rated, and in it an entry for each cell.
    entries: Vec<CellOnItem<'a>>,
}

impl<'a> LabelledOpinions<'a> {
    pub fn new(ratings: &'a CurrentRatings, cells: Vec<&'a Cell>) -> Self {
        let mut items: Vec<_> =
            cells.iter().flat_map(|cell| ratings.deciding_pairs(cell)).map(|pair| pair.item).collect();
        items.sort();
        items.dedup();
        let mut entries = vec![CellOnItem::default(); items.len() * cells.len()];
        for (column, cell) in cells.iter().enumerate() {
            for pairs in by_item(ratings.deciding_pairs(cell)).map(|item| last_round(ratings, item)) {
                let item = pairs[0].item;
                let opinion = Opinion::of(item, pairs.iter().map(|pair| (pair.reviewer_level, pair.row)));
                entries[items.partition_point(|&other| other < item) * cells.len() + column] =
                    CellOnItem { opinion, pairs };
            }
        }
        Self { ratings, cells, entries }
    }

    pub fn items(&self) -> usize {
        self.entries.len() / self.cells.len()
    }

    /// One cell's opinions.
    pub fn opinions(&self, member: usize) -> impl Iterator<Item = Opinion> {
        self.entries.chunks(self.cells.len()).filter_map(move |item| item[member].opinion)
    }

    /// The rule's rating of each item that it admits, beside people's. Each item weighs 1.
    pub fn pairs(&self, rule: &RoutingRule) -> impl Iterator<Item = RatingPair> {
        let admitted = self.entries.chunks(self.cells.len());
        let admitted =
            admitted.filter(|item| rule.rating(self.ratings, &self.cells, |member| item[member].opinion).is_some());
        // The members agree on these items, so the first one's pairs speak for all.
        admitted
            .map(|item| item[rule.members[0]].pairs)
            .flat_map(|pairs| pairs.iter().map(move |pair| RatingPair { weight: 1.0 / pairs.len() as f64, ..*pair }))
    }

    /// On pass/fail: for each item that people failed, one of its pairs and the share of the item that failed.
    pub fn failures(&self) -> impl Iterator<Item = (&RatingPair, f64)> {
        self.entries.chunks(self.cells.len()).filter_map(|item| {
            let pairs = item.iter().map(|entry| entry.pairs).find(|pairs| !pairs.is_empty())?;
            let failed = pairs.iter().filter(|pair| pair.human_level == FAIL).count();
            (failed > 0).then(|| (&pairs[0], failed as f64 / pairs.len() as f64))
        })
    }
}

//! The score of each round of a review loop.

use smallvec::SmallVec;

use super::{Catalogue, reviews::Review};
use crate::ingest::ItemId;

/// An item, dimension and version with scores in two or more rounds.
#[derive(Debug, Clone)]
pub struct Loop {
    pub item: ItemId,
    /// The position in `Cells::panels` of the loop's dimension and version.
    pub panel: usize,
    /// Each scored round, with the mean over reviewers.
    pub scores: Box<[(i64, f64)]>,
    /// The highest minus the lowest reviewer's score in the last scored round.
    pub spread: f64,
}

impl Catalogue {
    /// The item's review loop, if it has one. `reviews` are the item's reviews in one dimension and version.
    pub(super) fn review_loop(&self, item: ItemId, reviews: &[Review]) -> Option<Loop> {
        let has_left_the_log = || reviews.iter().all(|review| self.rows.row_kind(review.row).remembered);
        if reviews.iter().all(|review| review.round == reviews[0].round) || has_left_the_log() {
            return None;
        }
        let score = |same_round: &[Review]| {
            let last = same_round.last()?;
            let placement = self.cells.placement(self.rows.columns.row_kind_id(last.row))?;
            let (scale, raw_score) = (&self.scales[placement.scale], self.rows.columns.score(last.row));
            Some((last.round?, scale.loop_score(placement.reader, last.reading, raw_score)?))
        };
        let mut scores: SmallVec<[_; 32]> =
            reviews.chunk_by(|a, b| (a.cell, a.round) == (b.cell, b.round)).filter_map(score).collect();
        scores.sort_by_key(|(round, _)| *round);
        let rounds = || scores.chunk_by(|a, b| a.0 == b.0);
        let last = rounds().next_back().filter(|last| last.len() < scores.len())?.iter().map(|(_, score)| *score);
        let mean = |round: &[(i32, f64)]| {
            (round[0].0.into(), round.iter().map(|(_, score)| score).sum::<f64>() / round.len() as f64)
        };
        Some(Loop {
            item,
            panel: self.cells[reviews[0].cell].panel,
            scores: rounds().map(mean).collect(),
            spread: last.clone().fold(f64::MIN, f64::max) - last.fold(f64::MAX, f64::min),
        })
    }
}

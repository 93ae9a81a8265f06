//! The score of each round of a review loop.

use smallvec::SmallVec;

use super::{Catalogue, reviews::Review};
use crate::ingest::ItemId;

/// An item, dimension and version with scores in two or more rounds.
#[derive(Debug, Clone)]
pub struct Loop {
    pub item: ItemId,
    /// The position of its panel.
    pub panel: usize,
    /// Each scored round, with the mean over reviewers.
    pub scores: Box<[(i64, f64)]>,
    /// The highest minus the lowest reviewer's score in the last of them.
    pub spread: f64,
}

impl Catalogue {
    /// `entries` are one panel's for the item.
    pub(super) fn review_loop(&self, item: ItemId, entries: &[Review]) -> Option<Loop> {
        if entries.iter().all(|entry| entry.round == entries[0].round) {
            return None;
        }
        let score = |same_round: &[Review]| {
            let last = same_round.last()?;
            let placement = self.cells.placement(self.rows.columns.row_kind_id(last.row))?;
            Some((
                last.round?,
                self.scales[placement.scale].loop_score(
                    placement.reader,
                    last.reading,
                    self.rows.columns.score(last.row),
                )?,
            ))
        };
        let mut scores: SmallVec<[_; 32]> =
            entries.chunk_by(|a, b| (a.cell, a.round) == (b.cell, b.round)).filter_map(score).collect();
        scores.sort_by_key(|(round, _)| *round);
        let rounds = || scores.chunk_by(|a, b| a.0 == b.0);
        let last = rounds().next_back().filter(|last| last.len() < scores.len())?.iter().map(|(_, score)| *score);
        let mean = |round: &[(i32, f64)]| {
            (round[0].0.into(), round.iter().map(|(_, score)| score).sum::<f64>() / round.len() as f64)
        };
        Some(Loop {
            item,
            panel: self.cells[entries[0].cell].panel,
            scores: rounds().map(mean).collect(),
            spread: last.clone().fold(f64::MIN, f64::max) - last.fold(f64::MAX, f64::min),
        })
    }
}

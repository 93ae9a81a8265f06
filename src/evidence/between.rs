//! The labels that were served only because two cells differ on their items.

use super::Evidence;
use crate::{
    ratings::{Cell, Level, RatingPair, Vote, cell_ratings::of_item, consensus},
    settings::{Sampling, fold},
    stats::Weights,
};

impl Evidence {
    /// For each such label, what the first cell and the second said beside it. An item's entries share a weight of 1.
    ///
    /// The second is on trial, so running it again or losing its review gains nothing: it is held to its worst answer,
    /// and the first to its best. The cells have to share a scale.
    pub fn between(&self, [first, second]: [&Cell; 2]) -> Vec<[RatingPair; 2]> {
        let names = [first, second].map(|cell| fold(&self.name(cell).versioned()));
        let is_between = |vote: &Vote| match self.rows.sampling(vote.row) {
            Some(Sampling::Between { a, b }) => [[a, b], [b, a]].iter().any(|two| two.map(|it| fold(it)) == names),
            _ => false,
        };
        let scale = self.scale(second);
        let mut contests = Vec::new();
        for votes in self.gold.votes_by_item(second.dimension).filter(|votes| votes.iter().any(|vote| vote.targeted)) {
            let item = votes[0].item;
            let answers = |cell| {
                let own = self.current(cell);
                of_item(&own.ratings, item).iter().chain(of_item(&own.replaced, item)).map(|rating| rating.level)
            };
            let labels = consensus(scale.kind, &self.human_ratings(second, votes, is_between));
            for label in &labels {
                let distance = |level| scale.distance(Weights::Linear, label.level, level);
                let by_distance = |a: &Level, b: &Level| distance(*a).total_cmp(&distance(*b));
                let levels = match (answers(first).min_by(by_distance), answers(second).max_by(by_distance)) {
                    (Some(first), Some(second)) => [first, second],
                    (Some(first), None) => [first, (0..scale.levels() as Level).max_by(by_distance).unwrap_or(first)],
                    (None, Some(second)) => [label.level, second],
                    (None, None) => continue,
                };
                contests.push(levels.map(|reviewer_level| RatingPair {
                    item,
                    row: label.row,
                    gold_row: label.row,
                    reviewer_level,
                    human_level: label.level,
                    weight: 1.0 / labels.len() as f64,
                }));
            }
        }
        contests
    }
}

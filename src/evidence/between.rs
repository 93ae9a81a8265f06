//! The labels that were served only because two cells differ on their items.

use super::{Evidence, supposed_pair};
use crate::{
    ratings::{Cell, Level, RatingPair, Vote, of_item},
    settings::{Sampling, fold},
    stats::Weights,
};

impl Evidence {
    /// For each such label, what the first cell and the second said beside it. An item's entries share a weight of 1.
    ///
    /// The second is on trial, so running it again or losing its review gains nothing: it is held to its worst answer,
    /// and the first to its best. The cells have to share a scale.
    pub fn between(&self, [first, second]: [&Cell; 2]) -> [Vec<RatingPair>; 2] {
        let names = [first, second].map(|cell| fold(&self.name(cell).versioned()));
        let is_between = |vote: &Vote| match self.rows.sampling(vote.row) {
            Some(Sampling::Between { a, b }) => [[a, b], [b, a]].iter().any(|two| two.map(|it| fold(it)) == names),
            _ => false,
        };
        let scale = self.scale(second);
        let mut sides = [Vec::new(), Vec::new()];
        for votes in self.gold.votes_by_item(second.dimension).filter(|votes| votes.iter().any(|vote| vote.targeted)) {
            let item = votes[0].item;
            let answers = |cell| {
                let own = self.current(cell);
                of_item(&own.ratings, item).iter().chain(of_item(&own.replaced, item)).map(|rating| rating.level)
            };
            let labels = self.labels(second, item, is_between);
            for label in &labels {
                let distance = |level| scale.distance(Weights::Linear, label.level, level);
                let by_distance = |a: &Level, b: &Level| distance(*a).total_cmp(&distance(*b));
                let levels = match (answers(first).min_by(by_distance), answers(second).max_by(by_distance)) {
                    (Some(first), Some(second)) => [first, second],
                    (Some(first), None) => [first, (0..scale.levels() as Level).max_by(by_distance).unwrap_or(first)],
                    (None, Some(second)) => [label.level, second],
                    (None, None) => continue,
                };
                for (side, level) in sides.iter_mut().zip(levels) {
                    side.push(supposed_pair(item, label, level, 1.0 / labels.len() as f64));
                }
            }
        }
        sides
    }
}

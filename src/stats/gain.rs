//! How much better one set of ratings agrees with people than another, on the same items.

use super::{
    Estimate, Weights,
    grouped::{Group, GroupedMean},
};

/// Kappa from the margins alone. A search tries many ratings, and a whole table for each would cost too much.
pub struct Margins {
    weights: Weights,
    human: Vec<f64>,
    reviewer: Vec<f64>,
    observed: f64,
}

impl Margins {
    /// From the human level, the reviewer's level and the weight of each part of each item.
    pub fn of(levels: usize, weights: Weights, parts: impl IntoIterator<Item = (usize, usize, f64)>) -> Self {
        let mut margins = Self { weights, human: vec![0.0; levels], reviewer: vec![0.0; levels], observed: 0.0 };
        parts.into_iter().for_each(|(human, reviewer, weight)| margins.add(human, reviewer, weight));
        margins
    }

    /// A negative weight takes a part out again.
    #[inline]
    pub fn add(&mut self, human: usize, reviewer: usize, weight: f64) {
        self.human[human] += weight;
        self.reviewer[reviewer] += weight;
        self.observed += weight * self.distance(human, reviewer);
    }

    #[inline]
    fn distance(&self, a: usize, b: usize) -> f64 {
        self.weights.distance(a, b, self.reviewer.len())
    }

    /// The distance from `level` to all of one side's ratings, of which there are `items`.
    fn distance_to_all(&self, level: usize, side: &[f64], items: f64) -> f64 {
        match self.weights {
            Weights::Unweighted => items - side[level],
            _ => side.iter().enumerate().map(|(other, count)| count * self.distance(level, other)).sum(),
        }
    }

    /// The number of items, and the disagreement that chance would give each.
    fn chance(&self) -> (f64, f64) {
        let items = self.human.iter().sum();
        let used = self.human.iter().enumerate().filter(|(_, count)| **count > 0.0);
        (
            items,
            used.map(|(level, count)| count * self.distance_to_all(level, &self.reviewer, items)).sum::<f64>()
                / (items * items),
        )
    }

    pub fn kappa(&self) -> Option<f64> {
        let (items, chance) = self.chance();
        (chance > 1e-12).then(|| 1.0 - self.observed / items / chance)
    }

    /// The kappa of `parts`, and its standard error if the items are independent.
    pub fn kappa_and_error(levels: usize, weights: Weights, parts: &[(usize, usize, f64)]) -> Option<(f64, f64)> {
        let margins = Self::of(levels, weights, parts.iter().copied());
        let (kappa, pseudo_value) = (margins.kappa()?, margins.pseudo_values()?);
        let squares =
            parts.iter().map(|&(human, reviewer, weight)| weight * (pseudo_value(human, reviewer) - kappa).powi(2));
        // One more item that moves kappa is allowed for, so that perfect agreement still has an error.
        Some((kappa, (squares.sum::<f64>() + 1.0).sqrt() / margins.chance().0))
    }

    /// Kappa in billionths, so that a tie stays a tie in whatever order the items were added.
    pub fn rank(&self) -> Option<i64> {
        self.kappa().map(|kappa| (kappa * 1e9).round() as i64)
    }

    /// Gives kappa plus an item's influence on it, whose mean over the items is kappa.
    fn pseudo_values(&self) -> Option<impl Fn(usize, usize) -> f64> {
        let (kappa, (items, chance)) = (self.kappa()?, self.chance());
        let reaches =
            |side| (0..self.reviewer.len()).map(|level| self.distance_to_all(level, side, items) / items).collect();
        let (of_human, of_reviewer): (Vec<_>, Vec<_>) = (reaches(&self.reviewer), reaches(&self.human));
        Some(move |human: usize, reviewer: usize| {
            kappa
                + ((1.0 - kappa) * (of_human[human] + of_reviewer[reviewer] - chance) - self.distance(human, reviewer))
                    / chance
        })
    }
}

/// One part of an item, rated in two ways. The parts of an item lie together and weigh 1 in all.
#[derive(Debug, Clone, Copy)]
pub struct Trial {
    pub item: usize,
    pub group: Group,
    pub human: usize,
    pub before: usize,
    pub after: usize,
    pub weight: f64,
}

#[derive(Debug, Clone)]
pub struct Gain {
    pub items: usize,
    pub before: f64,
    pub after: f64,
    /// Kappa after, with its interval.
    pub kappa: Estimate,
    /// Kappa after minus kappa before.
    pub estimate: Estimate,
    /// One-sided, against no gain, or a gain that only brings the ratings up to chance.
    pub p: f64,
}

pub fn gain(trials: &[Trial], levels: usize, weights: Weights) -> Option<Gain> {
    let margins = |reviewer: fn(&Trial) -> usize| {
        Margins::of(levels, weights, trials.iter().map(|trial| (trial.human, reviewer(trial), trial.weight)))
    };
    let (before, after) = (margins(|trial| trial.before), margins(|trial| trial.after));
    let (old, new) = (before.pseudo_values()?, after.pseudo_values()?);
    let of_item = |item: &[Trial]| {
        let add = |sums: [f64; 2], it: &Trial| {
            [sums[0] + it.weight * old(it.human, it.before), sums[1] + it.weight * new(it.human, it.after)]
        };
        (item[0].group, item.iter().fold([0.0; 2], add))
    };
    let items: Vec<_> = trials.chunk_by(|a, b| a.item == b.item).map(of_item).collect();
    let change = GroupedMean::of(items.iter().map(|&(group, [old, new])| (group, new - old)))?;
    let kappa = GroupedMean::of(items.iter().map(|&(group, [_, new])| (group, new)))?;
    // One more mistake moves kappa by about this much over the number of items.
    let step = (1.0 / after.chance().1).min(2.0 * kappa.count);
    let step = if weights == Weights::Unweighted || levels == 2 { step } else { step / 2.0 };
    let least_variance = (step / change.groups).powi(2);
    Some(Gain {
        items: items.len(),
        before: before.kappa()?,
        after: kappa.mean,
        kappa: kappa.padded([kappa.mean - step, kappa.mean + step], 1.0, 0.0).clamped(-1.0, 1.0),
        estimate: change.padded([change.mean - step, change.mean + step], 1.0, 0.0).clamped(-2.0, 2.0),
        p: change.exceeds_zero(least_variance).max(kappa.exceeds_zero(least_variance)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn kappa_from_margins_matches_scikit_learn() {
        let counts = [[31, 4, 0, 2], [6, 12, 0, 1], [0, 0, 0, 0], [1, 3, 0, 17]];
        let pairs = (0..16).flat_map(|at| vec![(at / 4, at % 4); counts[at / 4][at % 4]]);
        let trial = |(item, (human, after))| Trial { item, group: None, human, before: 0, after, weight: 1.0 };
        let trials: Vec<_> = pairs.enumerate().map(trial).collect();
        for (weights, kappa) in [(Weights::Unweighted, 0.650187066), (Weights::Linear, 0.726339344)] {
            let found = gain(&trials, 4, weights).unwrap();
            assert_close(found.before, 0.0);
            assert_close(found.estimate.value(), kappa);
        }
    }
}

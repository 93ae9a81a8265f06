//! The labelled items of one dimension, with what each of a few reviewers said of them.

use itertools::Itertools;

use super::rule::{Opinion, RoutingRule};
use crate::{
    evidence::{Evidence, Sample, last_round},
    ratings::{Cell, RatingPair, cell_ratings::join},
};

pub struct LabelledOpinions<'a> {
    pub evidence: &'a Evidence,
    pub cells: Vec<&'a Cell>,
    /// Each cell's deciding sample, with only the last labelled round of each item.
    pub samples: Vec<Sample<'a>>,
    /// Each cell's opinions of those items.
    pub opinions: Vec<Vec<Opinion>>,
    /// How many items any of the samples has.
    pub items: usize,
}

impl<'a> LabelledOpinions<'a> {
    pub fn new(evidence: &'a Evidence, cells: Vec<&'a Cell>) -> Self {
        let in_last_round = |sample: Sample<'a>| {
            let rounds = sample.items().map(|item| last_round(evidence, item));
            sample
                .with(rounds.flat_map(|all| all.iter().map(|&it| RatingPair { weight: 1.0 / all.len() as f64, ..it })))
        };
        let samples = cells.iter().map(|cell| in_last_round(evidence.deciding(cell))).collect_vec();
        let opinion =
            |item: &[RatingPair]| Opinion::of(item[0].item, item.iter().map(|it| (it.reviewer_level, it.row)));
        let opinions = samples.iter().map(|sample| sample.items().filter_map(opinion).collect()).collect();
        let items = samples.iter().map(|sample| sample.pairs().iter().map(|it| it.item)).kmerge().dedup().count();
        Self { evidence, cells, samples, opinions, items }
    }

    /// The rule's rating of each item that it admits, beside people's. The members agree on those, so the first one's
    /// pairs speak for all.
    pub fn sample(&self, rule: &RoutingRule) -> Sample<'a> {
        let admitted = rule.admitted(self.evidence, &self.cells, |member| self.opinions[member].iter().copied());
        let (admitted, first) = (admitted.collect_vec(), &self.samples[rule.members[0]]);
        first.with(join(first.pairs(), &admitted).flat_map(|(pairs, _)| pairs).copied())
    }

    /// The same, weighed to the items of the log that the rule admits.
    pub fn weighed_sample(&self, rule: &RoutingRule) -> Sample<'a> {
        self.sample(rule).within(|| {
            let mut counts = vec![0.0; self.evidence.scale(self.cells[0]).levels()];
            rule.apply(self.evidence, &self.cells).for_each(|it| counts[usize::from(it.level)] += 1.0);
            counts
        })
    }
}

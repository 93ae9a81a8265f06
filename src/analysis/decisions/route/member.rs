//! A reviewer that a rule may name, and what it said of each item.

use std::sync::OnceLock;

use crate::{
    evidence::{Evidence, LabelAccount, Sample, last_round},
    ingest::{ItemId, OptionalField, RowId},
    ratings::{Cell, Level, OfItem, RatingPair, Slicer, by_item, of_item},
};

/// One reviewer's rating of one item. It has none where its two orders disagree.
#[derive(Clone, Copy)]
pub struct Opinion {
    pub item: ItemId,
    pub level: Level,
    /// The rows of its first and last order, which are the same row if it saw one.
    rows: [RowId; 2],
}

impl OfItem for Opinion {
    fn item(&self) -> ItemId {
        self.item
    }
}

impl Opinion {
    /// From the level and the row of each order.
    #[inline]
    fn of(item: ItemId, mut orders: impl Iterator<Item = (Level, RowId)>) -> Option<Self> {
        let (level, row) = orders.next()?;
        let first = Self { item, level, rows: [row; 2] };
        orders.try_fold(first, |so_far, (other, last)| (other == level).then_some(Self { rows: [row, last], ..so_far }))
    }
}

pub struct Member<'a> {
    pub evidence: &'a Evidence,
    pub cell: &'a Cell,
    /// Its deciding sample, with only the last labelled round of each item.
    pub sample: Sample<'a>,
    /// Its opinions of those items.
    pub labelled: Vec<Opinion>,
    /// What became of its labels, and any objection to its figures. They are sought only once a rule of it would pass.
    pub doubts: OnceLock<(LabelAccount, Option<String>)>,
}

impl<'a> Member<'a> {
    pub fn new(evidence: &'a Evidence, cell: &'a Cell) -> Self {
        let sample = evidence.deciding(cell);
        let rounds = sample.items().map(|item| last_round(evidence, item));
        let labelled =
            rounds.clone().filter_map(|all| Opinion::of(all[0].item, all.iter().map(|it| (it.reviewer_level, it.row))));
        let pairs = rounds.flat_map(|all| all.iter().map(|&it| RatingPair { weight: 1.0 / all.len() as f64, ..it }));
        Self { evidence, cell, labelled: labelled.collect(), sample: sample.with(pairs), doubts: OnceLock::new() }
    }

    /// Its opinions of all its items. Those from before it changed do not count, since the labels no longer speak for them.
    pub fn opinions(&self) -> impl Iterator<Item = Opinion> {
        let items = by_item(&self.evidence.current(self.cell).ratings);
        items.filter_map(|item| Opinion::of(item[0].item, item.iter().map(|it| (it.level, it.row))))
    }

    /// The lower `confidence` of the opinion's orders.
    pub fn confidence(&self, opinion: &Opinion) -> Option<f64> {
        let [first, last] = opinion.rows.map(|row| self.evidence.rows.columns.optional(row, OptionalField::Confidence));
        Some(OptionalField::number(first?).min(OptionalField::number(last?)))
    }

    /// How far the opinion's score is from the pass mark.
    pub fn margin(&self, opinion: &Opinion) -> Option<f64> {
        let pass_mark = self.sample.scale().pass_mark?;
        let [first, last] = opinion.rows.map(|row| Some((self.evidence.rows.columns.score(row)? - pass_mark).abs()));
        Some(first?.min(last?))
    }

    pub fn slice(&self, opinion: &Opinion, field: usize) -> Option<u64> {
        Slicer::Field(field).key(self.evidence, opinion.item, opinion.rows[0])
    }

    pub fn has_repeated(&self, opinion: &Opinion) -> bool {
        let repeat = of_item(&self.evidence.cell_ratings(self.cell).repeats, opinion.item).first();
        repeat.is_some_and(|repeat| repeat.earlier == opinion.level && repeat.later == opinion.level)
    }
}

//! Second looks that went mainly to the items on which reviewer and people had disagreed.
//!
//! A look is one rating of an item, by either side. If only disagreements get another, chance can turn a disagreement
//! into an agreement but never the reverse. The test is the same for retries and for relabelling.

use std::collections::BTreeMap;

use itertools::Itertools;
use smallvec::SmallVec;

use super::Selection as Found;
use crate::{
    evidence::item_error,
    ingest::{RowId, Rows},
    ratings::{Level, RatingPair, Scale, of_item},
    report::Code,
    stats::{Selection, TOLERANCE, Weights, selection_p_value},
    words::{count, of, percent},
};

/// The chance that one test sees selection where there is none.
pub const SIGNIFICANCE: f64 = 0.005;

/// Later looks are taken for a random sample unless a test at this level finds too many or too few disagreements in them.
const FAIR_SAMPLE: f64 = 0.01;

/// The fewest items in a batch that can be redone whole, and the share of them that has to be.
const FEWEST_IN_BATCH: usize = 10;
const WHOLE_BATCH: f64 = 0.95;

/// One look at an item.
pub struct RatingEvent {
    /// Orders the looks, within an item and across items.
    pub when: (i64, RowId),
    /// The rating that this look gave. A retraction gives none.
    pub rating: Option<Level>,
    /// The side's rating of the item after this look: one level, several that tie, or none.
    pub standing: SmallVec<[Level; 2]>,
    /// Another look was due whatever the other side had said, as when people differ among themselves.
    pub is_next_due: bool,
}

/// One side's looks at one item, beside the other side's rating.
pub struct ItemHistory {
    /// The item's pairs. The side that looks again is overwritten in them.
    pub pairs: SmallVec<[RatingPair; 2]>,
    /// Oldest first, and never empty.
    pub looks: Vec<RatingEvent>,
    /// A key shared by items that were first rated together: by the same person, or by the reviewer on the same day.
    pub batch: Option<i64>,
}

/// One side of a pair.
#[derive(Clone, Copy, PartialEq)]
pub enum Rater {
    People,
    Reviewer,
}

/// The looks of one side at all the labelled items.
pub struct SecondLooks<'a> {
    pub scale: &'a Scale,
    /// The weights of the cell's kappa.
    pub weights: Weights,
    pub by: Rater,
    /// Sorted by item.
    pub items: Vec<ItemHistory>,
}

/// What stands in for second looks that were selective.
pub struct FairLooks {
    pub selection: Found,
    /// For each item with a second look, the pairs from a look that was not selected. They are sorted by item.
    pub pairs: Vec<RatingPair>,
    /// The pairs from after the selection ended.
    pub since: Vec<RatingPair>,
}

impl SecondLooks<'_> {
    pub fn code(&self) -> Code {
        if self.by == Rater::People { Code::SelectiveRelabelling } else { Code::SelectiveRetries }
    }

    /// The fair looks if the second ones were selective, or else a clause that says that they were not.
    pub fn examine(mut self) -> Result<FairLooks, String> {
        self.excuse_whole_batches();
        let again = || self.items.iter().filter(|item| item.looks.len() > 1);
        let looked = if self.by == Rater::People { "people looked again at" } else { "it was run again on" };
        // A sheet repeats the reviewer's rating in each row that corrects a label.
        if again().all(|item| item.looks.iter().all(|look| look.standing == item.looks[0].standing)) {
            return Err(format!("{looked} {}, and no rating changed", count(again().count() as u64, "labelled item")));
        }
        let at_stage =
            |item: &ItemHistory, stage: usize| self.pairs(item, &item.looks[stage.min(item.looks.len() - 1)].standing);
        // An item is a disagreement if its error is over the mean: any miss on labels, and a wide one on scores.
        let error = |item: &ItemHistory, stage: usize| item_error(self.scale, self.weights, &at_stage(item, stage));
        let usual_error = self.items.iter().map(|item| error(item, 0)).sum::<f64>() / self.items.len() as f64;
        let disagrees = |item: &ItemHistory, stage: usize| error(item, stage) > usual_error + TOLERANCE;
        let Some((stage, counts)) = self.selective_stage(disagrees) else {
            let share = of(again().count() as u64, self.items.len() as u64, "labelled item");
            return Err(format!("{looked} {share}, with no preference for disagreements"));
        };
        let Selection { items, with_trait, chosen, chosen_with_trait } = counts;
        let own = format!(
            "{} of {}",
            percent(chosen_with_trait as f64 / with_trait as f64),
            count(with_trait, "disagreement")
        );
        let others = percent((chosen - chosen_with_trait) as f64 / (items - with_trait) as f64);
        let what = format!("{looked} {own} and {others} of the other items");
        let since = self.fair_sample_since(|item| disagrees(item, stage));
        let fair_look = |item: &ItemHistory| match of_item(&since, item.pairs[0].item) {
            [] => at_stage(item, stage),
            later => later.into(),
        };
        let pairs = again().flat_map(fair_look).collect();
        let instead =
            if self.by == Rater::People { "the labels from before that" } else { "its answers from before that" };
        Ok(FairLooks { selection: Found { code: self.code(), what, instead }, pairs, since })
    }

    /// The pairs after each item's last look.
    pub fn standing(&self) -> Vec<RatingPair> {
        self.items.iter().flat_map(|item| self.pairs(item, &item.looks[item.looks.len() - 1].standing)).collect()
    }

    /// Redoing all of a careless person's labels, or all of a bad day's reviews, picks no item for its disagreement.
    fn excuse_whole_batches(&mut self) {
        let sizes = self.items.iter().counts_by(|item| item.batch);
        let redone = self.items.iter().filter(|item| item.looks.len() > 1).counts_by(|item| item.batch);
        for item in self.items.iter_mut().filter(|item| sizes.len() > 1 && sizes[&item.batch] >= FEWEST_IN_BATCH) {
            let redone = redone.get(&item.batch).copied().unwrap_or(0);
            item.looks[0].is_next_due |= redone as f64 >= WHOLE_BATCH * sizes[&item.batch] as f64;
        }
    }

    /// The item's pairs, as they would be if the side that looks again had given `levels`.
    fn pairs(&self, item: &ItemHistory, levels: &[Level]) -> SmallVec<[RatingPair; 2]> {
        let with_level = |pair: &RatingPair, level| {
            let pair = RatingPair { weight: pair.weight / levels.len() as f64, ..*pair };
            match self.by {
                Rater::People => RatingPair { human_level: level, ..pair },
                Rater::Reviewer => RatingPair { reviewer_level: level, ..pair },
            }
        };
        item.pairs.iter().flat_map(|pair| levels.iter().map(move |&level| with_level(pair, level))).collect()
    }

    /// The first stage after which a disagreement was more likely to get another look, and the counts at that stage.
    /// Stage 0 is an item's first look.
    ///
    /// Items are compared only with those that had the same rating, so that looking again at every failure is no selection.
    fn selective_stage(&self, disagrees: impl Fn(&ItemHistory, usize) -> bool) -> Option<(usize, Selection)> {
        let mut stages = BTreeMap::<usize, BTreeMap<Level, Selection>>::new();
        for item in &self.items {
            for (stage, look) in item.looks.iter().enumerate().filter(|(_, look)| !look.is_next_due) {
                let Some(&level) = look.standing.first() else { continue };
                let counts = stages.entry(stage).or_default().entry(level).or_default();
                counts.add(disagrees(item, stage), stage + 1 < item.looks.len());
            }
        }
        stages.retain(|_, by_level| by_level.values().any(Selection::is_informative));
        let level = SIGNIFICANCE / 2.0;
        let p_value = |by_level: &BTreeMap<_, Selection>| selection_p_value(by_level.values().copied());
        let alone = stages.iter().find(|(_, by_level)| p_value(by_level) * stages.len() as f64 <= level);
        let together = || {
            let strata = stages.values().flat_map(BTreeMap::values).copied();
            stages.first_key_value().filter(|_| selection_p_value(strata) <= level)
        };
        alone.or_else(together).map(|(stage, by_level)| (*stage, by_level.values().copied().sum()))
    }

    /// The pairs from each item's first look after the selective ones ended. Items that are new since then always count,
    /// and older ones do if they were chosen without regard to whether they had disagreed.
    fn fair_sample_since(&self, disagreed: impl Fn(&ItemHistory) -> bool) -> Vec<RatingPair> {
        let disagreed: Vec<_> = self.items.iter().map(disagreed).collect();
        let Some(end) = self.end_of_selection(&disagreed) else { return Vec::new() };
        let is_old = |item: &ItemHistory| item.looks[0].when <= end;
        let mut old = Selection::default();
        for (item, &disagreed) in self.items.iter().zip(&disagreed).filter(|(item, _)| is_old(item)) {
            old.add(disagreed, item.looks.iter().any(|look| look.when > end));
        }
        let is_fair = [old, old.complement()].into_iter().all(|counts| selection_p_value([counts]) > FAIR_SAMPLE);
        let first_since = |item: &ItemHistory| {
            let rating = item.looks.iter().filter(|look| look.when > end).find_map(|look| look.rating);
            self.pairs(item, rating.as_slice())
        };
        self.items.iter().filter(|item| is_fair || !is_old(item)).flat_map(first_since).collect()
    }

    /// The last look of the stretch of time in which second looks at disagreements are densest.
    ///
    /// It is a maximum-subarray search over the looks in order of time: a second look at a disagreement adds to the
    /// total, and any other look subtracts.
    fn end_of_selection(&self, disagreed: &[bool]) -> Option<(i64, RowId)> {
        let usual_share = disagreed.iter().filter(|&&disagreed| disagreed).count() as f64 / disagreed.len() as f64;
        let mut looks = Vec::new();
        for (item, &disagreed) in self.items.iter().zip(disagreed) {
            looks.extend(item.looks.iter().enumerate().map(|(stage, look)| (look.when, disagreed && stage > 0)));
        }
        looks.sort_unstable();
        let (mut total, mut best) = (0.0, (0.0, None));
        for (when, is_selective) in looks {
            total = f64::max(0.0, total + f64::from(is_selective) - usual_share.midpoint(1.0));
            if total > best.0 {
                best = (total, Some(when));
            }
        }
        best.1
    }
}

/// Whether two rows are one look that is in two files, as when a folder holds an old export and a new one.
pub fn is_copy(rows: &Rows, one: RowId, other: RowId) -> bool {
    let said = |row| {
        let (kind, columns) = (rows.row_kind(row), &rows.columns);
        (kind.reviewer, kind.word, kind.order, kind.retracted, columns.score(row), columns.round_and_time(row))
    };
    let file = |row| rows.input_of(row).map(|input| input.rows.start);
    rows.columns.time(one).is_some() && said(one) == said(other) && file(one) != file(other)
}

//! The one pass over items, which fills every cell's sheet.

use std::{convert::Infallible, ops::Range};

use super::{
    Catalogue, CellId, CellRatings, HumanGold, Loop, RatingPair, Repeat, ReviewerRating, Unanswered,
    ambiguity::Ambiguities,
    gold::Vote,
    reviews::{Review, ReviewBuffer, answers},
};
use crate::{
    ingest::{Id, ItemId},
    ordered,
};

const ROWS_PER_JOB: usize = 1 << 14;

/// Counts of item-and-dimension units.
#[derive(Debug, Clone, Copy, Default)]
pub struct QueueCounts {
    /// With a rating in a current cell.
    pub judged: u64,
    /// Of those, with gold that serves each such cell.
    pub labelled: u64,
    /// Judged and not labelled, with content to show.
    pub servable: u64,
    /// Judged, and with gold drawn at random.
    pub with_gold: u64,
    /// Of those, the ones whose gold serves no cell.
    pub unserved: u64,
    /// Where gold without a round was paired with the last of several.
    pub round_assumed: u64,
    /// Where gold was left out because the content has changed.
    pub outdated: u64,
}

/// What the pass found.
#[derive(Default)]
pub struct Sweep {
    pub by_cell: Vec<CellRatings>,
    pub loops: Vec<Loop>,
    pub units: QueueCounts,
    pub ambiguities: Ambiguities,
}

impl Sweep {
    pub fn run(catalogue: &Catalogue, gold: &HumanGold) -> Self {
        let rows = &catalogue.rows;
        let check_ambiguity = Ambiguities::are_possible(rows);
        let mut next = 0;
        let jobs = std::iter::from_fn(|| {
            let (start, mut load) = (next, 0);
            while next < rows.items.len() && load < ROWS_PER_JOB {
                load += rows.count_of_item(ItemId::at(next));
                next += 1;
            }
            (next > start).then_some(start..next)
        });
        let work = |items: Range<usize>| {
            let mut part = Part { catalogue, gold, check_ambiguity, found: Found::default() };
            let mut entries = ReviewBuffer::default();
            items.map(ItemId::at).for_each(|item| part.add_item(item, entries.of_item(item, catalogue)));
            part.found
        };
        let mut pass = Self {
            by_cell: vec![CellRatings::default(); catalogue.cells.all.len()],
            ambiguities: gold.ambiguities.clone(),
            ..Self::default()
        };
        let Ok(()) = ordered::for_each(jobs, work, |found| {
            pass.append(found);
            Ok::<_, Infallible>(())
        });
        pass
    }

    fn append(&mut self, found: Found) {
        let by_cell = &mut self.by_cell;
        found.ratings.into_iter().for_each(|(cell, rating)| by_cell[cell.index()].ratings.push(rating));
        found.replaced.into_iter().for_each(|(cell, rating)| by_cell[cell.index()].replaced.push(rating));
        found.unanswered.into_iter().for_each(|cell| by_cell[cell.index()].unanswered += 1);
        found.pairs.into_iter().for_each(|(cell, pair)| by_cell[cell.index()].pairs.push(pair));
        found.targeted.into_iter().for_each(|(cell, pair)| by_cell[cell.index()].targeted.push(pair));
        found
            .unanswered_gold
            .into_iter()
            .for_each(|(cell, unanswered_gold)| by_cell[cell.index()].unanswered_gold.push(unanswered_gold));
        found.repeats.into_iter().for_each(|(cell, repeat)| by_cell[cell.index()].repeats.push(repeat));
        self.loops.extend(found.loops);
        self.ambiguities.append(&found.ambiguities);
        let (all, more) = (&mut self.units, found.units);
        all.judged += more.judged;
        all.labelled += more.labelled;
        all.servable += more.servable;
        all.with_gold += more.with_gold;
        all.unserved += more.unserved;
        all.round_assumed += more.round_assumed;
        all.outdated += more.outdated;
    }
}

/// Flat lists, so that a job costs the same however many cells there are.
#[derive(Default)]
struct Found {
    ratings: Vec<(CellId, ReviewerRating)>,
    replaced: Vec<(CellId, ReviewerRating)>,
    unanswered: Vec<CellId>,
    pairs: Vec<(CellId, RatingPair)>,
    targeted: Vec<(CellId, RatingPair)>,
    unanswered_gold: Vec<(CellId, Unanswered)>,
    repeats: Vec<(CellId, Repeat)>,
    loops: Vec<Loop>,
    units: QueueCounts,
    ambiguities: Ambiguities,
}

/// What is known so far of one item and dimension.
#[derive(Default)]
struct Unit {
    judged: bool,
    unlabelled: bool,
    served: bool,
    round_assumed: bool,
    outdated: bool,
}

struct Part<'a> {
    catalogue: &'a Catalogue,
    gold: &'a HumanGold,
    check_ambiguity: bool,
    found: Found,
}

impl Part<'_> {
    fn add_item(&mut self, item: ItemId, entries: &[Review]) {
        let (cells, rows) = (&self.catalogue.cells, &self.catalogue.rows);
        let has_content =
            self.catalogue.has_content && rows.of_item(item).any(|row| rows.row_kind(row).shows_content());
        for of_dimension in entries.chunk_by(|a, b| cells[a.cell].dimension == cells[b.cell].dimension) {
            let (votes, mut unit) = (self.gold.on(item, cells[of_dimension[0].cell].dimension), Unit::default());
            for of_panel in of_dimension.chunk_by(|a, b| cells[a.cell].panel == cells[b.cell].panel) {
                self.found.loops.extend(self.catalogue.review_loop(item, of_panel));
                of_panel
                    .chunk_by(|a, b| a.cell == b.cell)
                    .for_each(|of_cell| self.add_cell(item, of_cell, votes, &mut unit));
            }
            let (units, with_gold) = (&mut self.found.units, unit.judged && votes.iter().any(|vote| !vote.targeted));
            units.judged += u64::from(unit.judged);
            units.labelled += u64::from(unit.judged && !unit.unlabelled);
            units.servable += u64::from(unit.unlabelled && has_content);
            units.with_gold += u64::from(with_gold);
            units.unserved += u64::from(with_gold && !unit.served && !unit.outdated);
            units.round_assumed += u64::from(unit.round_assumed);
            units.outdated += u64::from(unit.outdated);
        }
    }

    #[inline(always)]
    fn add_cell(&mut self, item: ItemId, entries: &[Review], votes: &[Vote], unit: &mut Unit) {
        let (cell, answers) = (&self.catalogue.cells[entries[0].cell], answers(entries));
        let (catalogue, scale) = (self.catalogue, self.catalogue.scale(cell));
        let rating = |review: &Review, halved| {
            let (row, level) = (review.row, review.reading.ok()?);
            let rounded = catalogue.value(scale, row, level) != scale.values[usize::from(level)];
            Some((cell.id, ReviewerRating { item, row, level, halved, rounded }))
        };
        for answer in &answers {
            self.found.ratings.extend(rating(answer, answers.len() > 1));
        }
        if !votes.is_empty() && entries.len() > answers.len() {
            let replaced = entries.iter().filter(|review| answers.iter().all(|answer| answer.row != review.row));
            self.found.replaced.extend(replaced.filter_map(|review| rating(review, false)));
        }
        if answers.is_empty() {
            self.found.unanswered.push(cell.id);
        }
        if entries.len() > 1 {
            self.add_repeats(item, entries, answers.last().copied());
        }
        let mut labelled = false;
        if !votes.is_empty() {
            let random = self.catalogue.pair(cell, entries, votes, false);
            labelled = !random.pairs.is_empty();
            unit.served |= labelled;
            unit.round_assumed |= random.round_assumed;
            unit.outdated |= random.outdated && cell.current;
            self.found.pairs.extend(random.pairs.iter().map(|pair| (cell.id, *pair)));
            self.found
                .unanswered_gold
                .extend(random.unanswered_gold.iter().map(|unanswered_gold| (cell.id, *unanswered_gold)));
            if votes.iter().any(|vote| vote.targeted) {
                self.found
                    .targeted
                    .extend(self.catalogue.pair(cell, entries, votes, true).pairs.iter().map(|pair| (cell.id, *pair)));
            }
        }
        if cell.current && !answers.is_empty() {
            unit.judged = true;
            unit.unlabelled |= !labelled;
        }
    }

    fn add_repeats(&mut self, item: ItemId, entries: &[Review], answer: Option<&Review>) {
        if let Some(&Review { cell, row, round, order, reading: Ok(later) }) = answer {
            let same_round = entries
                .iter()
                .rev()
                .skip_while(|entry| entry.row != row)
                .skip(1)
                .take_while(|entry| entry.round == round);
            let earlier = same_round.filter(|entry| entry.order == order).find_map(|entry| entry.reading.ok());
            self.found.repeats.extend(earlier.map(|earlier| (cell, Repeat { item, earlier, later })));
        }
        if self.check_ambiguity {
            let mut last_in_order = [None; 3];
            for entry in entries {
                if let Some(earlier) = last_in_order[entry.order.map_or(2, |order| order as usize)].replace(entry.row) {
                    self.found.ambiguities.compare(&self.catalogue.rows, item, earlier, entry.row);
                }
            }
        }
    }
}

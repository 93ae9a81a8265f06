//! The one pass over all the items, which collects every cell's ratings and pairs. Ranges of items run in parallel.

use std::{convert::Infallible, ops::Range};

use super::{
    Catalogue, Cell, CellId, CellRatings, HumanGold, Loop, NoAnswer, RatingPair, Repeat, ReviewerRating, Unanswered,
    ambiguity::{Ambiguities, Replacement},
    gold::Vote,
    item_day::ItemDay,
    reviews::{Review, ReviewBuffer, answers},
};
use crate::{
    ingest::{Id, ItemId},
    ordered,
};

const ROWS_PER_JOB: usize = 1 << 14;

/// Counts for the labelling queue. An item counts once for each dimension on which it was rated.
#[derive(Debug, Clone, Copy, Default)]
pub struct QueueCounts {
    /// The items that a current cell rated.
    pub judged: u64,
    /// The judged items whose gold applies to every current cell that rated them.
    pub labelled: u64,
    /// The judged items that are not labelled, and have content to show.
    pub servable: u64,
    /// The judged items that have any gold drawn at random.
    pub with_gold: u64,
    /// The judged items that have such gold, though it applies to no cell.
    pub unserved: u64,
    /// The items on which gold without a round was paired with the last of several.
    pub round_assumed: u64,
    /// The items on which gold was left out because the content has changed.
    pub outdated: u64,
}

/// What the pass over the items found.
#[derive(Default)]
pub struct Sweep {
    pub by_cell: Vec<CellRatings>,
    pub item_days: Vec<ItemDay>,
    pub loops: Vec<Loop>,
    pub queue_counts: QueueCounts,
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
            let mut job = SweepJob { catalogue, gold, check_ambiguity, output: JobOutput::default() };
            let mut reviews = ReviewBuffer::default();
            items.map(ItemId::at).for_each(|item| job.add_item(item, reviews.of_item(item, catalogue)));
            job.output
        };
        // A cell has no more ratings than rows. Room that stays unused costs no memory, while growing would copy.
        let with_room = |cell: &Cell| {
            let rows: u64 = cell.row_kinds.iter().map(|&kind| catalogue.row_counts.of(kind).rows).sum();
            CellRatings { ratings: Vec::with_capacity(rows as usize), ..CellRatings::default() }
        };
        let by_cell = catalogue.cells.all.iter().map(with_room).collect();
        let mut sweep = Self { by_cell, ambiguities: gold.ambiguities.clone(), ..Self::default() };
        let Ok(()) = ordered::for_each(jobs, work, |output| {
            sweep.append(output);
            Ok::<_, Infallible>(())
        });
        sweep
    }

    fn append(&mut self, output: JobOutput) {
        let by_cell = &mut self.by_cell;
        output.ratings.into_iter().for_each(|(cell, rating)| by_cell[cell.index()].ratings.push(rating));
        output.replaced.into_iter().for_each(|(cell, rating)| by_cell[cell.index()].replaced.push(rating));
        output.unanswered.into_iter().for_each(|(cell, item)| by_cell[cell.index()].unanswered.push(item));
        output.pairs.into_iter().for_each(|(cell, pair)| by_cell[cell.index()].pairs.push(pair));
        output.targeted.into_iter().for_each(|(cell, pair)| by_cell[cell.index()].targeted.push(pair));
        output.unanswered_gold.into_iter().for_each(|(cell, label)| by_cell[cell.index()].unanswered_gold.push(label));
        output.repeats.into_iter().for_each(|(cell, repeat)| by_cell[cell.index()].repeats.push(repeat));
        self.item_days.extend(output.item_days);
        self.loops.extend(output.loops);
        self.ambiguities.append(&output.ambiguities);
        let (all, more) = (&mut self.queue_counts, output.queue_counts);
        all.judged += more.judged;
        all.labelled += more.labelled;
        all.servable += more.servable;
        all.with_gold += more.with_gold;
        all.unserved += more.unserved;
        all.round_assumed += more.round_assumed;
        all.outdated += more.outdated;
    }
}

/// What one job found. The lists are not split by cell, so that a job costs the same however many cells there are.
#[derive(Default)]
struct JobOutput {
    ratings: Vec<(CellId, ReviewerRating)>,
    replaced: Vec<(CellId, ReviewerRating)>,
    unanswered: Vec<(CellId, NoAnswer)>,
    pairs: Vec<(CellId, RatingPair)>,
    targeted: Vec<(CellId, RatingPair)>,
    unanswered_gold: Vec<(CellId, Unanswered)>,
    repeats: Vec<(CellId, Repeat)>,
    item_days: Vec<ItemDay>,
    loops: Vec<Loop>,
    queue_counts: QueueCounts,
    ambiguities: Ambiguities,
}

/// How one item and dimension will count in [`QueueCounts`].
#[derive(Default)]
struct ItemStatus {
    judged: bool,
    unlabelled: bool,
    served: bool,
    round_assumed: bool,
    outdated: bool,
}

/// The work on one range of items.
struct SweepJob<'a> {
    catalogue: &'a Catalogue,
    gold: &'a HumanGold,
    check_ambiguity: bool,
    output: JobOutput,
}

impl SweepJob<'_> {
    fn add_item(&mut self, item: ItemId, reviews: &[Review]) {
        let (cells, rows) = (&self.catalogue.cells, &self.catalogue.rows);
        let times = reviews.iter().map(|review| rows.columns.time(review.row));
        self.output.item_days.push(ItemDay::of(times));
        let has_content =
            self.catalogue.has_content && rows.of_item(item).any(|row| rows.row_kind(row).shows_content());
        for of_dimension in reviews.chunk_by(|a, b| cells[a.cell].dimension == cells[b.cell].dimension) {
            let (votes, mut status) =
                (self.gold.on(item, cells[of_dimension[0].cell].dimension), ItemStatus::default());
            for of_panel in of_dimension.chunk_by(|a, b| cells[a.cell].panel == cells[b.cell].panel) {
                self.output.loops.extend(self.catalogue.review_loop(item, of_panel));
                of_panel
                    .chunk_by(|a, b| a.cell == b.cell)
                    .for_each(|of_cell| self.add_cell(item, of_cell, votes, &mut status));
            }
            let (queue_counts, with_gold) =
                (&mut self.output.queue_counts, status.judged && votes.iter().any(|vote| !vote.targeted));
            queue_counts.judged += u64::from(status.judged);
            queue_counts.labelled += u64::from(status.judged && !status.unlabelled);
            queue_counts.servable += u64::from(status.unlabelled && has_content);
            queue_counts.with_gold += u64::from(with_gold);
            queue_counts.unserved += u64::from(with_gold && !status.served && !status.outdated);
            queue_counts.round_assumed += u64::from(status.round_assumed);
            queue_counts.outdated += u64::from(status.outdated);
        }
    }

    #[inline(always)]
    fn add_cell(&mut self, item: ItemId, reviews: &[Review], votes: &[Vote], status: &mut ItemStatus) {
        let cell = &self.catalogue.cells[reviews[0].cell];
        let (catalogue, scale) = (self.catalogue, self.catalogue.scale(cell));
        let rating = |review: &Review, halved| {
            let (row, level) = (review.row, review.reading.ok()?);
            let rounded = catalogue.value(scale, row, level) != scale.values[usize::from(level)];
            Some((cell.id, ReviewerRating { item, row, level, halved, rounded }))
        };
        // The usual case is one answer and no label, which needs none of what follows.
        if let ([only], []) = (reviews, votes)
            && let Some(rating) = rating(only, false)
        {
            self.output.ratings.push(rating);
            status.judged |= cell.current;
            status.unlabelled |= cell.current;
            return;
        }
        let answers = answers(reviews);
        for answer in &answers {
            self.output.ratings.extend(rating(answer, answers.len() > 1));
        }
        if !votes.is_empty() && reviews.len() > answers.len() {
            let replaced = reviews.iter().filter(|review| answers.iter().all(|answer| answer.row != review.row));
            self.output.replaced.extend(replaced.filter_map(|review| rating(review, false)));
        }
        if answers.is_empty() {
            let since_answer = reviews.iter().rposition(|review| review.reading.is_ok()).map_or(0, |at| at + 1);
            let [first_row, last_row] = [since_answer, usize::MAX].map(|at| reviews[at.min(reviews.len() - 1)].row);
            self.output.unanswered.push((cell.id, NoAnswer { item, first_row, last_row }));
        }
        if reviews.len() > 1 {
            self.add_repeats(item, reviews, answers.last().copied());
            self.add_replacements(item, reviews, !votes.is_empty());
        }
        let mut labelled = false;
        if !votes.is_empty() {
            let random = self.catalogue.pair(cell, reviews, votes, false);
            labelled = !random.pairs.is_empty();
            status.served |= labelled;
            status.round_assumed |= random.round_assumed;
            status.outdated |= random.outdated && cell.current;
            self.output.pairs.extend(random.pairs.iter().map(|pair| (cell.id, *pair)));
            self.output.unanswered_gold.extend(random.unanswered_gold.iter().map(|label| (cell.id, *label)));
            if votes.iter().any(|vote| vote.targeted) {
                self.output
                    .targeted
                    .extend(self.catalogue.pair(cell, reviews, votes, true).pairs.iter().map(|pair| (cell.id, *pair)));
            }
        }
        if cell.current && !answers.is_empty() {
            status.judged = true;
            status.unlabelled |= !labelled;
        }
    }

    /// Takes note of each rating that another replaces in the same round and order.
    fn add_replacements(&mut self, item: ItemId, reviews: &[Review], is_labelled: bool) {
        for same_round in reviews.chunk_by(|a, b| a.round == b.round) {
            let mut later_in_order = [None; 3];
            for review in same_round.iter().rev().filter(|review| review.reading.is_ok()) {
                match &mut later_in_order[review.order.map_or(2, |order| order as usize)] {
                    Some((next, standing)) => {
                        let next = std::mem::replace(next, review.row);
                        let replacement =
                            Replacement { item, earlier: review.row, next, standing: *standing, is_labelled };
                        self.output.ambiguities.note(&self.catalogue.rows, &replacement);
                    }
                    none => *none = Some((review.row, review.row)),
                }
            }
        }
    }

    /// Compares a cell's reviews of one item with one another, for repeats and for ambiguous replacements.
    fn add_repeats(&mut self, item: ItemId, reviews: &[Review], answer: Option<&Review>) {
        if let Some(&Review { cell, row, round, order, reading: Ok(later) }) = answer {
            let same_round = reviews
                .iter()
                .rev()
                .skip_while(|review| review.row != row)
                .skip(1)
                .take_while(|review| review.round == round);
            let earlier = same_round.filter(|review| review.order == order).find_map(|review| review.reading.ok());
            self.output.repeats.extend(earlier.map(|earlier| (cell, Repeat { item, earlier, later })));
        }
        if self.check_ambiguity {
            let mut last_in_order = [None; 3];
            for review in reviews {
                if let Some(earlier) = last_in_order[review.order.map_or(2, |order| order as usize)].replace(review.row)
                {
                    self.output.ambiguities.compare(&self.catalogue.rows, item, earlier, review.row);
                }
            }
        }
    }
}

//! Turns the sampler's order into questions: which text a person is shown, and which reviews their label will serve.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use super::{
    choices::Choices,
    open_draw::OpenDraw,
    question::{LabelScope, Question, Task, Ticket},
    request::LabelRequest,
};
use crate::{
    analysis::sampler::{DimensionCells, ItemsWithContent, Person, Picking, Pool, ServingOrder, serving_order},
    error::Result,
    ingest::{DimensionId, ItemId, OptionalField, Order, RowId, VersionId},
    ratings::{Cell, PlacedDraw, Ratings, Vote, has_item, of_item},
    settings::Sampling,
};

/// The questions in the order drawn. Content is fetched as each is taken.
pub struct QuestionSource {
    pub ratings: Arc<Ratings>,
    pub pool: Pool,
    pub person: Person,
    /// How many items were passed over so far, since they cannot be put to this person as they were judged.
    pub passed_over: u64,
    /// The draw whose tickets are served, in the place of the uniform queue.
    pub draw: Option<OpenDraw>,
    needs_content: bool,
    dimensions: Vec<DimensionCells>,
    /// For each dimension, what its labels say of how their items were picked.
    samplings: Vec<Option<Sampling>>,
    order: ServingOrder,
    /// The head of the order, which was looked through for an item.
    ahead: VecDeque<(ItemId, usize)>,
    /// The questions about the item drawn last that have not been taken yet.
    ready: VecDeque<Task>,
    taken: u64,
}

/// A review that a label would be paired with, and the version and round that the label has to name for that.
#[derive(Clone, Copy)]
struct WaitingReview<'a> {
    cell: &'a Cell,
    row: RowId,
    version: Option<VersionId>,
    round: Option<i32>,
    /// The label that the item has, if this one is a further opinion.
    first_label: Option<RowId>,
    /// The row that holds the content which the review saw.
    content_row: Option<RowId>,
}

impl QuestionSource {
    /// A `draw` is served unless the request asks for other items, or for no dimension that waits for it.
    ///
    /// A recheck serves only the items that `may_show` admits, since being served hints that an item is a disagreement.
    pub fn new(
        ratings: Arc<Ratings>,
        request: &LabelRequest,
        draw: Option<OpenDraw>,
        may_show: impl Fn(ItemId) -> bool + Sync,
    ) -> Result<Self> {
        let person = request.person(&ratings)?;
        let mut dimensions = request.chosen_dimensions(&ratings)?;
        let picking = request.picking()?;
        let takes_any_item = picking == Picking::Unlabelled && request.slice.is_none() && !request.uniform;
        let draw =
            draw.filter(|draw| takes_any_item && dimensions.iter().any(|it| draw.dimensions.contains(&it.dimension)));
        dimensions.retain(|it| draw.as_ref().is_none_or(|draw| draw.dimensions.contains(&it.dimension)));
        // Passing over a ticket would count as a skip, so one is served even without content.
        let (tickets, needs_content) = (draw.as_ref().and(ratings.draws.last()), !request.ids_only && draw.is_none());
        let (slice, content) = (request.chosen_slice(&ratings, &dimensions)?, ItemsWithContent::new(&ratings));
        let order = serving_order(&ratings, &dimensions, picking, person, tickets, |item, dimension| {
            let is_in_slice = slice.as_ref().is_none_or(|slice| slice.includes(&ratings, item, dimension));
            is_in_slice && (!request.recheck || may_show(item)) && (!needs_content || content.includes(item))
        });
        let sampling = |served| match draw {
            Some(_) => Some(Sampling::Weighted),
            None => request.sampling(picking, &ratings, served),
        };
        let samplings = dimensions.iter().map(sampling).collect();
        Ok(Self { person, draw, needs_content, dimensions, samplings, order, ..Self::empty(ratings, picking.pool()) })
    }

    pub fn empty(ratings: Arc<Ratings>, pool: Pool) -> Self {
        Self {
            ratings,
            pool,
            person: Person::Unnamed,
            passed_over: 0,
            needs_content: true,
            dimensions: Vec::new(),
            samplings: Vec::new(),
            draw: None,
            order: ServingOrder::default(),
            ahead: VecDeque::new(),
            ready: VecDeque::new(),
            taken: 0,
        }
    }

    /// How many questions are left, if each item still to be drawn makes one.
    pub fn left(&self) -> u64 {
        (self.order.len() + self.ahead.len() + self.ready.len()) as u64
    }

    /// All the questions about the next item. The draw keeps an item's dimensions together.
    pub fn next_item(&mut self) -> Option<Vec<Task>> {
        let mut tasks = vec![self.next()?];
        while let Some(task) = self.next() {
            if task.item != tasks[0].item {
                self.ready.push_front(task);
                break;
            }
            tasks.push(task);
        }
        Some(tasks)
    }

    /// The questions about `item`, out of their turn. There are none unless it is still in the queue.
    pub fn take_item(&mut self, item: ItemId) -> Vec<Task> {
        let mut is_found = self.ahead.iter().any(|&(other, _)| other == item);
        // An item's dimensions come together, so the search ends at the item after it.
        for entry in self.order.by_ref() {
            self.ahead.push_back(entry);
            if is_found && entry.0 != item {
                break;
            }
            is_found |= entry.0 == item;
        }
        let mut tasks: Vec<_> = self.ready.iter().filter(|task| task.item == item).cloned().collect();
        let waiting = self.ahead.iter().filter(|&&(other, _)| other == item);
        tasks.extend(waiting.flat_map(|&(_, dimension)| self.tasks(item, dimension)));
        self.ready.retain(|task| task.item != item);
        self.ahead.retain(|&(other, _)| other != item);
        tasks
    }

    /// The questions about `item` as the uniform queue asks them, even while a draw is served in its place.
    pub fn of_uniform_queue(&self, item: ItemId) -> Vec<Task> {
        let mut tasks: Vec<_> = (0..self.dimensions.len()).flat_map(|position| self.tasks(item, position)).collect();
        for task in &mut tasks {
            task.question.ticket = None;
            task.scopes.iter_mut().for_each(|scope| scope.sampling = Some(Sampling::Random));
        }
        tasks
    }

    /// The question that a vote on a served dimension answers. A new answer to it is filed as the vote was.
    ///
    /// It is `None` if the person was asked something that is no longer asked.
    pub fn answered_by(&self, vote: &Vote) -> Option<Task> {
        let cells = &self.dimensions.iter().find(|served| served.dimension == vote.dimension)?.cells;
        let fit = |cell: &&Cell| {
            let is_paired = has_item(&self.ratings.cell_ratings(cell).pairs, vote.item);
            (self.serves(vote, cell), Some(cell.version) == vote.version, is_paired)
        };
        let cell = cells.iter().max_by_key(fit)?;
        if self.is_outdated(vote, cell) {
            return None;
        }
        let content_row = self.ratings.rows.content_row(vote.item, vote.row);
        let Vote { row, version, round, .. } = *vote;
        let review = WaitingReview { cell, row, version, round, first_label: None, content_row };
        // The first row goes on saying which draw served the item.
        let sampling = self.ratings.rows.sampling(row).filter(|it| **it != Sampling::Weighted);
        let mut task = self.task(vote.item, &review, sampling);
        task.question.ticket = None;
        task.question.targeted = sampling.is_some_and(Sampling::is_targeted);
        Some(task)
    }

    /// Whether the person was asked something else than the cell asks now.
    pub fn is_outdated(&self, vote: &Vote, cell: &Cell) -> bool {
        self.ratings.rows.row_kind(vote.row).asked.is_some() && !self.serves(vote, cell)
    }

    pub fn serves(&self, vote: &Vote, cell: &Cell) -> bool {
        !self.ratings.human_ratings(cell, &[*vote], |_| true).is_empty()
    }

    /// The dimensions that are served.
    pub fn dimensions(&self) -> impl Iterator<Item = DimensionId> {
        self.dimensions.iter().map(|served| served.dimension)
    }

    fn tasks(&self, item: ItemId, position: usize) -> Vec<Task> {
        let (rows, dimension) = (&self.ratings.rows, &self.dimensions[position]);
        let mut waiting: Vec<_> = dimension.cells.iter().filter_map(|cell| self.waiting_review(item, cell)).collect();
        waiting.sort_by_key(|review| rows.columns.round_and_time(review.row));

        // A person has one label for each version and round, so reviews that share those share the newest's content.
        let mut by_scope = BTreeMap::new();
        for review in waiting.into_iter().filter_map(|review| self.with_content(item, review)) {
            // A row without a version or round serves them all, so it is asked for last.
            let version = review.version.map(|version| &rows.vocabulary.versions[version]);
            by_scope.insert((version.is_none(), version, review.round.is_none(), review.round), review);
        }

        let mut tasks: Vec<Task> = Vec::new();
        for review in by_scope.into_values() {
            let task = self.task(item, &review, self.samplings[position].as_ref());
            if self.pool == Pool::Unlabelled && would_replace_own_label(&self.ratings, self.person, &task) {
                continue;
            }
            if let Some(earlier) = tasks.iter_mut().find(|earlier| self.ask_the_same(earlier, &task)) {
                // One row serves every version that asks the same, unless it has to join labels that are bound.
                if review.first_label.is_some_and(|first| rows.row_kind(first).asked.is_none()) {
                    earlier.scopes.extend(task.scopes);
                    earlier.question.rubric_versions.extend(task.question.rubric_versions);
                }
            } else if task.question.content.is_some() || !self.needs_content {
                tasks.push(task);
            }
        }
        tasks
    }

    fn task(&self, item: ItemId, review: &WaitingReview, sampling: Option<&Sampling>) -> Task {
        let (rows, names, cell) = (&self.ratings.rows, &self.ratings.rows.vocabulary, review.cell);
        let (dimension, targeted) = (&names.dimensions[cell.dimension], self.pool == Pool::Disputed);
        let question = Question {
            number: 0,
            item: rows.items.name(item).into(),
            dimension: dimension.to_string(),
            rubric_versions: review.version.map(|version| names.versions[version].to_string()).into_iter().collect(),
            round: review.round,
            criteria: self.ratings.settings.dimension(dimension, Some(&names.versions[cell.version])).criteria,
            content: review.content_row.and_then(|row| rows.texts(item, row).content),
            swapped: review.content_row.is_some_and(|row| rows.row_kind(row).order == Some(Order::Ba)),
            targeted,
            choices: Choices::of(self.ratings.scale(cell)),
            ticket: self.ticket(item),
        };
        let content_hash = self.content_hash(item, review.row);
        // A second opinion repeats how the item was picked, but was itself served by no draw and is no second look.
        let of_first = review.first_label.and_then(|row| rows.sampling(row));
        let of_first = of_first.filter(|it| !matches!(it, Sampling::Weighted | Sampling::Recheck));
        let sampling = sampling.or(of_first).cloned();
        let asked = self.ratings.questions.declared(cell.dimension, cell.version);
        let scope = LabelScope { version: review.version, round: review.round, content_hash, sampling, asked };
        Task { question, item, dimension: cell.dimension, cell: cell.id, scopes: vec![scope] }
    }

    fn served_draw(&self) -> Option<&PlacedDraw> {
        self.draw.as_ref().and(self.ratings.draws.last())
    }

    fn ticket(&self, item: ItemId) -> Option<Ticket> {
        let draw = self.served_draw()?;
        Some(Ticket { draw: draw.stored.id.clone(), number: draw.first_ticket(item)? })
    }

    pub fn ask_the_same(&self, first: &Task, second: &Task) -> bool {
        let (a, b) = (&first.question, &second.question);
        let scale = |task: &Task| self.ratings.scale(&self.ratings.cells[task.cell]);
        (&a.content, first.scopes[0].asked, a.round) == (&b.content, second.scopes[0].asked, b.round)
            && scale(first).is_like(scale(second))
    }

    /// The cell's review of the item, if it wants a label from this pool.
    fn waiting_review<'a>(&self, item: ItemId, cell: &'a Cell) -> Option<WaitingReview<'a>> {
        let (rows, cell_ratings) = (&self.ratings.rows, self.ratings.cell_ratings(cell));
        let (row, first_label) = match self.pool {
            // Gold with a version replaces gold without one, so a second opinion has to be filed like the first.
            Pool::Overlap => of_item(&cell_ratings.pairs, item).last().map(|pair| (pair.row, Some(pair.gold_row)))?,
            _ if has_item(&cell_ratings.pairs, item) => return None,
            _ => {
                let last = of_item(&cell_ratings.ratings, item).last()?.row;
                let row = self.round(last).and_then(|_| self.frozen_review(item, cell)).unwrap_or(last);
                (row, None)
            }
        };
        let version = match first_label {
            Some(first) => self.ratings.row_counts.named_version(rows.row_kind(first)),
            None => self.version_with_own_question(cell),
        };
        let round = self.round(first_label.unwrap_or(row));
        Some(WaitingReview { cell, row, version, round, first_label, content_row: None })
    }

    /// The cell's version, if it asks something else than its dimension does in general. A person's answer to it must
    /// not replace their answer to the other question.
    fn version_with_own_question(&self, cell: &Cell) -> Option<VersionId> {
        let asked = |version| self.ratings.questions.declared(cell.dimension, version);
        (asked(cell.version) != asked(self.ratings.rows.unnamed.version)).then_some(cell.version)
    }

    /// While a draw is served: the review of the round that it froze, since the item may have been revised meanwhile.
    fn frozen_review(&self, item: ItemId, cell: &Cell) -> Option<RowId> {
        let round = self.served_draw()?.frozen_round(&self.ratings.name(cell), item)?;
        self.last_of_each_round(item, cell).into_iter().find(|&row| self.round(row) == Some(round))
    }

    /// The cell's last review of the item in each round that has one that counts, newest first.
    fn last_of_each_round(&self, item: ItemId, cell: &Cell) -> Vec<RowId> {
        let (ratings, rows) = (&self.ratings, &self.ratings.rows);
        let is_in_cell = |&row: &RowId| {
            let placement = ratings.cells.placement(rows.columns.row_kind_id(row));
            placement.is_some_and(|placement| placement.cells.contains(&cell.id))
        };
        let mut reviews: Vec<_> = rows.of_item(item).filter(is_in_cell).collect();
        reviews.sort_by_key(|&row| Reverse((rows.columns.round_and_time(row), row)));
        reviews.dedup_by_key(|row| self.round(*row));
        reviews.retain(|&row| self.round(row).is_some() && ratings.exclusion(row).is_none());
        reviews
    }

    fn round(&self, row: RowId) -> Option<i32> {
        self.ratings.rows.columns.round(row)
    }

    /// Finds the content that the review saw. If only another round's content was logged, that round is asked about
    /// instead: a label must never be filed under work that the person did not see.
    fn with_content<'a>(&self, item: ItemId, review: WaitingReview<'a>) -> Option<WaitingReview<'a>> {
        let content_row = self.ratings.rows.content_row(item, review.row);
        if content_row.is_some() || !self.needs_content {
            return Some(WaitingReview { content_row, ..review });
        }
        if self.pool == Pool::Overlap {
            return None;
        }
        self.last_of_each_round(item, review.cell).into_iter().find_map(|row| {
            let content_row = Some(self.ratings.rows.content_row(item, row)?);
            Some(WaitingReview { row, round: self.round(row), content_row, ..review })
        })
    }

    /// The review's own `content_hash` as it was written, else that of the items files.
    fn content_hash(&self, item: ItemId, review: RowId) -> Option<String> {
        let rows = &self.ratings.rows;
        let hash = Some(rows.fact(item, review, OptionalField::ContentHash)?);
        let holder = rows.of_item(item).find(|&row| rows.columns.optional(row, OptionalField::ContentHash) == hash)?;
        rows.texts(item, holder).content_hash
    }
}

impl Iterator for QuestionSource {
    type Item = Task;

    fn next(&mut self) -> Option<Task> {
        while self.ready.is_empty() {
            let (item, dimension) = self.ahead.pop_front().or_else(|| self.order.next())?;
            self.ready = self.tasks(item, dimension).into();
            self.passed_over += u64::from(self.ready.is_empty());
        }
        let mut task = self.ready.pop_front()?;
        self.taken += 1;
        task.question.number = self.taken;
        Some(task)
    }
}

/// Whether this person's label would take the place of their own on other content, which a cell still needs.
pub fn would_replace_own_label(ratings: &Ratings, person: Person, task: &Task) -> bool {
    if task.scopes[0].sampling == Some(Sampling::Recheck) {
        return false;
    }
    let (rows, item) = (&ratings.rows, task.item);
    let is_needed = |labelled: u64| {
        let cells = ratings.cells.all.iter().filter(|cell| cell.current && cell.dimension == task.dimension);
        let mut pairs = cells.filter_map(|cell| of_item(&ratings.cell_ratings(cell).pairs, item).last());
        pairs.any(|pair| rows.fact(item, pair.row, OptionalField::ContentHash) == Some(labelled))
    };
    let own = ratings.gold.on(item, task.dimension).iter().filter(|vote| person.is(vote.person) && !vote.targeted);
    let in_scope =
        own.filter(|vote| task.scopes.iter().any(|scope| (vote.version, vote.round) == (scope.version, scope.round)));
    in_scope.filter_map(|vote| rows.columns.optional(vote.row, OptionalField::ContentHash)).any(is_needed)
}

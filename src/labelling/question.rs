//! What a person is shown, and what their answer has to name in order to serve the cells that wait for it.

use std::collections::{BTreeMap, VecDeque};

use super::Choices;
use crate::{
    analysis::sampler::{self, DimensionCells, Draw, Person, Pool},
    error::{Error, Result},
    ingest::{DimensionId, ItemId, OptionalField, Order, RowId, VersionId},
    ratings::{
        Cell, Ratings,
        cell_ratings::{OfItem, has_item},
    },
    report::Role,
    words,
};

/// Which items are wanted.
pub struct Request<'a> {
    pub pool: Pool,
    pub name: Option<&'a str>,
    /// Empty for all.
    pub dimensions: &'a [String],
    pub needs_content: bool,
}

/// What one gold row is about, beside its item and dimension.
#[derive(Debug, Clone, PartialEq)]
pub struct Subject {
    pub version: Option<VersionId>,
    pub round: Option<i32>,
    pub content_hash: Option<String>,
    pub targeted: bool,
}

/// It never holds what a reviewer said.
#[derive(Clone)]
pub struct Question<'a> {
    pub item: ItemId,
    pub dimension: DimensionId,
    pub criteria: Option<String>,
    pub choices: Choices<'a>,
    pub content: Option<String>,
    /// The content is a pair in the order `ba`.
    pub swapped: bool,
    /// Versions that ask the same thing share a question, and each gets a row.
    pub subjects: Vec<Subject>,
}

/// The questions in the order drawn. Content is fetched as each is taken.
pub struct Questions<'a> {
    pub ratings: &'a Ratings,
    pub pool: Pool,
    pub person: Person,
    /// Items passed over so far, since they cannot be put to this person as they were judged.
    pub withheld: u64,
    needs_content: bool,
    cells_by_dimension: Vec<DimensionCells<'a>>,
    draw: Draw,
    ready: VecDeque<Question<'a>>,
}

/// A review that a label would be paired with.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    cell: &'a Cell,
    review: RowId,
    version: Option<VersionId>,
    round: Option<i32>,
}

impl<'a> Questions<'a> {
    pub fn new(ratings: &'a Ratings, request: &Request) -> Result<Self> {
        let (names, mut cells_by_dimension) = (&ratings.rows.vocabulary, sampler::cells_by_dimension(ratings));
        let chosen = request.dimensions.iter().map(|name| {
            let found = names
                .dimensions
                .find(name)
                .filter(|&id| cells_by_dimension.iter().any(|dimension_cells| dimension_cells.dimension == id));
            found.ok_or_else(|| {
                let choices = words::list_of(
                    50,
                    cells_by_dimension.iter().map(|dimension_cells| &names.dimensions[dimension_cells.dimension]),
                );
                Error::usage(format!("no reviewer rated the dimension {name:?}"), format!("Choose from: {choices}."))
            })
        });
        let chosen = chosen.collect::<Result<Vec<_>>>()?;
        cells_by_dimension.retain(|dimension_cells| chosen.is_empty() || chosen.contains(&dimension_cells.dimension));
        let person =
            request.name.map_or(Person::Unnamed, |name| names.reviewers.find(name).map_or(Person::New, Person::Known));
        if let Some(cell) = ratings.cells.all.iter().find(|cell| person.is(Some(cell.reviewer))) {
            let message = format!(
                "{:?} is a reviewer's name, and a reviewer is never its own gold",
                &names.reviewers[cell.reviewer]
            );
            return Err(Error::usage(message, "Pass your own name as --as."));
        }
        let Request { pool, needs_content, .. } = *request;
        let draw = Draw::new(ratings, &cells_by_dimension, pool, person, needs_content);
        Ok(Self { ratings, pool, person, withheld: 0, needs_content, cells_by_dimension, draw, ready: VecDeque::new() })
    }

    /// How many are left, if each item still to be drawn makes one.
    pub fn left(&self) -> u64 {
        (self.draw.len() + self.ready.len()) as u64
    }

    pub fn dimensions(&self) -> impl Iterator<Item = DimensionId> {
        self.cells_by_dimension.iter().map(|dimension_cells| dimension_cells.dimension)
    }

    fn about(&self, item: ItemId, dimension_cells: &DimensionCells<'a>) -> Vec<Question<'a>> {
        let (rows, names) = (&self.ratings.rows, &self.ratings.rows.vocabulary);
        // A person has one label for each version and round, so reviews that share those share the newest's content.
        let mut wanted: Vec<_> = dimension_cells.cells.iter().filter_map(|cell| self.wanted(item, cell)).collect();
        wanted.sort_by_key(|wanted| rows.columns.round_and_time(wanted.review));
        let mut by_subject = BTreeMap::new();
        for (wanted, holder) in wanted.into_iter().filter_map(|wanted| self.with_content(item, wanted)) {
            // A row without a version or round serves them all, so it is asked for last.
            let version = wanted.version.map(|version| &names.versions[version]);
            by_subject.insert((version.is_none(), version, wanted.round.is_none(), wanted.round), (wanted, holder));
        }
        let mut questions: Vec<Question> = Vec::new();
        for (wanted, holder) in
            by_subject.into_values().filter(|(wanted, _)| !self.would_replace(item, dimension_cells, wanted))
        {
            let content = holder.and_then(|row| rows.texts(item, row).content);
            let version = &names.versions[wanted.version.unwrap_or(wanted.cell.version)];
            let criteria =
                self.ratings.settings.dimension(&names.dimensions[dimension_cells.dimension], Some(version)).criteria;
            let choices = Choices(self.ratings.scale(wanted.cell));
            let subject = Subject {
                version: wanted.version,
                round: wanted.round,
                content_hash: self.content_hash(item, wanted.review),
                targeted: self.pool == Pool::Disputed,
            };
            let is_same = |asked: &&mut Question| {
                (&asked.content, &asked.criteria, asked.subjects[0].round) == (&content, &criteria, subject.round)
                    && asked.choices.0.is_like(choices.0)
            };
            if let Some(asked) = questions.iter_mut().find(is_same) {
                asked.subjects.push(subject);
            } else if content.is_some() || !self.needs_content {
                let swapped = holder.is_some_and(|row| rows.row_kind(row).order == Some(Order::Ba));
                let (dimension, subjects) = (dimension_cells.dimension, vec![subject]);
                questions.push(Question { item, dimension, criteria, choices, content, swapped, subjects });
            }
        }
        questions
    }

    fn wanted(&self, item: ItemId, cell: &'a Cell) -> Option<Wanted<'a>> {
        let (rows, cell_ratings) = (&self.ratings.rows, self.ratings.cell_ratings(cell));
        let (review, like) = match self.pool {
            // Gold with a version replaces gold without one, so a second opinion has to be filed like the first.
            Pool::Overlap => last_of(&cell_ratings.pairs, item).map(|pair| (pair.row, pair.gold_row))?,
            _ if has_item(&cell_ratings.pairs, item) => return None,
            _ => last_of(&cell_ratings.ratings, item).map(|rating| (rating.row, rating.row))?,
        };
        let version = self.ratings.row_counts.named_version(rows.row_kind(like));
        Some(Wanted { cell, review, version, round: rows.columns.round_and_time(like).round() })
    }

    /// Finds the row that holds what the review saw. If only another round's content was logged, that round is asked
    /// about instead: a label must never be filed under work that the person did not see.
    fn with_content(&self, item: ItemId, wanted: Wanted<'a>) -> Option<(Wanted<'a>, Option<RowId>)> {
        let (ratings, rows) = (self.ratings, &self.ratings.rows);
        let round = |row| rows.columns.round_and_time(row).round();
        let holders: Vec<_> = rows.of_item(item).filter(|&row| rows.row_kind(row).shows_content()).collect();
        let holder = |review: RowId| {
            let hash = |row| rows.fact(item, row, OptionalField::ContentHash);
            let fits = |&row: &RowId| match (hash(row), hash(review)) {
                (Some(held), Some(judged)) if held != judged => false,
                (Some(_), Some(_)) if rows.columns.optional(row, OptionalField::ContentHash).is_some() => true,
                _ => round(row).is_none() || round(review).is_none() || round(row) == round(review),
            };
            holders.iter().copied().filter(fits).max_by_key(|&row| {
                let row_kind = rows.row_kind(row);
                let same_dimension =
                    row_kind.role == Role::Items || ratings.row_counts.dimension(row_kind) == wanted.cell.dimension;
                let same_round = round(row).is_some() && round(row) == round(review);
                (
                    same_round,
                    same_dimension,
                    row_kind.order != Some(Order::Ba),
                    row == review,
                    rows.columns.round_and_time(row),
                    row,
                )
            })
        };
        let earlier_round = || {
            let in_cell = |&row: &RowId| {
                ratings
                    .cells
                    .placement(rows.columns.row_kind_id(row))
                    .is_some_and(|placement| placement.cells.contains(&wanted.cell.id))
            };
            let mut reviews: Vec<_> = rows.of_item(item).filter(in_cell).collect();
            reviews.sort_by_key(|&row| std::cmp::Reverse((rows.columns.round_and_time(row), row)));
            reviews.dedup_by_key(|row| round(*row));
            let mut rated = reviews.into_iter().filter(|&row| round(row).is_some() && ratings.exclusion(row).is_none());
            rated.find_map(|review| Some((Wanted { review, round: round(review), ..wanted }, Some(holder(review)?))))
        };
        match holder(wanted.review) {
            None if self.needs_content => earlier_round().filter(|_| self.pool != Pool::Overlap),
            found => Some((wanted, found)),
        }
    }

    /// Whether this person's label would take the place of their own on other content, which a cell still needs.
    fn would_replace(&self, item: ItemId, dimension_cells: &DimensionCells, wanted: &Wanted) -> bool {
        let (rows, votes) = (&self.ratings.rows, self.ratings.gold.on(item, dimension_cells.dimension));
        let own =
            votes.iter().filter(|vote| self.person.is(vote.person) && !vote.targeted && self.pool == Pool::Unlabelled);
        let mut same_subject = own.filter(|vote| (vote.version, vote.round) == (wanted.version, wanted.round));
        same_subject.any(|vote| {
            let labelled = rows.columns.optional(vote.row, OptionalField::ContentHash);
            let mut judged =
                dimension_cells.cells.iter().filter_map(|cell| last_of(&self.ratings.cell_ratings(cell).pairs, item));
            labelled.is_some() && judged.any(|pair| rows.fact(item, pair.row, OptionalField::ContentHash) == labelled)
        })
    }

    /// The review's own, else that of the items files.
    fn content_hash(&self, item: ItemId, review: RowId) -> Option<String> {
        let rows = &self.ratings.rows;
        let hash = Some(rows.fact(item, review, OptionalField::ContentHash)?);
        let holder = rows.of_item(item).find(|&row| rows.columns.optional(row, OptionalField::ContentHash) == hash)?;
        rows.texts(item, holder).content_hash
    }
}

impl<'a> Iterator for Questions<'a> {
    type Item = Question<'a>;

    fn next(&mut self) -> Option<Question<'a>> {
        while self.ready.is_empty() {
            let (item, dimension_cells) = self.draw.next()?;
            self.ready = self.about(item, &self.cells_by_dimension[dimension_cells]).into();
            self.withheld += u64::from(self.ready.is_empty());
        }
        self.ready.pop_front()
    }
}

fn last_of<T: OfItem>(entries: &[T], item: ItemId) -> Option<&T> {
    entries[..entries.partition_point(|entry| entry.item() <= item)].last().filter(|entry| entry.item() == item)
}

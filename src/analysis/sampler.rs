//! What a person could label, and in which order. It is built from the sheets, apart from the queue's count.

use std::{cmp::Reverse, collections::BinaryHeap};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    ingest::{DimensionId, Id, ItemId, ReviewerId},
    ratings::{
        Cell, Ratings,
        cell_ratings::{by_item, has_item},
    },
};

/// The items that the sampler hands out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pool {
    /// A current cell rated them, and no human gold serves it.
    Unlabelled,
    /// Unlabelled, and the reviewers differ.
    Disputed,
    /// Labelled by someone else.
    Overlap,
}

/// Who is asking.
#[derive(Debug, Clone, Copy)]
pub enum Person {
    Unnamed,
    /// A name that no row has yet.
    New,
    Known(ReviewerId),
}

impl Person {
    pub fn is(self, who: Option<ReviewerId>) -> bool {
        matches!(self, Self::Known(own) if who == Some(own))
    }
}

/// The current cells of one dimension.
pub struct DimensionCells<'a> {
    pub dimension: DimensionId,
    pub cells: Vec<&'a Cell>,
}

/// Every dimension that has a current cell, by name.
pub fn cells_by_dimension<'a>(ratings: &'a Ratings) -> Vec<DimensionCells<'a>> {
    let current: Vec<_> = ratings.cells.all.iter().filter(|cell| cell.current).collect();
    let by_dimension = current.chunk_by(|a, b| a.dimension == b.dimension);
    by_dimension.map(|cells| DimensionCells { dimension: cells[0].dimension, cells: cells.to_vec() }).collect()
}

/// The size of the unlabelled pool, and how much of it has content.
pub fn tally(ratings: &Ratings) -> (u64, u64) {
    let shown = with_content(ratings);
    let count = |seen: &mut Seen, dimension_cells: &DimensionCells| {
        let items = unlabelled(ratings, dimension_cells, seen);
        (items.len() as u64, items.iter().filter(|item| shown.get(item.index()) == Some(&true)).count() as u64)
    };
    cells_by_dimension(ratings)
        .par_iter()
        .map_init(|| Seen::new(ratings), count)
        .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
}

/// Items, each with the position of its bench, in the order drawn.
///
/// An item's place comes from the seed and its id alone. So the items labelled so far are a random sample at every
/// point, none moves when another is labelled, and an item's dimensions come together.
pub struct Draw(BinaryHeap<Reverse<Ticket>>);

/// The widest dispute first, then by lot.
type Ticket = (Reverse<u16>, u64, u32, u32);

impl Draw {
    pub fn new(
        ratings: &Ratings,
        cells_by_dimension: &[DimensionCells],
        pool: Pool,
        person: Person,
        needs_content: bool,
    ) -> Self {
        let shown = with_content(ratings);
        let tickets = |seen: &mut Seen, (position, dimension_cells): (usize, &DimensionCells)| {
            let level = |item| (item, 0);
            let items: Vec<_> = match pool {
                Pool::Unlabelled => unlabelled(ratings, dimension_cells, seen).into_iter().map(level).collect(),
                Pool::Disputed => disputed(ratings, dimension_cells, unlabelled(ratings, dimension_cells, seen)),
                Pool::Overlap => labelled_by_others(ratings, dimension_cells, person).map(level).collect(),
            };
            let ticket = |(item, gap): (ItemId, u16)| {
                let lot = xxh3_64_with_seed(ratings.rows.items.name(item).as_bytes(), ratings.settings.queue.seed);
                Reverse((Reverse(gap), lot, item.index() as u32, position as u32))
            };
            let servable =
                items.into_iter().filter(|(item, _)| !needs_content || shown.get(item.index()) == Some(&true));
            servable.map(ticket).collect::<Vec<_>>()
        };
        Self(
            cells_by_dimension.par_iter().enumerate().map_init(|| Seen::new(ratings), tickets).flatten_iter().collect(),
        )
    }
}

impl Iterator for Draw {
    type Item = (ItemId, usize);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.pop().map(|Reverse((.., item, dimension_cells))| (ItemId::at(item as usize), dimension_cells as usize))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl ExactSizeIterator for Draw {}

/// A flag for each item, all false between uses, so that a dimension costs only as much as its marks.
struct Seen(Vec<bool>);

impl Seen {
    fn new(ratings: &Ratings) -> Self {
        Self(vec![false; ratings.rows.items.len()])
    }
}

/// For each item, whether it has content. Empty if none has.
fn with_content(ratings: &Ratings) -> Vec<bool> {
    let rows = &ratings.rows;
    let items = if ratings.row_counts.row_kinds().any(|(_, row_kind, _)| row_kind.shows_content()) {
        rows.items.len()
    } else {
        0
    };
    let has_content = |item| rows.of_item(ItemId::at(item)).any(|row| rows.row_kind(row).shows_content());
    (0..items).into_par_iter().map(has_content).collect()
}

fn unlabelled(ratings: &Ratings, dimension_cells: &DimensionCells, Seen(seen): &mut Seen) -> Vec<ItemId> {
    let mut items = Vec::new();
    for cell_ratings in dimension_cells.cells.iter().map(|cell| ratings.cell_ratings(cell)) {
        let mut matched = cell_ratings.pairs.iter().map(|pair| pair.item).peekable();
        for item in cell_ratings.ratings.iter().map(|rating| rating.item) {
            while matched.next_if(|&earlier| earlier < item).is_some() {}
            if matched.peek() != Some(&item) && !std::mem::replace(&mut seen[item.index()], true) {
                items.push(item);
            }
        }
    }
    items.iter().for_each(|item| seen[item.index()] = false);
    items
}

/// Those of `items` on which two reviewers differ and no targeted label exists, each with the gap in levels.
fn disputed(ratings: &Ratings, dimension_cells: &DimensionCells, mut items: Vec<ItemId>) -> Vec<(ItemId, u16)> {
    items.sort_unstable();
    let mut reviewer_level = Vec::new();
    for cell in &dimension_cells.cells {
        let cell_ratings = ratings.cell_ratings(cell);
        let open = cell_ratings.ratings.iter().filter(|rating| items.binary_search(&rating.item).is_ok());
        reviewer_level.extend(open.map(|rating| {
            (rating.item, cell.scale, rating.level, cell.reviewer, has_item(&cell_ratings.targeted, rating.item))
        }));
    }
    reviewer_level.sort_unstable();
    let mut disputes: Vec<_> = reviewer_level
        .chunk_by(|a, b| (a.0, a.1) == (b.0, b.1))
        .filter_map(|reviewer_ratings| {
            let (&(item, scale, lowest, reviewer, _), highest) =
                (&reviewer_ratings[0], reviewer_ratings[reviewer_ratings.len() - 1].2);
            let is_open = reviewer_ratings.iter().any(|rating| rating.3 != reviewer)
                && !reviewer_ratings.iter().all(|rating| rating.4);
            (is_open && highest > lowest)
                .then(|| (item, if ratings.scales[scale].ordered { highest - lowest } else { 1 }))
        })
        .collect();
    disputes.dedup_by_key(|(item, _)| *item);
    disputes
}

/// Without a name, these are the items that only one person has labelled.
fn labelled_by_others(
    ratings: &Ratings,
    dimension_cells: &DimensionCells,
    person: Person,
) -> impl Iterator<Item = ItemId> {
    let matched = dimension_cells.cells.iter().flat_map(|cell| by_item(&ratings.cell_ratings(cell).pairs));
    let mut items: Vec<_> = matched.map(|pairs| pairs[0].item).collect();
    items.sort();
    items.dedup();
    items.into_iter().filter(move |&item| {
        let mut people = ratings
            .gold
            .on(item, dimension_cells.dimension)
            .iter()
            .filter(|vote| !vote.targeted)
            .map(|vote| vote.person);
        match person {
            Person::Unnamed => people.next().is_some_and(|first| people.all(|other| other.is_some() && other == first)),
            _ => !people.any(|who| person.is(who)),
        }
    })
}

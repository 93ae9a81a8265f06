//! Which items a person could label, and in which order.
//!
//! It works from each cell's ratings, while the queue's count comes from the rows, so that each checks the other.

pub mod canary;

use std::{cmp::Reverse, collections::BinaryHeap};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    ingest::{DimensionId, Id, ItemId, ReviewerId},
    ratings::{
        Cell, Level, PlacedDraw, Ratings,
        cell_ratings::{by_item, has_item},
    },
};

/// Which items are handed out for labelling.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pool {
    /// Items that a reviewer in use has rated and no person has, in a random order.
    #[default]
    Unlabelled,
    /// Unlabelled items on which reviewers differ, widest gap first. Their labels are targeted, and never gate.
    Disputed,
    /// Items that someone else has labelled, to measure how well people agree.
    Overlap,
}

/// Who will label.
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
#[derive(Clone)]
pub struct DimensionCells {
    pub dimension: DimensionId,
    pub cells: Vec<Cell>,
}

/// Every dimension that has a current cell, in the order of their names.
pub fn cells_by_dimension(ratings: &Ratings) -> Vec<DimensionCells> {
    let current: Vec<_> = ratings.cells.all.iter().filter(|cell| cell.current).cloned().collect();
    let by_dimension = current.chunk_by(|a, b| a.dimension == b.dimension);
    by_dimension.map(|cells| DimensionCells { dimension: cells[0].dimension, cells: cells.to_vec() }).collect()
}

/// The size of the unlabelled pool, and how much of it has content.
pub fn tally(ratings: &Ratings) -> (u64, u64) {
    let content = ItemsWithContent::new(ratings);
    let count = |flags: &mut ItemFlags, dimension: &DimensionCells| {
        let items = unlabelled(ratings, dimension, flags);
        (items.len() as u64, items.iter().filter(|&&item| content.includes(item)).count() as u64)
    };
    cells_by_dimension(ratings)
        .par_iter()
        .map_init(|| ItemFlags::new(ratings), count)
        .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
}

/// The item's place in the uniform queue, where the lowest comes first.
pub fn place_in_queue(ratings: &Ratings, item: ItemId) -> u64 {
    xxh3_64_with_seed(ratings.rows.items.name(item).as_bytes(), ratings.settings.queue.seed)
}

/// Items, each with the position of its dimension among those asked for, in the order drawn.
///
/// An item's place comes from the seed and its id alone. So the items labelled so far are a random sample at every
/// point, none moves when another is labelled, and an item's dimensions come together.
#[derive(Default)]
pub struct ServingOrder(BinaryHeap<Reverse<Place>>);

/// The widest dispute comes first, and then the lowest ticket or place in the queue.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    gap: Reverse<Level>,
    number: u64,
    item: ItemId,
    dimension: u32,
}

impl ServingOrder {
    /// Orders those items of `pool` that `is_wanted` admits. With a `draw`, only its tickets are served.
    pub fn new(
        ratings: &Ratings,
        dimensions: &[DimensionCells],
        pool: Pool,
        person: Person,
        draw: Option<&PlacedDraw>,
        is_wanted: impl Fn(ItemId, &DimensionCells) -> bool + Sync,
    ) -> Self {
        let orders = |flags: &mut ItemFlags, (position, dimension): (usize, &DimensionCells)| {
            let without_gap = |item| (item, 0);
            let items: Vec<_> = match pool {
                Pool::Unlabelled => unlabelled(ratings, dimension, flags).into_iter().map(without_gap).collect(),
                Pool::Disputed => disputed(ratings, dimension, unlabelled(ratings, dimension, flags)),
                Pool::Overlap => labelled_by_others(ratings, dimension, person).map(without_gap).collect(),
            };
            let order = |(item, gap): (ItemId, Level)| {
                let number =
                    draw.map_or_else(|| Some(place_in_queue(ratings, item)), |draw| draw.first_ticket(item))?;
                Some(Reverse(Place { gap: Reverse(gap), number, item, dimension: position as u32 }))
            };
            items.into_iter().filter(|&(item, _)| is_wanted(item, dimension)).filter_map(order).collect::<Vec<_>>()
        };
        Self(dimensions.par_iter().enumerate().map_init(|| ItemFlags::new(ratings), orders).flatten_iter().collect())
    }
}

impl Iterator for ServingOrder {
    type Item = (ItemId, usize);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.pop().map(|Reverse(order)| (order.item, order.dimension as usize))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl ExactSizeIterator for ServingOrder {}

/// A flag for each item. All are false between uses, so that a dimension costs only as much as its own ratings.
struct ItemFlags(Vec<bool>);

impl ItemFlags {
    fn new(ratings: &Ratings) -> Self {
        Self(vec![false; ratings.rows.items.len()])
    }
}

/// Says for each item whether it has content to show. It is empty if no row has content.
pub struct ItemsWithContent(Vec<bool>);

impl ItemsWithContent {
    pub fn new(ratings: &Ratings) -> Self {
        let rows = &ratings.rows;
        if !ratings.row_counts.row_kinds().any(|(_, row_kind, _)| row_kind.shows_content()) {
            return Self(Vec::new());
        }
        let has_content = |item| rows.of_item(ItemId::at(item)).any(|row| rows.row_kind(row).shows_content());
        Self((0..rows.items.len()).into_par_iter().map(has_content).collect())
    }

    pub fn includes(&self, item: ItemId) -> bool {
        self.0.get(item.index()) == Some(&true)
    }
}

/// The items that some cell of the dimension rated, and for which that cell has no gold.
fn unlabelled(ratings: &Ratings, dimension: &DimensionCells, ItemFlags(is_listed): &mut ItemFlags) -> Vec<ItemId> {
    let mut items = Vec::new();
    for cell_ratings in dimension.cells.iter().map(|cell| ratings.cell_ratings(cell)) {
        let mut labelled = cell_ratings.pairs.iter().map(|pair| pair.item).peekable();
        for item in cell_ratings.ratings.iter().map(|rating| rating.item) {
            while labelled.next_if(|&earlier| earlier < item).is_some() {}
            if labelled.peek() != Some(&item) && !is_listed[item.index()] {
                is_listed[item.index()] = true;
                items.push(item);
            }
        }
    }
    items.iter().for_each(|item| is_listed[item.index()] = false);
    items
}

/// Those of `items` on which two reviewers differ and no targeted label exists, each with the gap in levels.
fn disputed(ratings: &Ratings, dimension: &DimensionCells, mut items: Vec<ItemId>) -> Vec<(ItemId, Level)> {
    struct ItemRating<'a> {
        item: ItemId,
        cell: &'a Cell,
        level: Level,
        has_targeted_label: bool,
    }

    items.sort_unstable();
    let mut opinions = Vec::new();
    for cell in &dimension.cells {
        let cell_ratings = ratings.cell_ratings(cell);
        for rating in cell_ratings.ratings.iter().filter(|rating| items.binary_search(&rating.item).is_ok()) {
            let has_targeted_label = has_item(&cell_ratings.targeted, rating.item);
            opinions.push(ItemRating { item: rating.item, cell, level: rating.level, has_targeted_label });
        }
    }
    opinions.sort_unstable_by_key(|opinion| (opinion.item, opinion.cell.scale, opinion.level));
    let dispute = |opinions: &[ItemRating]| {
        let (lowest, highest) = (opinions.first()?, opinions.last()?);
        let has_two_reviewers = opinions.iter().any(|opinion| opinion.cell.reviewer != lowest.cell.reviewer);
        let is_settled = opinions.iter().all(|opinion| opinion.has_targeted_label);
        let gap = if ratings.scale(lowest.cell).ordered { highest.level - lowest.level } else { 1 };
        (has_two_reviewers && !is_settled && highest.level > lowest.level).then_some((lowest.item, gap))
    };
    let on_one_scale = opinions.chunk_by(|a, b| (a.item, a.cell.scale) == (b.item, b.cell.scale));
    let mut disputes: Vec<_> = on_one_scale.filter_map(dispute).collect();
    disputes.dedup_by_key(|(item, _)| *item);
    disputes
}

/// The labelled items that `person` has not labelled. Without a name, those that only one person has labelled.
fn labelled_by_others(ratings: &Ratings, dimension: &DimensionCells, person: Person) -> impl Iterator<Item = ItemId> {
    let labelled = dimension.cells.iter().flat_map(|cell| by_item(&ratings.cell_ratings(cell).pairs));
    let mut items: Vec<_> = labelled.map(|pairs| pairs[0].item).collect();
    items.sort();
    items.dedup();
    items.into_iter().filter(move |&item| {
        let votes = ratings.gold.on(item, dimension.dimension).iter();
        let mut people = votes.filter(|vote| !vote.targeted).map(|vote| vote.person);
        match person {
            Person::Unnamed => people.next().is_some_and(|first| people.all(|other| other.is_some() && other == first)),
            _ => !people.any(|who| person.is(who)),
        }
    })
}

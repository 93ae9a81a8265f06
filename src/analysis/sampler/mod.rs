//! Which items a person could label, and in which order.
//!
//! It works from each cell's ratings, while the queue's count comes from the rows, so that each checks the other.

pub mod canary;
mod pools;

pub use pools::place_in_queue;
use pools::{Rank, unlabelled};
use rayon::prelude::*;

use crate::{
    ingest::{DimensionId, Id, ItemId, ReviewerId},
    ratings::{Cell, PlacedDraw, Ratings},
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

/// How the items are picked: a [`Pool`], or one of the two ways that narrow one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Picking {
    Unlabelled,
    Disputed,
    /// Unlabelled items on which the two cells of each dimension differ, in a random order.
    Between,
    Overlap,
    /// Labelled items for a second look: the disagreements, mixed with a random sample of the agreements.
    Recheck,
}

impl Picking {
    /// The pool that the items are part of.
    pub fn pool(self) -> Pool {
        match self {
            Self::Unlabelled => Pool::Unlabelled,
            Self::Disputed | Self::Between => Pool::Disputed,
            Self::Overlap | Self::Recheck => Pool::Overlap,
        }
    }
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

/// The cells of one dimension that labels are wanted for. They are its current ones, unless two were named.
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
    let count = |dimension: &DimensionCells| {
        let items = unlabelled(ratings, dimension);
        (items.len() as u64, items.iter().filter(|&&item| content.includes(item)).count() as u64)
    };
    cells_by_dimension(ratings).par_iter().map(count).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
}

/// Items, each with the position of its dimension among those asked for, in the order drawn.
///
/// An item's place comes from the seed and its id alone. So the items labelled so far are a random sample at every
/// point, none moves when another is labelled, and an item's dimensions come together.
pub type ServingOrder = std::vec::IntoIter<(ItemId, usize)>;

/// Orders those items of `picking` that `is_wanted` admits. With a `draw`, only its tickets are served.
pub fn serving_order(
    ratings: &Ratings,
    dimensions: &[DimensionCells],
    picking: Picking,
    person: Person,
    draw: Option<&PlacedDraw>,
    is_wanted: impl Fn(ItemId, &DimensionCells) -> bool + Sync,
) -> ServingOrder {
    let in_turn = |item| {
        let number = draw.map_or_else(|| Some(place_in_queue(ratings, item)), |draw| draw.first_ticket(item))?;
        Some((item, Rank::of(number)))
    };
    let places_in = |(position, dimension): (usize, &DimensionCells)| {
        let items = match picking {
            Picking::Unlabelled => unlabelled(ratings, dimension).into_iter().filter_map(in_turn).collect(),
            Picking::Disputed => pools::disputed(ratings, dimension, unlabelled(ratings, dimension)),
            Picking::Between => pools::differing(ratings, dimension),
            Picking::Overlap => pools::labelled_by_others(ratings, dimension, person).filter_map(in_turn).collect(),
            Picking::Recheck => pools::to_recheck(ratings, dimension),
        };
        let wanted = items.into_iter().filter(|&(item, _)| is_wanted(item, dimension));
        wanted.map(|(item, rank)| (rank, item, position as u32)).collect::<Vec<_>>()
    };
    let mut places: Vec<_> = dimensions.par_iter().enumerate().flat_map_iter(places_in).collect();
    places.par_sort_unstable();
    let now = places.chunk_by(|a, b| a.0.is_reserve == b.0.is_reserve).next().unwrap_or_default();
    Vec::from_iter(now.iter().map(|&(_, item, dimension)| (item, dimension as usize))).into_iter()
}

/// Says for each item whether it has content to show. It is empty if no row has content.
pub struct ItemsWithContent(Vec<bool>);

impl ItemsWithContent {
    pub fn new(ratings: &Ratings) -> Self {
        let rows = &ratings.rows;
        let items = if ratings.has_content { rows.items.len() } else { 0 };
        let has_content = |item| rows.of_item(ItemId::at(item)).any(|row| rows.row_kind(row).shows_content());
        Self((0..items).into_par_iter().map(has_content).collect())
    }

    pub fn includes(&self, item: ItemId) -> bool {
        self.0.get(item.index()) == Some(&true)
    }
}

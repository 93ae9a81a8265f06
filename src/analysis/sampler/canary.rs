//! Chooses the canary: a fixed set of items that the reviewers rate again every night.
//!
//! When the ratings of those items hold still, a change in the other ratings comes from the work and not the reviewer.
//! Each rating gets an equal share of the set, since a reviewer that stops catching failures changes only the rare one.

use foldhash::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{DimensionCells, place_in_queue};
use crate::{
    ingest::{DimensionId, Id, ItemId, RowId},
    ratings::{CellId, Level, Ratings, ReviewBuffer, cell_ratings::of_item},
};

/// An item that was rated on this many days is taken to be in the canary already.
const DAYS_OF_A_CANARY: usize = 3;

pub struct CanaryItem {
    pub item: ItemId,
    /// Each dimension on which a current cell rated the item, with the row of one such rating.
    pub reviews: Vec<(DimensionId, RowId)>,
}

/// The lowest is first among the items of one rating. No new item can get ahead of one that is rated every night.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CanaryOrder {
    is_rarely_rated: bool,
    /// The time of the item's first review. Items without one come last, in the order of the log.
    first_rated: Result<i64, RowId>,
    hash: u64,
    item: ItemId,
}

/// `size` items that a current cell of `dimensions` rated: the first with each rating, then the second, and so on.
pub fn choose(ratings: &Ratings, dimensions: &[DimensionCells], needs_content: bool, size: usize) -> Vec<CanaryItem> {
    let rows = &ratings.rows;
    let items = ratings.rated_by(dimensions.iter().flat_map(|dimension| &dimension.cells)).into_par_iter();
    let can_serve = |&item: &ItemId| !needs_content || rows.of_item(item).any(|row| rows.row_kind(row).shows_content());
    let mut orders: Vec<_> = items.filter(can_serve).filter_map(|item| order(ratings, item)).collect();
    orders.par_sort_unstable();
    let mut turns = Turns::new(ratings, dimensions);
    let mut in_turn: Vec<_> = orders.iter().map(|order| (order.is_rarely_rated, turns.next(order), order)).collect();
    in_turn.par_sort_unstable();
    let with_reviews = |&(.., order): &(_, _, &CanaryOrder)| CanaryItem {
        item: order.item,
        reviews: dimensions.iter().filter_map(|dimension| review(ratings, dimension, order.item)).collect(),
    };
    in_turn.iter().take(size).map(with_reviews).collect()
}

/// Counts the items so far to which each cell gave each level.
struct Turns<'a> {
    ratings: &'a Ratings,
    is_wanted: Vec<bool>,
    reviews: ReviewBuffer,
    /// The items that are in the canary already are counted apart from the others.
    taken: HashMap<(bool, CellId, Level), u64>,
}

impl<'a> Turns<'a> {
    fn new(ratings: &'a Ratings, dimensions: &[DimensionCells]) -> Self {
        let mut is_wanted = vec![false; ratings.cells.all.len()];
        for cell in dimensions.iter().flat_map(|dimension| &dimension.cells) {
            is_wanted[cell.id.index()] = true;
        }
        Self { ratings, is_wanted, reviews: ReviewBuffer::default(), taken: HashMap::default() }
    }

    /// The item's place among those that share its rarest rating. Only a cell's first rating of the item counts, so
    /// that rating it again does not move it.
    fn next(&mut self, order: &CanaryOrder) -> Option<u64> {
        let by_cell = self.reviews.of_item(order.item, self.ratings).chunk_by(|a, b| a.cell == b.cell);
        let turns = by_cell.filter(|own| self.is_wanted[own[0].cell.index()]).filter_map(|own| {
            let level = own.iter().find_map(|review| review.reading.ok())?;
            let taken = self.taken.entry((order.is_rarely_rated, own[0].cell, level)).or_default();
            *taken += 1;
            Some(*taken)
        });
        turns.min()
    }
}

fn order(ratings: &Ratings, item: ItemId) -> Option<CanaryOrder> {
    let rows = &ratings.rows;
    let reviews = || rows.of_item(item).filter(|&row| rows.row_kind(row).is_review() && !rows.row_kind(row).remembered);

    let mut days = SmallVec::<[i64; DAYS_OF_A_CANARY]>::new();
    for day in reviews().filter_map(|row| ratings.day(row)) {
        if days.len() < DAYS_OF_A_CANARY && !days.contains(&day) {
            days.push(day);
        }
    }
    Some(CanaryOrder {
        is_rarely_rated: days.len() < DAYS_OF_A_CANARY,
        first_rated: reviews().filter_map(|row| rows.columns.time(row)).min().ok_or(reviews().next()?),
        hash: place_in_queue(ratings, item),
        item,
    })
}

fn review(ratings: &Ratings, dimension: &DimensionCells, item: ItemId) -> Option<(DimensionId, RowId)> {
    let rated = dimension.cells.iter().find_map(|cell| of_item(&ratings.cell_ratings(cell).ratings, item).first())?;
    Some((dimension.dimension, rated.row))
}

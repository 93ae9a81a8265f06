//! Chooses the canary: a fixed set of items that the reviewers rate again every night.
//!
//! When the ratings of those items hold still, a change in the other ratings comes from the work and not the reviewer.
//! Each rating gets an equal share of the set, since a reviewer that stops catching failures changes only the rare one.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::{DimensionCells, place_in_queue};
use crate::{
    evidence::change::CANARY_DAYS,
    ingest::{DimensionId, ItemId, RowId},
    ratings::{Ratings, ReviewBuffer, of_item},
};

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
    // An item's turn is its place among those that share its rarest rating. Only a cell's first rating of it counts, so
    // that rating it again does not move it. The items that are in the canary already are counted apart from the others.
    let wanted: HashSet<_> = dimensions.iter().flat_map(|dimension| &dimension.cells).map(|cell| cell.id).collect();
    let (mut reviews, mut taken) = (ReviewBuffer::default(), HashMap::<_, u64>::default());
    let mut turn = |order: &CanaryOrder| {
        let by_cell = reviews.of_item(order.item, ratings).chunk_by(|a, b| a.cell == b.cell);
        let turns = by_cell.filter(|own| wanted.contains(&own[0].cell)).filter_map(|own| {
            let level = own.iter().find_map(|review| review.reading.ok())?;
            Some(*taken.entry((order.is_rarely_rated, own[0].cell, level)).and_modify(|it| *it += 1).or_default())
        });
        turns.min()
    };
    let mut in_turn: Vec<_> = orders.iter().map(|order| (order.is_rarely_rated, turn(order), order)).collect();
    in_turn.par_sort_unstable();
    let with_reviews = |&(.., order): &(_, _, &CanaryOrder)| CanaryItem {
        item: order.item,
        reviews: dimensions.iter().filter_map(|dimension| review(ratings, dimension, order.item)).collect(),
    };
    in_turn.iter().take(size).map(with_reviews).collect()
}

fn order(ratings: &Ratings, item: ItemId) -> Option<CanaryOrder> {
    let rows = &ratings.rows;
    let reviews = || rows.of_item(item).filter(|&row| rows.row_kind(row).is_review() && !rows.row_kind(row).remembered);

    Some(CanaryOrder {
        is_rarely_rated: reviews().filter_map(|row| ratings.day(row)).dedup().unique().nth(CANARY_DAYS - 1).is_none(),
        first_rated: reviews().filter_map(|row| rows.columns.time(row)).min().ok_or(reviews().next()?),
        hash: place_in_queue(ratings, item),
        item,
    })
}

fn review(ratings: &Ratings, dimension: &DimensionCells, item: ItemId) -> Option<(DimensionId, RowId)> {
    let rated = dimension.cells.iter().find_map(|cell| of_item(&ratings.cell_ratings(cell).ratings, item).first())?;
    Some((dimension.dimension, rated.row))
}

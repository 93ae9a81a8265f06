//! Gathers one item's reviews, sorted by cell and then oldest first.

use smallvec::SmallVec;

use super::{Catalogue, CellId, Reading};
use crate::ingest::{Id, ItemId, Order, RowId};

/// A review, in one of its cells.
#[derive(Debug, Clone, Copy)]
pub struct Review {
    pub cell: CellId,
    pub row: RowId,
    pub round: Option<i32>,
    pub reading: Reading,
    pub order: Option<Order>,
}

/// Buffers that are reused from item to item.
#[derive(Default)]
pub struct ReviewBuffer {
    rows: Vec<RowId>,
    unsorted: Vec<Review>,
    keys: Vec<u64>,
    sorted: Vec<Review>,
}

impl ReviewBuffer {
    /// The item's reviews. They are valid until the next call.
    pub fn of_item(&mut self, item: ItemId, catalogue: &Catalogue) -> &[Review] {
        let (rows, columns) = (&catalogue.rows, &catalogue.rows.columns);
        self.rows.clear();
        self.rows
            .extend(rows.of_item(item).filter(|&row| catalogue.cells.placement(columns.row_kind_id(row)).is_some()));
        if !self.rows.is_sorted_by_key(|&row| columns.round_and_time(row)) {
            self.rows.sort_by_key(|&row| columns.round_and_time(row));
        }
        self.unsorted.clear();
        self.keys.clear();
        for &row in &self.rows {
            let Some(placement) = catalogue.cells.placement(columns.row_kind_id(row)) else { continue };
            let reading = catalogue.scales[placement.scale].read(placement.reader, columns.score(row));
            for &cell in &placement.cells {
                // The key holds the cell and then the position, so that sorting plain numbers keeps the order in time.
                self.keys.push((cell.index() as u64) << 32 | self.unsorted.len() as u64);
                self.unsorted.push(Review {
                    cell,
                    row,
                    round: columns.round(row),
                    reading,
                    order: rows.row_kind(row).order,
                });
            }
        }
        self.keys.sort_unstable();
        self.sorted.clear();
        self.sorted.extend(self.keys.iter().map(|&key| self.unsorted[key as u32 as usize]));
        &self.sorted
    }
}

/// The reviews that give one cell's rating of an item: the last one for each order, if it holds a rating.
///
/// A review without an order replaces both orders.
#[inline(always)]
pub fn answers(reviews: &[Review]) -> SmallVec<[&Review; 2]> {
    let mut answers = SmallVec::new();
    let Some(last) = reviews.last() else { return answers };
    if last.order.is_some() {
        let other_order = reviews.iter().rfind(|review| review.order != last.order);
        answers.extend(other_order.filter(|other| other.order.is_some() && other.reading.is_ok()));
    }
    if last.reading.is_ok() {
        answers.push(last);
    }
    answers
}

/// Those of one cell's reviews that are from `round`.
pub fn in_round(reviews: &[Review], round: Option<i32>) -> &[Review] {
    &reviews[reviews.partition_point(|review| review.round < round)
        ..reviews.partition_point(|review| review.round <= round)]
}

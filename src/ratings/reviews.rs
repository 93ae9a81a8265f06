//! One item's reviews, sorted by cell and then by which came last.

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
                self.keys.push((cell.index() as u64) << 32 | self.unsorted.len() as u64);
                self.unsorted.push(Review {
                    cell,
                    row,
                    round: columns.round_and_time(row).round(),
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

/// Of one cell's entries, the last for each order that holds a rating. A row without an order replaces both.
#[inline(always)]
pub fn answers(entries: &[Review]) -> SmallVec<[&Review; 2]> {
    let mut answers = SmallVec::new();
    let Some(last) = entries.last() else { return answers };
    if last.order.is_some() {
        answers.extend(
            entries
                .iter()
                .rfind(|entry| entry.order != last.order)
                .filter(|other| other.order.is_some() && other.reading.is_ok()),
        );
    }
    if last.reading.is_ok() {
        answers.push(last);
    }
    answers
}

/// Of one cell's entries, those of `round`.
pub fn in_round(entries: &[Review], round: Option<i32>) -> &[Review] {
    &entries
        [entries.partition_point(|entry| entry.round < round)..entries.partition_point(|entry| entry.round <= round)]
}

//! Cuts a cell's ratings down to those since its last change, and by the models that it still uses.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Evidence;
use crate::{
    ingest::{ItemId, RowId},
    ratings::{Cell, CellId, CellRatings, OfItem, by_item},
};

/// The current ratings of each cell that has changed or has former models.
pub fn to_current(evidence: &Evidence) -> BTreeMap<CellId, CellRatings> {
    let cells = evidence.changes.keys().merge(evidence.former_models.keys()).dedup();
    cells.map(|&cell| (cell, of_cell(evidence, &evidence.cells[cell]))).collect()
}

/// An item stays if its last row in the cell, answered or not, is a current one.
fn of_cell(evidence: &Evidence, cell: &Cell) -> CellRatings {
    let (all, rows) = (evidence.cell_ratings(cell), &evidence.rows);
    let since = evidence.changes.get(&cell.id).map(|change| change.day);
    let is_current =
        |&(_, row): &(ItemId, RowId)| evidence.day(row) >= since && !evidence.is_by_former_model(cell, row);
    let rated =
        by_item(&all.ratings).filter_map(|item| item.iter().max_by_key(|it| rows.columns.round_and_time(it.row)));
    let last_rows = rated.map(|it| (it.item, it.row)).merge(all.unanswered.iter().map(|it| (it.item, it.last_row)));
    let items = &last_rows.filter(is_current).map(|(item, _)| item).collect_vec();
    CellRatings {
        ratings: only(&all.ratings, items),
        unanswered: only(&all.unanswered, items),
        replaced: only(&all.replaced, items),
        pairs: only(&all.pairs, items),
        targeted: only(&all.targeted, items),
        unanswered_gold: only(&all.unanswered_gold, items),
        repeats: only(&all.repeats, items),
    }
}

fn only<T: OfItem + Copy>(entries: &[T], items: &[ItemId]) -> Vec<T> {
    entries.iter().filter(|entry| items.binary_search(&entry.item()).is_ok()).copied().collect()
}

//! Cuts a cell's ratings down to those since its last change, and by the models that it still uses.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::{
    evidence::change::Changes,
    ingest::{Id, ItemId, ModelId},
    ratings::{CellId, CellRatings, Ratings, ReviewBuffer, cell_ratings::OfItem},
};

const ITEMS_PER_JOB: usize = 1024;

/// The current ratings of each cell that has changed or has former models.
///
/// An item stays if its last row in the cell, answered or not, is a current one.
pub fn to_current(
    ratings: &Ratings,
    changes: &Changes,
    former_models: &BTreeMap<CellId, Vec<ModelId>>,
) -> BTreeMap<CellId, CellRatings> {
    let mut kept: BTreeMap<_, _> = changes.keys().chain(former_models.keys()).map(|&cell| (cell, Vec::new())).collect();
    if kept.is_empty() {
        return BTreeMap::new();
    }
    let rows = &ratings.rows;
    let is_current = |cell: CellId, row| {
        let is_former = |models: &Vec<ModelId>| rows.row_kind(row).model.is_some_and(|model| models.contains(&model));
        changes.get(&cell).is_none_or(|change| ratings.day(row) >= Some(change.day))
            && !former_models.get(&cell).is_some_and(is_former)
    };
    let of_items = |start: usize| {
        let (mut buffer, mut found) = (ReviewBuffer::default(), Vec::new());
        for item in (start..rows.items.len().min(start + ITEMS_PER_JOB)).map(ItemId::at) {
            let last_rows = buffer.of_item(item, ratings).chunk_by(|a, b| a.cell == b.cell).filter_map(<[_]>::last);
            let current = last_rows.filter(|last| kept.contains_key(&last.cell) && is_current(last.cell, last.row));
            found.extend(current.map(|last| (last.cell, item)));
        }
        found
    };
    let found: Vec<_> = (0..rows.items.len()).into_par_iter().step_by(ITEMS_PER_JOB).map(of_items).collect();
    found.into_iter().flatten().for_each(|(cell, item)| kept.entry(cell).or_default().push(item));
    kept.into_par_iter().map(|(cell, items)| (cell, only(ratings.cell_ratings(&ratings.cells[cell]), &items))).collect()
}

fn only(all: &CellRatings, items: &[ItemId]) -> CellRatings {
    fn kept<T: OfItem + Copy>(entries: &[T], items: &[ItemId]) -> Vec<T> {
        entries.iter().filter(|entry| items.binary_search(&entry.item()).is_ok()).copied().collect()
    }
    CellRatings {
        ratings: kept(&all.ratings, items),
        unanswered: kept(&all.unanswered, items),
        replaced: kept(&all.replaced, items),
        pairs: kept(&all.pairs, items),
        targeted: kept(&all.targeted, items),
        unanswered_gold: kept(&all.unanswered_gold, items),
        repeats: kept(&all.repeats, items),
    }
}

//! A changed cell's sheet, cut to the items since the change.

use rayon::prelude::*;

use super::Changes;
use crate::{
    ingest::{Id, ItemId},
    ratings::{
        Catalogue, CellRatings,
        cell_ratings::{OfItem, by_item},
        entry::Entries,
    },
};

const ITEMS_PER_JOB: usize = 1024;

/// An item stays if its last row in the cell, answered or not, is from the day of the change or later.
pub fn apply(catalogue: &Catalogue, by_cell: &[CellRatings], changes: &mut Changes) {
    let Some(earliest) = changes.values().map(|change| change.day).min() else { return };
    let (rows, dated) = (&catalogue.rows, &*changes);
    let of_items = |start: usize| {
        let (mut entries, mut found) = (Entries::default(), Vec::new());
        let items = (start..rows.items.len().min(start + ITEMS_PER_JOB)).map(ItemId::at);
        for item in items.filter(|&item| rows.of_item(item).any(|row| catalogue.day(row) >= Some(earliest))) {
            let last_rows = entries.of_item(item, catalogue).chunk_by(|a, b| a.cell == b.cell).filter_map(<[_]>::last);
            let recent = last_rows
                .filter(|last| dated.get(&last.cell).is_some_and(|change| catalogue.day(last.row) >= Some(change.day)));
            found.extend(recent.map(|last| (last.cell, item)));
        }
        found
    };
    let found: Vec<_> = (0..rows.items.len()).into_par_iter().step_by(ITEMS_PER_JOB).map(of_items).collect();
    let mut recent = vec![Vec::new(); by_cell.len()];
    found.into_iter().flatten().for_each(|(cell, item)| recent[cell.index()].push(item));
    changes
        .par_iter_mut()
        .for_each(|(cell, change)| change.cell_ratings = only(&by_cell[cell.index()], &recent[cell.index()]));
}

fn only(cell_ratings: &CellRatings, items: &[ItemId]) -> CellRatings {
    fn kept<T: OfItem + Copy>(entries: &[T], items: &[ItemId]) -> Vec<T> {
        entries.iter().filter(|entry| items.binary_search(&entry.item()).is_ok()).copied().collect()
    }
    let reviewer_ratings = kept(&cell_ratings.ratings, items);
    CellRatings {
        unanswered: (items.len() - by_item(&reviewer_ratings).count()) as u64,
        ratings: reviewer_ratings,
        pairs: kept(&cell_ratings.pairs, items),
        targeted: kept(&cell_ratings.targeted, items),
        unanswered_gold: kept(&cell_ratings.unanswered_gold, items),
        repeats: kept(&cell_ratings.repeats, items),
    }
}

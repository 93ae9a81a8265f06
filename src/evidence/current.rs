//! Cuts a cell's ratings down to those since its last change, and by the models that it still uses.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::Evidence;
use crate::{
    ingest::{ItemId, ModelId, RowId},
    ratings::{Cell, CellId, CellRatings, DayNumber, FEWEST_IN_USE, OfItem, Ratings, by_item},
    words::list,
};

/// Models that take turns are all in use, until one has been idle for this many days.
const IDLE_DAYS: DayNumber = 7;

impl Evidence {
    /// The models that the cell no longer uses, as a list for a sentence.
    pub fn former_model_names(&self, cell: &Cell) -> Option<String> {
        Some(list(self.former_models.get(&cell.id)?.iter().map(|&it| &self.rows.vocabulary.models[it])))
    }

    pub fn is_by_former_model(&self, cell: &Cell, row: RowId) -> bool {
        self.former_models.get(&cell.id).zip(self.rows.row_kind(row).model).is_some_and(|(all, it)| all.contains(&it))
    }
}

/// For each cell in which one model has taken over from another, the models that were left behind.
pub fn former_models(ratings: &Ratings) -> BTreeMap<CellId, Vec<ModelId>> {
    let with_several = ratings.cells.all.par_iter().filter(|cell| ratings.models(cell).len() > 1);
    with_several.map(|cell| (cell.id, left_behind(ratings, cell))).filter(|(_, former)| !former.is_empty()).collect()
}

fn left_behind(ratings: &Ratings, cell: &Cell) -> Vec<ModelId> {
    let cell_ratings = ratings.cell_ratings(cell);
    let mut days = BTreeMap::<ModelId, Vec<DayNumber>>::new();
    for rating in cell_ratings.ratings.iter().chain(&cell_ratings.replaced) {
        if let Some((model, day)) = ratings.rows.row_kind(rating.row).model.zip(ratings.day(rating.row)) {
            days.entry(model).or_default().push(day);
        }
    }
    days.values_mut().for_each(|days| days.sort_unstable());
    // A model's last day in use is that of its `FEWEST_IN_USE`th newest rating (or its median, if it has few), so that
    // a few late rows do not keep it in use.
    let last_day = |days: &[DayNumber]| days[days.len() - days.len().div_ceil(2).min(FEWEST_IN_USE as usize)];
    let has_taken_over = |new: &[DayNumber], old: &[DayNumber]| {
        let is_in_use = new.len() >= old.len().div_ceil(2).min(FEWEST_IN_USE as usize);
        let days_idle = last_day(new) - last_day(old);
        is_in_use && days_idle > if new[0] >= last_day(old) { 0 } else { IDLE_DAYS }
    };
    days.iter().filter(|(_, old)| days.values().any(|new| has_taken_over(new, old))).map(|(model, _)| *model).collect()
}

/// The current ratings of each cell that has changed or has former models.
pub fn narrowed(evidence: &Evidence) -> BTreeMap<CellId, CellRatings> {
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

//! Finds the models that a reviewer used once and uses no longer.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::{
    ingest::{ModelId, RowId},
    ratings::{Cell, CellId, DayNumber, FEWEST_IN_USE, Ratings},
};

/// Models that take turns are all in use, until one has been idle for this many days.
const IDLE_DAYS: DayNumber = 7;

impl super::Evidence {
    /// The models that the cell no longer uses, as a list for a sentence.
    pub fn former_model_names(&self, cell: &Cell) -> Option<String> {
        Some(crate::words::list(self.former_models.get(&cell.id)?.iter().map(|&it| &self.rows.vocabulary.models[it])))
    }

    pub fn is_by_former_model(&self, cell: &Cell, row: RowId) -> bool {
        self.former_models.get(&cell.id).zip(self.rows.row_kind(row).model).is_some_and(|(all, it)| all.contains(&it))
    }
}

/// For each cell in which one model has taken over from another, the models that were left behind.
pub fn former(ratings: &Ratings) -> BTreeMap<CellId, Vec<ModelId>> {
    let with_several = ratings.cells.all.par_iter().filter(|cell| ratings.models(cell).len() > 1);
    with_several.map(|cell| (cell.id, of_cell(ratings, cell))).filter(|(_, former)| !former.is_empty()).collect()
}

fn of_cell(ratings: &Ratings, cell: &Cell) -> Vec<ModelId> {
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

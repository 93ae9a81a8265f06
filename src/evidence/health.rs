//! How many of its items a reviewer answers. For a nightly job that is a question about the latest night.

use super::Evidence;
use crate::{
    ingest::{
        ItemId, RowId,
        time::{MICROS_PER_DAY, day_of},
    },
    ratings::{Cell, by_item, of_item},
};

/// Some items, and how many of them have a rating.
#[derive(Clone, Copy)]
pub struct Answered {
    pub answered: u64,
    pub items: u64,
}

impl Answered {
    pub fn share(self) -> f64 {
        self.answered as f64 / self.items as f64
    }
}

impl Evidence {
    fn is_nightly(&self) -> bool {
        self.state.is_some() || self.settings.max_age.is_some()
    }

    /// The items of the 24 hours that end with the cell's newest row. `None` unless a nightly job has dated rows.
    pub fn latest_night(&self, cell: &Cell) -> Option<Answered> {
        let horizon = self.horizon().filter(|_| self.is_nightly())?;
        let time = |row: RowId| self.rows.columns.time(row).filter(|&time| time <= horizon);
        let own = self.cell_ratings(cell);
        let errors: Vec<_> = own.unanswered.iter().filter_map(|it| time(it.last_row)).collect();
        // Only the ratings of the last days can be among them, and a rating's day is cheaper to read than its time.
        let mut days = self.ratings_by_day(cell).range(..day_of(horizon));
        let since = days.next_back().map(|(day, _)| day.saturating_sub(1));
        let recent = by_item(&own.ratings).filter(|item| self.day_of(&item[0]) >= since);
        let answers: Vec<_> = recent.filter_map(|item| time(item[0].row)).collect();
        let start = errors.iter().chain(&answers).max()? - MICROS_PER_DAY;
        let [errors, answered] =
            [errors, answers].map(|times| times.iter().filter(|&&time| time > start).count() as u64);
        Some(Answered { answered, items: answered + errors })
    }

    /// The cell's current items, less those of an outage that is over.
    pub fn answered(&self, cell: &Cell) -> Answered {
        let current = self.current(cell);
        let is_in_log = |row| !self.days(cell).has_left_the_log(self.day(row));
        let errors =
            current.unanswered.iter().filter(|it| is_in_log(it.first_row) && !self.was_lost_to_outage(cell, it.item));
        let rated = by_item(&current.ratings).filter(|item| !self.days(cell).has_left_the_log(self.day_of(&item[0])));
        let answered = rated.count() as u64;
        Answered { answered, items: answered + errors.count() as u64 }
    }

    /// Whether the item has no rating because a nightly job's reviewer was down for the day, and is no longer.
    pub fn was_lost_to_outage(&self, cell: &Cell, item: ItemId) -> bool {
        let day = || self.day(of_item(&self.cell_ratings(cell).unanswered, item).first()?.first_row);
        self.is_nightly() && day().is_some_and(|day| self.days(cell).is_past_outage(day))
    }
}

//! Reviewers that changed under the same name, and what each has said since.

mod again;
mod days;
mod fresh;

use std::collections::BTreeMap;

pub use again::{DailyRating, daily_ratings};
use rayon::prelude::*;

use crate::{
    ingest::{Id, ItemId},
    ratings::{Catalogue, Cell, CellId, CellRatings, DayNumber, Ratings, cell_ratings::of_item},
};

/// The e-value that raises the alarm, multiplied by the number of cells that are watched.
const ALARM: f64 = 20.0;

/// The latest change in one cell.
pub struct Change {
    pub day: DayNumber,
    /// The day of the change before it, if there was one.
    pub previous: Option<DayNumber>,
    /// How many items that were rated again show the change, if that is how it was found.
    pub rated_again: Option<u64>,
    /// By day, the items with gold that were rated, and how many were agreed on.
    pub timeline: BTreeMap<DayNumber, (u64, f64)>,
}

pub type Changes = BTreeMap<CellId, Change>;

/// One cell's ratings over time.
struct CellTimeline<'a> {
    cell: &'a Cell,
    cell_ratings: &'a CellRatings,
    fresh: Vec<fresh::DatedPair>,
    again: &'a [DailyRating],
}

/// The latest change of each cell in use. `daily_ratings` are those of [`daily_ratings`].
///
/// A day's agreement can give away a single item's, so the timelines hold only the items that pass `may_show`.
pub fn find(
    ratings: &Ratings,
    daily_ratings: &[Vec<DailyRating>],
    may_show: &(dyn Fn(ItemId) -> bool + Sync),
) -> Changes {
    let (catalogue, by_cell): (&Catalogue, _) = (ratings, &ratings.by_cell);
    let timeline = |cell| {
        let cell: &Cell = cell;
        let (cell_ratings, again) = (&by_cell[cell.id.index()], &daily_ratings[cell.id.index()][..]);
        let fresh = fresh::dated_pairs(ratings, cell, again);
        let spans_days = !again.is_empty() || fresh.iter().any(|rated| rated.day != fresh[0].day);
        spans_days.then_some(CellTimeline { cell, cell_ratings, fresh, again })
    };
    let timelines: Vec<_> = catalogue.cells.all.par_iter().filter(|cell| cell.is_live()).filter_map(timeline).collect();
    let ln_alarm = (ALARM * timelines.len() as f64).ln();
    let changed =
        |timeline: &CellTimeline| Some((timeline.cell.id, timeline.latest_change(ratings, ln_alarm, may_show)?));
    timelines.par_iter().filter_map(changed).collect()
}

impl CellTimeline<'_> {
    /// After each change the search starts again from its day, since a reviewer may break and then be mended.
    fn latest_change(&self, ratings: &Ratings, ln_alarm: f64, may_show: &dyn Fn(ItemId) -> bool) -> Option<Change> {
        let scale = ratings.scale(self.cell);
        let after = |since| {
            // The same items rated again are the cleaner evidence, so their date is preferred.
            let again = again::change(self.again, self.cell_ratings, scale, since, ln_alarm);
            let fresh = || Some((fresh::change(&self.fresh, scale, since, ln_alarm)?, None));
            again.map(|(day, items)| (day, Some(items))).or_else(fresh)
        };
        let mut found: Vec<_> = std::iter::successors(after(DayNumber::MIN), |(day, _)| after(*day)).collect();
        let (day, rated_again) = found.pop()?;
        let previous = found.last().map(|(day, _)| *day);
        Some(Change { day, previous, rated_again, timeline: self.timeline(ratings, may_show) })
    }

    /// The timeline counts items, so it takes their weights out again.
    fn timeline(&self, ratings: &Ratings, may_show: &dyn Fn(ItemId) -> bool) -> BTreeMap<DayNumber, (u64, f64)> {
        let item_weight = |item| ratings.gold.weight(item, self.cell.dimension);
        let once = self
            .fresh
            .chunk_by(|a, b| a.item == b.item)
            .filter(|item| may_show(item[0].item) && of_item(self.again, item[0].item).is_empty());
        let once = once.map(|item| {
            let agreeing = item.iter().filter(|rated| rated.reviewer_level == rated.human_level);
            (item[0].day, agreeing.map(|rated| rated.weight / item_weight(item[0].item)).sum())
        });
        let again = self.again.iter().filter(|daily| may_show(daily.item)).filter_map(|daily| {
            Some((
                daily.day,
                again::against_gold(self.cell_ratings, daily, |human_level| f64::from(human_level == daily.level))?,
            ))
        });
        let mut days = BTreeMap::<_, (u64, f64)>::new();
        for (day, agreed) in once.chain(again) {
            let tally = days.entry(day).or_default();
            *tally = (tally.0 + 1, tally.1 + agreed);
        }
        days
    }
}

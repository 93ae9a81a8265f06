//! Reviewers that changed under the same name, and what each has said since.

mod again;
mod days;
mod fresh;

use std::collections::BTreeMap;

pub use again::{DailyRating, daily_ratings};
use days::Search;
use rayon::prelude::*;

use super::days::Days;
use crate::{
    ingest::{Id, ItemId},
    ratings::{Catalogue, Cell, CellId, CellRatings, DayNumber, Ratings, cell_ratings::of_item},
    state::{Alarm, State},
};

/// The e-value that raises the alarm, multiplied by the number of cells that are watched.
const ALARM: f64 = 20.0;

/// Evidence rises and falls as days are added. Without a state to keep an alarm, so many earlier nights are searched
/// again, or it could clear for a night and then return.
const EARLIER_NIGHTS: usize = 60;

/// The latest change in one cell.
pub struct Change {
    pub day: DayNumber,
    /// The day of the change before it, if there was one.
    pub previous: Option<DayNumber>,
    /// How many items that were rated again show the change, if that is how it was found.
    pub rated_again: Option<u64>,
    /// The state's record of it, unless it is new tonight.
    pub alarm: Option<Alarm>,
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
    work: &'a Days,
    /// The changes that earlier runs found, oldest first.
    alarms: Vec<&'a Alarm>,
}

/// The latest change of each cell in use. `daily_ratings` are those of [`daily_ratings`].
///
/// A day's agreement can give away a single item's, so the timelines hold only the items that pass `may_show`.
pub fn find(
    ratings: &Ratings,
    state: Option<&State>,
    daily_ratings: &[Vec<DailyRating>],
    days: &[Days],
    may_show: &(dyn Fn(ItemId) -> bool + Sync),
) -> Changes {
    let (catalogue, by_cell): (&Catalogue, _) = (ratings, &ratings.by_cell);
    let timeline = |cell| {
        let cell: &Cell = cell;
        let (cell_ratings, again) = (&by_cell[cell.id.index()], &daily_ratings[cell.id.index()][..]);
        let fresh = fresh::dated_pairs(ratings, cell, again);
        let spans_days = !again.is_empty() || fresh.iter().any(|rated| rated.day != fresh[0].day);
        let alarms =
            state.iter().flat_map(|state| &state.alarms).filter(|alarm| alarm.cell.is_same(&ratings.name(cell)));
        let (alarms, work) = (Vec::from_iter(alarms), &days[cell.id.index()]);
        (spans_days || !alarms.is_empty()).then_some(CellTimeline { cell, cell_ratings, fresh, again, work, alarms })
    };
    let timelines: Vec<_> = catalogue.cells.all.par_iter().filter(|cell| cell.is_live()).filter_map(timeline).collect();
    let has_watched = state.is_some_and(|state| !state.memory.content.days.is_empty());
    let search = Search {
        since: DayNumber::MIN,
        ln_alarm: (ALARM * timelines.len() as f64).ln(),
        earlier_nights: if has_watched { 0 } else { EARLIER_NIGHTS },
    };
    let changed =
        |timeline: &CellTimeline| Some((timeline.cell.id, timeline.latest_change(ratings, search, may_show)?));
    timelines.par_iter().filter_map(changed).collect()
}

impl CellTimeline<'_> {
    /// After each change the search starts again from its day, since a reviewer may break and then be mended.
    fn latest_change(&self, ratings: &Ratings, search: Search, may_show: &dyn Fn(ItemId) -> bool) -> Option<Change> {
        let scale = ratings.scale(self.cell);
        let after = |since| {
            // The same items rated again are the cleaner evidence, so their date is preferred.
            let search = Search { since, ..search };
            let again = again::change(self.again, self.cell_ratings, scale, self.work, search);
            let fresh = || Some((fresh::change(ratings, self.cell, &self.fresh, self.work, search)?, None));
            again.map(|(day, items)| (day, Some(items))).or_else(fresh)
        };
        let mut found: Vec<_> = self.alarms.iter().map(|alarm| (alarm.day, alarm.rated_again)).collect();
        let first_new = after(found.last().map_or(search.since, |(day, _)| *day));
        found.extend(std::iter::successors(first_new, |(day, _)| after(*day)));
        let (day, rated_again) = found.pop()?;
        let previous = found.last().map(|(day, _)| *day);
        let alarm = self.alarms.last().copied().filter(|alarm| alarm.day == day).cloned();
        Some(Change { day, previous, rated_again, alarm, timeline: self.timeline(ratings, may_show) })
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

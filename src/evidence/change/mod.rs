//! Reviewers that changed under the same name, and what each has said since.

mod again;
mod fresh;

use std::{collections::BTreeMap, iter::successors};

pub use again::{DailyRating, daily_ratings};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Evidence, days::Days, item_mean};
use crate::{
    ratings::{Cell, CellId, DayNumber, Level, RatingPair, Scale, by_item, of_item},
    state::Alarm,
};

/// The e-value that raises the alarm, multiplied by the number of cells that are watched.
const ALARM: f64 = 20.0;
/// Evidence rises and falls as days are added. Without a state to keep an alarm, so many earlier nights are searched
/// again, or it could clear for a night and then return.
const EARLIER_NIGHTS: usize = 60;
/// The most levels of a scale that are each watched on their own.
const MOST_LEVELS_WATCHED: usize = 5;
/// An item that was rated on this many days is part of a canary, and need not be like the new work.
pub const CANARY_DAYS: usize = 3;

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

/// One cell's ratings over time, and the terms of the search through them.
struct CellTimeline<'a> {
    ratings: &'a Evidence,
    cell: &'a Cell,
    scale: &'a Scale,
    /// The pairs of each dated item that is in no canary, with the day of its last rating.
    fresh: Vec<(DayNumber, &'a [RatingPair])>,
    again: &'a [DailyRating],
    work: &'a Days,
    /// The changes that earlier runs found, oldest first.
    alarms: Vec<&'a Alarm>,
    /// The logarithm of the evidence that raises the alarm.
    ln_alarm: f64,
    /// How many earlier nights are looked at again for an alarm that tonight's evidence alone would not raise.
    earlier_nights: usize,
}

/// The latest change of each cell in use.
pub fn find(ratings: &Evidence) -> BTreeMap<CellId, Change> {
    let live = ratings.cells.all.par_iter().filter(|cell| cell.is_live());
    let timelines: Vec<_> = live.filter_map(|cell| CellTimeline::new(ratings, cell)).collect();
    let ln_alarm = (ALARM * timelines.len() as f64).ln();
    timelines
        .into_par_iter()
        .filter_map(|it| Some((it.cell.id, CellTimeline { ln_alarm, ..it }.latest_change()?)))
        .collect()
}

/// Those of `days` that are searched, each once and in order.
fn days_since(since: DayNumber, days: impl Iterator<Item = DayNumber>) -> Vec<DayNumber> {
    days.filter(|&day| day >= since).unique().sorted().collect()
}

/// The alarm that the first `periods` days raise, or else the latest one that an earlier night raised.
fn latest_alarm<T>(periods: usize, earlier_nights: usize, alarm: impl Fn(usize) -> Option<T>) -> Option<T> {
    (2..=periods).rev().take(1 + earlier_nights).find_map(alarm)
}

impl<'a> CellTimeline<'a> {
    /// `None` if there is nothing to watch.
    fn new(ratings: &'a Evidence, cell: &'a Cell) -> Option<Self> {
        let (again, state) = (ratings.repeated(cell), ratings.state.as_ref());
        let dated = |item: &'a [RatingPair]| Some((item.iter().filter_map(|pair| ratings.day(pair.row)).max()?, item));
        let items = by_item(&ratings.cell_ratings(cell).pairs);
        let fresh =
            items.filter(|item| of_item(again, item[0].item).len() < CANARY_DAYS).filter_map(dated).collect_vec();
        let alarms =
            state.iter().flat_map(|it| &it.alarms).filter(|it| it.cell.is_same(&ratings.name(cell))).collect_vec();
        let is_watched = !again.is_empty() || !alarms.is_empty() || !fresh.iter().map(|it| it.0).all_equal();
        let has_watched = state.is_some_and(|state| !state.memory.content.days.is_empty());
        let earlier_nights = if has_watched { 0 } else { EARLIER_NIGHTS };
        let (scale, work) = (ratings.scale(cell), ratings.days(cell));
        is_watched.then_some(Self { ratings, cell, scale, fresh, again, work, alarms, ln_alarm: 0.0, earlier_nights })
    }

    fn levels_watched(&self) -> usize {
        if self.scale.levels() <= MOST_LEVELS_WATCHED { self.scale.levels() } else { 0 }
    }

    /// The mean of `figure` over the human ratings of the item, if it has any.
    fn against_gold(&self, daily: &DailyRating, figure: impl Fn(Level) -> f64) -> Option<f64> {
        let pairs = of_item(&self.ratings.cell_ratings(self.cell).pairs, daily.item);
        (!pairs.is_empty()).then(|| item_mean(pairs, |pair| figure(pair.human_level)))
    }

    /// After each change the search starts again from its day, since a reviewer may break and then be mended.
    fn latest_change(&self) -> Option<Change> {
        // The same items rated again are the cleaner evidence, so their date is preferred.
        let after = |since| {
            let again = self.change_on_same_items(since).map(|(day, items)| (day, Some(items)));
            again.or_else(|| Some((self.change_on_new_items(since)?, None)))
        };
        let mut found = self.alarms.iter().map(|alarm| (alarm.day, alarm.rated_again)).collect_vec();
        found.extend(successors(after(found.last().map_or(DayNumber::MIN, |it| it.0)), |it| after(it.0)));
        let (day, rated_again) = found.pop()?;
        let alarm = self.alarms.last().copied().filter(|alarm| alarm.day == day).cloned();
        Some(Change { day, previous: found.last().map(|it| it.0), rated_again, alarm, timeline: self.timeline() })
    }

    /// A day's agreement can give away a single item's, so the timeline holds only the items that may be shown.
    fn timeline(&self) -> BTreeMap<DayNumber, (u64, f64)> {
        let once = self.fresh.iter().filter(|(_, item)| of_item(self.again, item[0].item).is_empty());
        let once = once.map(|&(day, item)| (item[0].item, day, Some(item_mean(item, |pair| pair.agrees().into()))));
        let again =
            self.again.iter().map(|it| (it.item, it.day, self.against_gold(it, |label| (label == it.level).into())));
        let mut days = BTreeMap::<_, (u64, f64)>::new();
        for (item, day, agreed) in once.chain(again) {
            if let Some(agreed) = agreed.filter(|_| self.ratings.may_show(item)) {
                let tally = days.entry(day).or_default();
                *tally = (tally.0 + 1, tally.1 + agreed);
            }
        }
        days
    }
}

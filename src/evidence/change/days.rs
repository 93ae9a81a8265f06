//! The days that a search for a change runs over.

use crate::ratings::DayNumber;

/// The most levels of a scale that are each watched on their own.
pub const MOST_LEVELS_WATCHED: usize = 5;

/// One search for a change.
#[derive(Clone, Copy)]
pub struct Search {
    /// The day of the last change, before which nothing is looked at.
    pub since: DayNumber,
    /// The logarithm of the evidence that raises the alarm.
    pub ln_alarm: f64,
    /// How many earlier nights are looked at again for an alarm that tonight's evidence alone would not raise.
    pub earlier_nights: usize,
}

impl Search {
    /// Those of `days` that are searched, each once and in order.
    pub fn days(self, days: impl Iterator<Item = DayNumber>) -> Vec<DayNumber> {
        let mut days = Vec::from_iter(days.filter(|&day| day >= self.since).collect::<foldhash::HashSet<_>>());
        days.sort_unstable();
        days
    }

    /// The alarm that the first `periods` days raise, or else the latest one that an earlier night raised.
    pub fn latest_alarm<T>(self, periods: usize, alarm: impl Fn(usize) -> Option<T>) -> Option<T> {
        (2..=periods).rev().take(1 + self.earlier_nights).find_map(alarm)
    }
}

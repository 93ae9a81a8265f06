//! The days that a search for a change runs over.

use crate::ratings::DayNumber;

/// How many earlier nights are looked at again for an alarm that tonight's evidence alone would not raise.
const NIGHTS_REMEMBERED: usize = 60;

/// The distinct days from `since` on, in order.
pub fn days_since(since: DayNumber, days: impl Iterator<Item = DayNumber>) -> Vec<DayNumber> {
    let mut days: Vec<_> = days.filter(|&day| day >= since).collect::<foldhash::HashSet<_>>().into_iter().collect();
    days.sort_unstable();
    days
}

/// The alarm that the first `periods` days raise, or else the latest one that an earlier night raised.
///
/// Evidence rises and falls as days are added. Without looking back, an alarm could clear for a night and then return.
pub fn latest_alarm<T>(periods: usize, most_nights: usize, alarm: impl Fn(usize) -> Option<T>) -> Option<T> {
    (2..=periods).rev().take(1 + most_nights.min(NIGHTS_REMEMBERED)).find_map(alarm)
}

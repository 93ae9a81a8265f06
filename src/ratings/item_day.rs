//! The day on which an item was reviewed.
//!
//! A cell's rows lie far apart in memory, so reading each rating's day from its row is slow. Most items get all their
//! reviews on one day, and that day is kept for the item.

use super::{DayNumber, Ratings, ReviewerRating};
use crate::ingest::{Id, time::day_of};

/// The UTC day that all of an item's reviews share, or one of two markers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ItemDay(i32);

impl ItemDay {
    const UNDATED: Self = Self(i32::MIN);
    const SEVERAL: Self = Self(i32::MAX);

    /// From the time of each of the item's reviews.
    #[inline]
    pub(super) fn of(mut times: impl Iterator<Item = Option<i64>>) -> Self {
        let day = |time: Option<i64>| time.map_or(Self::UNDATED, |time| Self(day_of(time) as i32));
        let first = times.next().flatten();
        if times.all(|time| time == first || day(time) == day(first)) { day(first) } else { Self::SEVERAL }
    }
}

impl Ratings {
    /// The UTC day of a rating that has a timestamp.
    #[inline]
    pub fn day_of(&self, rating: &ReviewerRating) -> Option<DayNumber> {
        match self.item_days[rating.item.index()] {
            ItemDay::UNDATED => None,
            ItemDay::SEVERAL => self.day(rating.row),
            ItemDay(day) => Some(day.into()),
        }
    }
}

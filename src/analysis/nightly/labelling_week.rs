//! The days of the week on which a team labels. Silence on the others is no stall.

use std::collections::BTreeSet;

use crate::{
    ingest::time::{MICROS_PER_DAY, day_of},
    ratings::DayNumber,
};

/// Labels have to span this many days to show which weekdays a team leaves out.
const DAYS_TO_SHOW_A_HABIT: DayNumber = 14;

/// From Monday, whether people label on each day.
pub struct LabellingWeek([bool; 7]);

fn weekday(day: DayNumber) -> usize {
    // Day 0 was a Thursday.
    (day + 3).rem_euclid(7) as usize
}

impl LabellingWeek {
    /// The days from Monday to Friday on which labels with these times have come. A weekend counts only for a team that
    /// labels on no other day, since one busy weekend must not make every later one a stall.
    pub fn of(times: impl Iterator<Item = i64>) -> Self {
        let days: BTreeSet<_> = times.map(day_of).collect();
        let has_habit = days.first().zip(days.last()).is_some_and(|(first, last)| last - first >= DAYS_TO_SHOW_A_HABIT);
        let mut week = [!has_habit; 7];
        days.into_iter().for_each(|day| week[weekday(day)] = true);
        if week[..5].contains(&true) {
            week[5..].fill(false);
        }
        Self(week)
    }

    /// How much of the time from `start` to `end` falls on those days.
    pub fn time_between(&self, start: i64, end: i64) -> i64 {
        let days = day_of(start)..=day_of(end);
        let of_day = |day: DayNumber| (end.min((day + 1) * MICROS_PER_DAY) - start.max(day * MICROS_PER_DAY)).max(0);
        days.filter(|&day| self.0[weekday(day)]).map(of_day).sum()
    }
}

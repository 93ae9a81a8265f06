//! Times, which are microseconds since 1970, as people read them.

use jiff::Timestamp;

use crate::{ingest::time::MICROS_PER_DAY, ratings::DayNumber};

const MINUTE: i64 = 60_000_000;

fn timestamp(time: i64) -> Timestamp {
    Timestamp::from_microsecond(time).unwrap_or(if time < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

/// `2026-03-14`.
pub fn date(day: DayNumber) -> String {
    timestamp(day.saturating_mul(MICROS_PER_DAY)).strftime("%Y-%m-%d").to_string()
}

/// `2026-03-14T15:04:00Z`.
pub fn instant(time: i64) -> String {
    timestamp(time).to_string()
}

/// In the largest unit of which there are at least two.
pub fn span(micros: i64) -> String {
    let units = [(MICROS_PER_DAY, "day"), (60 * MINUTE, "hour"), (MINUTE, "minute")];
    let (length, unit) = units.into_iter().find(|(length, _)| micros >= 2 * length).unwrap_or((1_000_000, "second"));
    crate::words::count((micros / length).max(0) as u64, unit)
}

//! Timestamps, as microseconds since 1970.

use jiff::{
    Timestamp,
    civil::{DateTime, Time},
    fmt::{rfc2822, strtime},
    tz::TimeZone,
};

use crate::settings::DateOrder;

pub const MICROS_PER_DAY: i64 = 86_400_000_000;

const PLAIN_DATES: [&str; 7] = ["%Y/%m/%d", "%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"];
const DAY_FIRST: [&str; 3] = ["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"];
const CLOCKS: [&str; 6] = ["", " %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p", ", %I:%M:%S %p"];

/// The spreadsheet day number of 1970-01-01, and that of 2100-01-01.
const DAY_NUMBER_OF_1970: f64 = 25_569.0;
const DAY_NUMBER_OF_2100: f64 = 73_051.0;

/// `None` if the text is no time, reads both day first and month first, or is not [plausible](is_plausible).
pub fn parse(text: &str, order: Option<DateOrder>) -> Option<i64> {
    parse_any(text, order).filter(|&micros| is_plausible(micros))
}

/// The UTC day of a time, counted from 1970.
#[inline]
pub fn day_of(micros: i64) -> i64 {
    micros.div_euclid(MICROS_PER_DAY)
}

/// Nothing was rated before 1971. Such a time is a counter, a duration, or a zero that stands for "unknown".
pub fn is_plausible(micros: i64) -> bool {
    (365 * MICROS_PER_DAY..Timestamp::MAX.as_microsecond()).contains(&micros)
}

fn parse_any(text: &str, order: Option<DateOrder>) -> Option<i64> {
    let text = text.trim();
    if let Ok(number) = text.parse::<f64>() {
        return compact(text.strip_suffix(".0").unwrap_or(text))
            .or_else(|| day_number(number))
            .or_else(|| epoch(number));
    }
    if let Ok(time) = text.parse::<Timestamp>() {
        return Some(time.as_microsecond());
    }
    let bare = text.strip_suffix(" UTC").unwrap_or(text);
    let civil = bare.parse().ok().or_else(|| spelt(bare, &PLAIN_DATES)).or_else(|| slashed(bare, order));
    let time = match civil {
        Some(civil) => TimeZone::UTC.to_timestamp(civil),
        None => rfc2822::DateTimeParser::new()
            .parse_timestamp(text)
            .or_else(|_| Timestamp::strptime("%Y-%m-%d %H:%M:%S%.f %z", text)),
    };
    Some(time.ok()?.as_microsecond())
}

/// `20260314`, `202603141504` or `20260314150400`. As a count since 1970 each would be before 1977 or after 2500.
fn compact(digits: &str) -> Option<i64> {
    if ![8, 12, 14].contains(&digits.len()) {
        return None;
    }
    let civil = DateTime::strptime("%Y%m%d%H%M%S", format!("{digits:0<14}")).ok();
    let civil = civil.filter(|civil| (1971..2200).contains(&civil.year()))?;
    Some(TimeZone::UTC.to_timestamp(civil).ok()?.as_microsecond())
}

/// Days since 1899-12-30, as a spreadsheet saves a date whose cell is not formatted as one.
fn day_number(days: f64) -> Option<i64> {
    let millis = ((days - DAY_NUMBER_OF_1970) * 86_400_000.0).round() as i64;
    (DAY_NUMBER_OF_1970..DAY_NUMBER_OF_2100).contains(&days).then(|| millis * 1000)
}

/// Seconds, milliseconds, microseconds or nanoseconds: whichever lands before the year 5000.
fn epoch(number: f64) -> Option<i64> {
    let micros = [1e6, 1e3, 1.0, 1e-3].into_iter().map(|unit| number * unit).find(|micros| micros.abs() < 1e17)?;
    Some(micros.round() as i64)
}

fn slashed(text: &str, order: Option<DateOrder>) -> Option<DateTime> {
    match (order, spelt(text, &DAY_FIRST), spelt(text, &MONTH_FIRST)) {
        (Some(DateOrder::DayFirst), reading, _) | (Some(DateOrder::MonthFirst), _, reading) => reading,
        (None, Some(one), Some(other)) => (one == other).then_some(one),
        (None, one, other) => one.or(other),
    }
}

fn spelt(text: &str, dates: &[&str]) -> Option<DateTime> {
    dates.iter().find_map(|date| {
        let (parts, length) = strtime::BrokenDownTime::parse_prefix(date, text).ok()?;
        // `%Y` also takes two digits, which would read 03/04/26 as the year 3.
        let date = parts.to_date().ok().filter(|date| date.year() >= 1000)?;
        let rest = &text[length..];
        let clock = |clock: &&str| {
            if clock.is_empty() { rest.is_empty().then(Time::midnight) } else { Time::strptime(clock, rest).ok() }
        };
        Some(date.to_datetime(CLOCKS.iter().find_map(clock)?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `date -ud '2026-03-14 15:04:00' +%s`
    const AFTERNOON: i64 = 1_773_500_640_000_000;

    #[test]
    fn spellings_of_one_moment_agree() {
        for text in [
            "2026-03-14T15:04:00Z",
            "2026-03-14T17:04:00+02:00",
            "2026-03-14 15:04",
            "2026-03-14 15:04:00 UTC",
            "2026-03-14 15:04:00+00",
            "2026-03-14 16:04:00 +0100",
            "2026/03/14 15:04:00",
            "14.03.2026 15:04",
            "14/03/2026 15:04",
            "3/14/26 3:04 PM",
            "3/14/2026, 3:04:00 PM",
            "March 14, 2026 15:04",
            "Sat, 14 Mar 2026 15:04:00 GMT",
            "202603141504",
            "20260314150400",
            "1773500640",
            "1773500640000",
        ] {
            assert_eq!(parse(text, None), Some(AFTERNOON), "{text}");
        }
    }

    #[test]
    fn nothing_is_read_as_1970() {
        assert_eq!(parse("46095.5", None), parse("2026-03-14 12:00", None));
        for text in ["0", "3", "-1", "2026", "1234567", "1970-01-01T00:00:00Z", "0001-01-01T00:00:00Z"] {
            assert_eq!(parse(text, None), None, "{text}");
        }
    }

    #[test]
    fn a_date_that_reads_two_ways_needs_the_setting() {
        assert_eq!(parse("03/04/2026", None), None);
        assert_eq!(parse("03/04/2026", Some(DateOrder::DayFirst)), parse("2026-04-03", None));
        assert_eq!(parse("03/04/26", Some(DateOrder::MonthFirst)), parse("2026-03-04", None));
        assert_eq!(parse("20260314", None), parse("2026-03-14", None));
        assert_eq!(parse("yesterday", None), None);
    }
}

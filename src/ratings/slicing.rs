//! Splits the judged items by the values of a field in `by`, or by the calendar.

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::Ratings;
use crate::{
    ingest::{ItemId, OptionalField, RowId, name_hash},
    settings::fold,
};

/// One way to split the items. A slice is known by a key, from which [`Slicer::name`] gives its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slicer {
    /// The field at this position of `by`.
    Field(usize),
    /// The UTC day, ISO week or month of the review.
    Day,
    Week,
    Month,
}

impl Slicer {
    /// The slicer for a name in `by`. `day`, `week` and `month` mean the calendar unless a row has such a field.
    pub fn named(ratings: &Ratings, name: &str) -> Option<Self> {
        let name = fold(name);
        let position = ratings.rows.slice_fields.iter().position(|field| fold(field) == name)?;
        Some(match name.as_str() {
            _ if ratings.rows.columns.any(OptionalField::Slice(position)) => Self::Field(position),
            "day" => Self::Day,
            "week" => Self::Week,
            "month" => Self::Month,
            _ => Self::Field(position),
        })
    }

    /// The key of the slice that the review in `row` belongs to.
    ///
    /// A person's row never decides it, since only the labelled items would then have a slice.
    #[inline]
    pub fn key(self, ratings: &Ratings, item: ItemId, row: RowId) -> Option<u64> {
        let day = || ratings.day(row);
        let first_day = match self {
            Self::Field(position) => return ratings.rows.fact(item, row, OptionalField::Slice(position)),
            Self::Day => day()?,
            // Day 0 was a Thursday, three days into its week.
            Self::Week => day().map(|day| day - (day + 3).rem_euclid(7))?,
            Self::Month => day().and_then(|day| Some(day - i64::from(date(day)?.day()) + 1))?,
        };
        Some(first_day.cast_unsigned())
    }

    /// The field's value as it was first spelt, or the period in ISO 8601.
    pub fn name(self, ratings: &Ratings, key: u64) -> String {
        let period = |format| date(key.cast_signed()).map(|date| date.strftime(format).to_string());
        let name = match self {
            Self::Field(_) => ratings.rows.slice_names.get(&key).cloned(),
            Self::Day => period("%Y-%m-%d"),
            Self::Week => period("%G-W%V"),
            Self::Month => period("%Y-%m"),
        };
        name.unwrap_or_default()
    }

    /// Whether `name` is that of the slice with this key.
    pub fn is_named(self, ratings: &Ratings, key: u64, name: &str) -> bool {
        match self {
            Self::Field(_) => name_hash(name) == key,
            _ => fold(&self.name(ratings, key)) == fold(name),
        }
    }
}

fn date(day: i64) -> Option<Date> {
    Some(TimeZone::UTC.to_datetime(Timestamp::from_second(day.checked_mul(86_400)?).ok()?).date())
}

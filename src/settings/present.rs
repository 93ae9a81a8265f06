//! The present, which is an input like any other.

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};

use super::Settings;
use crate::error::{Error, Result};

/// ISO 8601, in UTC if it has no zone.
pub(crate) fn parse_present(text: &str) -> Result<Timestamp> {
    let in_utc = |_| text.trim().parse::<DateTime>().and_then(|civil| TimeZone::UTC.to_timestamp(civil));
    text.trim().parse().or_else(in_utc).map_err(|_| {
        Error::settings(format!("as_of is {text:?}, which is not a time"), "Write it like 2026-03-14T02:00:00Z.")
    })
}

impl Settings {
    /// `as_of`, which has to be there if `max_age` or `state` is.
    pub(super) fn parse_as_of(&self) -> Result<Option<Timestamp>> {
        let needed_by = self.max_age.as_ref().map(|_| "max_age").or(self.state.as_ref().map(|_| "state"));
        match (&self.as_of, needed_by) {
            (None, Some(key)) => Err(Error::settings(
                format!("{key} is set, but as_of is not"),
                "Set as_of to the present, in ISO 8601. Only the command line reads the clock.",
            )),
            (as_of, _) => as_of.as_deref().map(parse_present).transpose(),
        }
    }
}

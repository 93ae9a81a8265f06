//! Times and spans of time in the settings. The present is an input like any other.

use std::time::Duration;

use jiff::{
    Span, Timestamp,
    civil::{Date, DateTime},
    tz::TimeZone,
};

use super::Settings;
use crate::error::{Error, Result};

/// ISO 8601, in UTC if it has no zone.
pub(crate) fn parse_present(text: &str) -> Result<Timestamp> {
    let in_utc = |_| text.trim().parse::<DateTime>().and_then(|civil| TimeZone::UTC.to_timestamp(civil));
    text.trim().parse().or_else(in_utc).map_err(|_| {
        Error::settings(format!("as_of is {text:?}, which is not a time"), "Write it like 2026-03-14T02:00:00Z.")
    })
}

/// The span that the setting `key` holds, such as `36h`.
pub(crate) fn parse_span(key: &str, text: Option<&str>) -> Result<Option<Duration>> {
    let refuse =
        |text| Error::settings(format!("{key} is {text:?}, which is not a span of time"), "Write it like 36h or 2d.");
    text.map(|text| duration_of(text).ok_or_else(|| refuse(text))).transpose()
}

/// Months and years differ in length, so they are counted from a fixed day. Both `6mo` and `6M` are six months.
pub(crate) fn duration_of(text: &str) -> Option<Duration> {
    let text = text.trim();
    let span: Span = text.parse().or_else(|_| text.replace('M', "mo").parse()).ok()?;
    span.to_duration(Date::constant(2001, 1, 1)).ok()?.try_into().ok()
}

impl Settings {
    /// The first setting that cannot work without `as_of`.
    pub(crate) fn needing_present(&self) -> Option<&'static str> {
        let settings = [
            ("max_age", self.max_age.is_some()),
            ("state", self.state.is_some()),
            ("trust.max_label_age", self.trust.max_label_age.is_some()),
        ];
        settings.into_iter().find(|(_, is_set)| *is_set).map(|(key, _)| key)
    }

    /// Sets `as_of` from a front end's clock, if it is not set and another setting needs it.
    pub(crate) fn supply_present(&mut self, now: impl FnOnce() -> String) {
        if self.as_of.is_none() && self.needing_present().is_some() {
            self.as_of = Some(now());
        }
    }

    /// `as_of`, which has to be there if another setting needs it.
    pub(super) fn parse_as_of(&self) -> Result<Option<Timestamp>> {
        match (&self.as_of, self.needing_present()) {
            (None, Some(key)) => Err(Error::settings(
                format!("{key} is set, but as_of is not"),
                "Set as_of to the present, in ISO 8601. The library never reads the clock.",
            )),
            (as_of, _) => as_of.as_deref().map(parse_present).transpose(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_read_in_any_unit_and_is_never_negative() {
        let hours = |text| duration_of(text).map(|span| span.as_secs() / 3600);
        let spans = [" 36h ", "1d 12h", "2days", "1w", "120m", "1M", "1y"];
        assert_eq!(spans.map(hours), [36, 36, 48, 168, 2, 744, 8760].map(Some));
        assert_eq!(["", "36", "-1h", "1h ago", "soon"].map(hours), [None; 5]);
    }
}

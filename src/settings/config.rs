//! Settings that have been validated.

use std::{ops::Deref, sync::Arc, time::Duration};

use jiff::Timestamp;

use super::{Sampling, Settings, parse_span};
use crate::{
    codes::Code,
    error::{Error, Result},
    words,
};

/// Settings that are known to be valid. Only [`Settings::validate`] makes one, and it cannot be changed.
///
/// It dereferences to its [`Settings`], and is cheap to clone.
///
/// ```
/// let mut settings = quis::Settings::default();
/// assert_eq!(settings.clone().validate()?.trust.min_kappa, 0.6);
/// settings.trust.min_kappa = 60.0;
/// assert!(settings.validate().is_err());
/// # Ok::<(), quis::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Config {
    settings: Arc<Settings>,
    max_age: Option<Duration>,
    max_label_age: Option<Duration>,
    present: Option<Timestamp>,
    fatal_codes: Vec<Code>,
    sampling: Option<Sampling>,
}

impl Settings {
    /// Checks every setting, before any input is read.
    ///
    /// # Errors
    ///
    /// If a setting has an impossible value, or contradicts another.
    pub fn validate(self) -> Result<Config> {
        self.check()?;
        Ok(Config {
            max_age: parse_span("max_age", self.max_age.as_deref())?,
            max_label_age: parse_span("trust.max_label_age", self.trust.max_label_age.as_deref())?,
            fatal_codes: self.fail_on.iter().map(|name| parse_code(name)).collect::<Result<_>>()?,
            present: self.parse_as_of()?,
            sampling: self.provenance.sampling.as_deref().map(parse_sampling).transpose()?,
            settings: Arc::new(self),
        })
    }
}

fn parse_code(name: &str) -> Result<Code> {
    Code::ALL.iter().copied().find(|code| code.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let choices = words::list_of(usize::MAX, Code::ALL);
        Error::settings(format!("fail_on names {name:?}, which is no finding"), format!("Choose from {choices}."))
    })
}

fn parse_sampling(text: &str) -> Result<Sampling> {
    Sampling::parse(text).filter(Sampling::is_declarable).ok_or_else(|| {
        let message = format!("provenance.sampling is {text:?}, which is no way of picking items that quis can weigh");
        Error::settings(message, format!("Choose {}.", Sampling::DECLARABLE))
    })
}

impl Config {
    /// A copy of the settings, to be changed and validated again.
    pub fn to_settings(&self) -> Settings {
        Settings::clone(self)
    }

    /// `max_age`, as a span of time.
    pub(crate) fn max_age(&self) -> Option<Duration> {
        self.max_age
    }

    /// `trust.max_label_age`, as a span of time.
    pub(crate) fn max_label_age(&self) -> Option<Duration> {
        self.max_label_age
    }

    /// The findings that `fail_on` names.
    pub(crate) fn fatal_codes(&self) -> &[Code] {
        &self.fatal_codes
    }

    /// `provenance.sampling`, parsed.
    pub(crate) fn sampling(&self) -> Option<&Sampling> {
        self.sampling.as_ref()
    }

    /// `as_of`, as a time. It is there whenever another setting needs it.
    pub(crate) fn present(&self) -> Option<Timestamp> {
        self.present
    }
}

impl Deref for Config {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

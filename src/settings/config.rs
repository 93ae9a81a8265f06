//! Settings that have been validated.

use std::{ops::Deref, sync::Arc, time::Duration};

use jiff::Timestamp;

use super::Settings;
use crate::error::Result;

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
    present: Option<Timestamp>,
}

impl Settings {
    /// Checks every setting, before any input is read.
    ///
    /// # Errors
    ///
    /// If a setting has an impossible value, or contradicts another.
    pub fn validate(self) -> Result<Config> {
        self.check()?;
        Ok(Config { max_age: self.parse_max_age()?, present: self.parse_as_of()?, settings: Arc::new(self) })
    }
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

    /// `as_of`, as a time. It is there whenever `max_age` or `state` is set.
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

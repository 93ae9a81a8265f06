//! The failures that a reviewer catches, and the good work that it flags.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    settings::Settings,
    stats::reaches,
    words::{number, whole},
};

/// What a cell has to show. A part that is null does not apply.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Requirement {
    /// The kappa to reach.
    pub min_kappa: Option<f64>,
    /// The share of the failures to catch.
    pub min_caught: Option<f64>,
    /// The share of the good work that it may flag.
    pub max_false_alarms: Option<f64>,
}

impl Requirement {
    /// What the settings ask on a dimension that has failures. Both rates together take the place of kappa, unless
    /// `min_kappa` was given too.
    pub(crate) fn of(settings: &Settings, dimension: &str, version: &str) -> Self {
        let (trust, own) = (&settings.trust, settings.dimension(dimension, Some(version)));
        let min_caught = own.min_caught.or(trust.min_caught);
        let max_false_alarms = own.max_false_alarms.or(trust.max_false_alarms);
        let needs_kappa = min_caught.is_none() || max_false_alarms.is_none() || trust.has_own_min_kappa();
        Self { min_kappa: needs_kappa.then_some(trust.min_kappa), min_caught, max_false_alarms }
    }

    /// Whether either rate has a bar.
    pub(crate) fn has_rates(&self) -> bool {
        self.min_caught.or(self.max_false_alarms).is_some()
    }

    /// Whether a rate is easier to meet than in `other`, or the rates have taken the place of its kappa.
    pub(crate) fn has_lower_rates_than(&self, other: &Self) -> bool {
        other.min_caught.is_some_and(|was| self.min_caught.is_none_or(|is| !reaches(is, was)))
            || other.max_false_alarms.is_some_and(|was| self.max_false_alarms.is_none_or(|is| !reaches(was, is)))
            || (other.min_kappa.is_some() && self.min_kappa.is_none())
    }
}

/// The labelled items as they were counted, with no weights. A count is a fraction where ratings tie.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ErrorCounts {
    /// The failures that the reviewer flagged.
    pub caught: f64,
    /// The items that people failed.
    pub failures: f64,
    /// The good items that the reviewer flagged.
    pub false_alarms: f64,
    /// The items that people passed.
    pub good: f64,
}

/// Reads "caught 27 of 30 failures, and flagged 4 of 70 good items".
impl std::fmt::Display for ErrorCounts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [caught, false_alarms] = [self.caught, self.false_alarms].map(|count| number(whole(count)));
        let failures = crate::words::count(whole(self.failures), "failure");
        let good = crate::words::count(whole(self.good), "good item");
        write!(f, "caught {caught} of {failures}, and flagged {false_alarms} of {good}")
    }
}

/// Both rates, if scores under `mark` were failures.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PassMark {
    /// The lowest passing score.
    pub mark: f64,
    /// The share of the failures that would be caught.
    pub caught: f64,
    /// The share of the good work that would be flagged.
    pub false_alarms: f64,
}

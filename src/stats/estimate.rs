//! A figure with its bounds, or the reason that there is none.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A figure with its bounds, or the reason that there is none. It is never NaN.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Estimate {
    /// The data gives a figure.
    Defined(Interval),
    /// The data gives none.
    Undefined(Undefined),
}

/// A figure and its bounds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Interval {
    /// The point estimate.
    pub value: f64,
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
    /// The joint coverage of the two bounds.
    pub level: f64,
}

/// Why a figure does not exist.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[expect(clippy::manual_non_exhaustive, reason = "the unit field is there to be written as null")]
pub struct Undefined {
    /// Always null, so that a script can read `value` from any estimate.
    value: (),
    /// The reason, in words.
    pub reason: String,
}

impl Estimate {
    /// The reason that a reading of the labels has no figure, when it contradicts the log.
    pub(super) const RULED_OUT: &str = "no pass rate would give the reviewer's share of passes at these error rates";

    pub(crate) fn new(value: f64, low: f64, high: f64, level: f64) -> Self {
        if [value, low, high, level].iter().all(|figure| figure.is_finite()) {
            Self::Defined(Interval { value, low, high, level })
        } else {
            Self::undefined("the numbers are too large to compute with")
        }
    }

    pub(crate) fn undefined(reason: impl Into<String>) -> Self {
        Self::Undefined(Undefined { value: (), reason: reason.into() })
    }

    /// The figure and its bounds, if there is one.
    pub fn interval(&self) -> Option<Interval> {
        match self {
            Self::Defined(interval) => Some(*interval),
            Self::Undefined(_) => None,
        }
    }

    /// The point estimate, if there is one.
    pub fn value(&self) -> Option<f64> {
        self.interval().map(|interval| interval.value)
    }

    /// The first figure, with bounds that cover those of all. It is undefined if any is, except that one which the
    /// data rules out has nothing to cover.
    pub(crate) fn covering(estimates: impl IntoIterator<Item = Self>) -> Self {
        let cover = |first, other| match (first, other) {
            (Self::Defined(first), Self::Defined(other)) => {
                Self::new(first.value, first.low.min(other.low), first.high.max(other.high), first.level)
            }
            (Self::Undefined(it), other) | (other, Self::Undefined(it)) if it.reason == Self::RULED_OUT => other,
            (undefined @ Self::Undefined(_), _) | (_, undefined) => undefined,
        };
        estimates.into_iter().reduce(cover).unwrap_or_default()
    }

    /// The estimate of a figure that rises with this one, or falls with it.
    pub(crate) fn map(self, figure: impl Fn(f64) -> f64) -> Self {
        let Some(Interval { value, low, high, level }) = self.interval() else { return self };
        Self::new(figure(value), figure(low).min(figure(high)), figure(low).max(figure(high)), level)
    }

    /// Keeps the figure and its bounds inside what the quantity can be.
    pub(crate) fn clamped(self, least: f64, most: f64) -> Self {
        self.map(|figure| figure.clamp(least, most))
    }
}

impl Default for Estimate {
    fn default() -> Self {
        Self::undefined("no items")
    }
}

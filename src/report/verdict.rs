//! The three verdicts.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The answer to "can this be believed?".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// Assessed, and good.
    Pass,
    /// Assessed, and not good.
    Fail,
    /// Cannot be assessed.
    #[default]
    Blocked,
}

impl Verdict {
    /// FAIL if any part fails, else BLOCKED if any is blocked or there is none, else PASS.
    pub(crate) fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let worse = |a, b| match (a, b) {
            (Self::Fail, _) | (_, Self::Fail) => Self::Fail,
            (Self::Pass, Self::Pass) => Self::Pass,
            _ => Self::Blocked,
        };
        parts.into_iter().reduce(worse).unwrap_or(Self::Blocked)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "PASS",
            Self::Fail => "FAIL",
            Self::Blocked => "BLOCKED",
        })
    }
}

//! The three verdicts.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Code, Finding, Severity, Trust};
use crate::stats::{Interval, reaches};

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

/// What stands between a BLOCKED answer and a verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BlockedBy {
    /// Nothing is wrong, and more labels would decide. A reviewer that has been trusted before never waits.
    Labels,
    /// Someone has to look.
    Fault,
}

impl BlockedBy {
    /// What blocks an answer that more labels could settle, unless one of `findings` stands in their way.
    pub(crate) fn labels_unless(findings: &[Finding]) -> Self {
        let keeps_labels_away = |code| matches!(code, Code::NoOverlap | Code::GoldSourceUnknown | Code::QueueStalled);
        let has_fault = findings.iter().any(|it| it.severity == Severity::Blocker || keeps_labels_away(it.code));
        if has_fault { Self::Fault } else { Self::Labels }
    }

    /// What blocks an answer that rests on the gated ones of `cells`.
    pub(crate) fn of_cells(cells: &[Trust], findings: &[Finding]) -> Self {
        let causes: Vec<_> = cells.iter().filter(|cell| cell.gated).filter_map(|cell| cell.blocked_by).collect();
        if causes.is_empty() || causes.contains(&Self::Fault) { Self::Fault } else { Self::labels_unless(findings) }
    }
}

impl Verdict {
    /// Whether a figure is shown to reach `least`, or to fall short of it.
    pub(crate) fn of_bounds(figure: Interval, least: f64) -> Self {
        match (reaches(figure.low, least), reaches(figure.high, least)) {
            (true, _) => Self::Pass,
            (_, false) => Self::Fail,
            _ => Self::Blocked,
        }
    }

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

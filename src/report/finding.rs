//! What needs attention.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::CellName;
use crate::codes::{Code, Severity};

/// One cause of trouble, however many cells it touches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The cause.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// What was seen, with the count and its denominator.
    pub message: String,
    /// What to do.
    pub fix: String,
    /// The cells that it is about. It is empty for a finding about the inputs, or about the run as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<CellName>,
}

impl Finding {
    #[cfg(test)]
    pub(crate) fn new(code: Code, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { code, severity: code.severity(), message: message.into(), fix: fix.into(), cells: Vec::new() }
    }

    /// Ranks `findings`, worst first, and joins those that share a code, since one cause is one finding.
    pub(crate) fn ranked(mut findings: Vec<Self>) -> Vec<Self> {
        findings.sort_by_key(|finding| (finding.code, finding.severity));
        findings.dedup_by(|later, first| {
            if later.code == first.code {
                first.cells.append(&mut later.cells);
                first.message = format!("{} {}", first.message, later.message);
                if !first.fix.contains(&later.fix) {
                    first.fix = format!("{} {}", first.fix, later.fix);
                }
            }
            later.code == first.code
        });
        for Self { cells, .. } in &mut findings {
            cells.sort();
            cells.dedup();
        }
        findings.sort_by_key(|finding| finding.severity);
        findings
    }
}

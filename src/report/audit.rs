//! Audits share one layout, so that a new one needs no new rendering.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::CellName;
use crate::stats::Estimate;

/// One question about why reviewers go wrong.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Audit {
    /// The audit's name for scripts, such as `position`.
    pub name: String,
    /// The question that it answers.
    pub title: String,
    /// How many ratings it examined.
    pub examined: u64,
    /// What the data would have to hold, when it examined nothing.
    pub needs: Option<String>,
    /// The answer for each cell that it could examine.
    pub results: Vec<AuditResult>,
}

/// An audit's answer for one cell.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AuditResult {
    /// The cell. For a panel, `reviewer` names its members.
    #[serde(flatten)]
    pub cell: CellName,
    /// Items examined.
    pub n: u64,
    /// The answer in a sentence.
    pub summary: String,
    /// The figures behind it, the main one first.
    pub measures: Vec<Measure>,
}

/// One figure of an audit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Measure {
    /// What is measured, in words fit for an axis.
    pub name: String,
    /// Items behind the figure.
    pub n: u64,
    /// The figure.
    pub estimate: Estimate,
    /// What it would be if nothing were wrong.
    pub expected: Option<f64>,
    /// Whether it departs from that beyond chance.
    pub flagged: bool,
}

//! This run beside earlier ones.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CellName, Verdict};

/// What the state folder remembers, this run included.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct History {
    /// Each recorded run, oldest first.
    pub runs: Vec<Night>,
    /// What differs from the run before.
    pub since_last_run: Option<SinceLastRun>,
    /// The decision that made the present baseline.
    pub baseline: Option<Decision>,
    /// Kappa over the recorded runs, for each gated cell.
    pub series: Vec<Series>,
}

/// One recorded run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Night {
    /// Its present, in ISO 8601.
    pub as_of: String,
    /// Its verdict.
    pub verdict: Verdict,
    /// The human gold rows that it read.
    pub human_rows: u64,
}

/// The difference from the run before.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SinceLastRun {
    /// That run's present.
    pub as_of: String,
    /// That run's verdict.
    pub verdict: Verdict,
    /// Each change, in a sentence. Empty after a quiet night.
    pub changes: Vec<String>,
}

/// A recorded decision to move the baseline.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Decision {
    /// Who decided.
    pub by: String,
    /// When, in ISO 8601.
    pub at: String,
    /// Why.
    pub reason: String,
    /// The present of the run that was accepted.
    pub run_as_of: String,
}

/// One cell over time.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Series {
    /// The cell.
    #[serde(flatten)]
    pub cell: CellName,
    /// The runs in which it had a kappa, oldest first.
    pub points: Vec<Point>,
}

/// A cell's kappa in one run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Point {
    /// The run's position in `runs`.
    pub run: usize,
    /// Kappa.
    pub kappa: f64,
    /// Its lower bound.
    pub low: f64,
    /// Its upper bound.
    pub high: f64,
}

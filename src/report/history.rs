//! This run beside earlier ones.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CellName, ErrorCounts, Verdict};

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
    /// The last month of each gated cell that has timestamps.
    #[serde(default)]
    pub months: Vec<Month>,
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

/// One reviewer's last month on one dimension, under whichever versions it had.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Month {
    /// The cell that it is now.
    #[serde(flatten)]
    pub cell: CellName,
    /// The days on which anything happened, oldest first.
    pub days: Vec<MonthDay>,
    /// Oldest first.
    pub marks: Vec<Mark>,
}

/// One day of a [`Month`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct MonthDay {
    /// The UTC day, as `YYYY-MM-DD`.
    pub day: String,
    /// The items that the reviewer rated, a canary aside.
    pub ratings: u64,
    /// The items on which it errored, and has given no rating since.
    pub errors: u64,
    /// The labels that people gave on that day.
    pub labels: u64,
    /// Its misses and false alarms among the labelled items that it rated on that day. Held-out ones are left out.
    pub counts: Option<ErrorCounts>,
    /// The share of the items that it did not fail.
    pub reviewer_pass_rate: Option<f64>,
    /// That share, corrected for its two rates of errors. It has no bounds; `quis estimate --by day` gives those.
    pub people_pass_rate: Option<f64>,
}

/// Something that happened on a day of a [`Month`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Mark {
    /// The UTC day, as `YYYY-MM-DD`.
    pub day: String,
    /// What happened.
    pub kind: MarkKind,
    /// A word for it, which for a version is its name.
    pub name: String,
}

/// What a [`Mark`] stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MarkKind {
    /// A new version began.
    Version,
    /// The reviewer changed under the same name.
    Alarm,
    /// That day's run was accepted as the baseline.
    Baseline,
}

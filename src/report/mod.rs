//! What a run found. `report.json` is a [`Report`], serialized.

mod agree;
mod audit;
mod compare;
mod comparison;
mod convergence;
mod decision;
mod disagreements;
mod estimates;
mod finding;
mod history;
mod input;
mod labels;
mod policy;
mod proof;
mod queue;
mod rates;
mod route;
mod trust;
mod verdict;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

pub use agree::{Alphas, ConfusedRatings, HumanAgreement, SplitItem};
pub use audit::{Audit, AuditResult, Measure};
pub use compare::{
    ChangedItem, ComparedSide, Comparison, ComparisonOutcome, Comparisons, Direction, ErrorKind, HeadToHead,
    ItemChange, LabelFigures, RankedCell,
};
pub use comparison::{Agreement, Drift, DriftStatus, Pair};
pub use convergence::{Convergence, EarlyStop, LoopState, Window};
pub(crate) use decision::Conclusion;
pub use disagreements::{CellDisagreement, Disagreement, Disagreements};
pub use estimates::{Estimates, SliceDifference, SliceEstimate};
pub use finding::Finding;
pub use history::{Decision, History, Mark, MarkKind, Month, MonthDay, Night, Point, Series, SinceLastRun};
pub use input::{Dimension, Exclusion, Gold, Input, Kind, Role};
pub use labels::{Picking, Unused, UnusedLabels};
pub use policy::Policy;
pub use proof::{DrawStanding, DrawSummary, Proof};
pub use queue::{Queue, QueueItem, QueueState};
pub use rates::{ErrorCounts, PassMark, Requirement};
pub use route::{Route, RoutePoint, RoutedItem};
pub use trust::{
    CellName, Challenge, ChallengeOutcome, Confusion, Day, Kappas, Position, Reason, ScoreFigures, Targeted, Trust,
    Tuning,
};
pub use verdict::{BlockedBy, Verdict};

pub use crate::codes::{Code, Severity};

/// The version of the layout of `report.json`. Fields may be added within a version.
pub const SCHEMA_VERSION: u32 = 1;

/// Everything that one run found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// See [`SCHEMA_VERSION`].
    pub schema_version: u32,
    /// The run's verdict.
    pub verdict: Verdict,
    /// For a BLOCKED run, whether it only waits for labels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<BlockedBy>,
    /// Why, in a sentence for someone who has never heard of kappa.
    pub reason: String,
    /// What to do next, in a sentence.
    pub next_step: String,
    /// The present, in ISO 8601, when the run was given or needed one.
    pub as_of: Option<String>,
    /// The thresholds that the verdicts were held to.
    pub policy: Policy,
    /// An account of every row of every file.
    pub inputs: Vec<Input>,
    /// Who wrote the gold.
    pub gold: Gold,
    /// The scale that each dimension was read on.
    pub dimensions: Vec<Dimension>,
    /// Each reviewer against the humans, by dimension and rubric version.
    pub trust: Vec<Trust>,
    /// The reviewers against one another.
    pub agreement: Vec<Agreement>,
    /// Each rubric version against the one before.
    pub drift: Vec<Drift>,
    /// The state of the review loops.
    pub convergence: Convergence,
    /// The state of the human queue.
    pub queue: Queue,
    /// Why reviewers go wrong, and what would help.
    pub audits: Vec<Audit>,
    /// Which reviewers and versions agree best with people.
    #[serde(default)]
    pub compare: Comparisons,
    /// What people would have said of all the judged items.
    #[serde(default)]
    pub estimates: Vec<SliceEstimate>,
    /// Which items may be left to the reviewers.
    #[serde(default)]
    pub route: Vec<Route>,
    /// How far people agree with one another.
    #[serde(default)]
    pub agree: Vec<HumanAgreement>,
    /// Earlier runs, when the run has a state folder.
    pub history: Option<History>,
    /// The baseline that the report before this one named, if this run did not find it in the state or did not finish.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_baseline: Option<Decision>,
    /// What needs attention, worst first.
    pub findings: Vec<Finding>,
    /// Set when the run could not finish, and this report only takes the place of an earlier one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<crate::Error>,
}

/// Serializes the head of a long list. The whole of it goes under `tables/`.
fn first<const N: usize, T: Serialize, S: Serializer>(list: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(list.iter().take(N))
}

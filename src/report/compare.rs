//! Which reviewer, or which version of one, agrees better with people.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CellName, ErrorCounts, Verdict};
use crate::stats::Estimate;

/// Reviewers against one another, by their agreement with people.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparisons {
    /// The difference in kappa that is too small to matter.
    pub margin: f64,
    /// Two that were named, on each dimension. In a run's report, each current version against the one before.
    pub pairs: Vec<Comparison>,
    /// The cells of each dimension, best first.
    pub ranking: Vec<RankedCell>,
}

/// Two reviewers on one dimension, on the labelled items that both rated.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// The dimension.
    pub dimension: String,
    /// The first, as `REVIEWER` or `REVIEWER@VERSION`.
    pub a: String,
    /// The second, which is the one on trial.
    pub b: String,
    /// Labelled items that both rated.
    pub n: u64,
    /// B's kappa with people minus A's.
    pub difference: Estimate,
    /// The bounds on that difference which the verdict rests on. They allow for asking again, and use the unlabelled items.
    #[serde(default)]
    pub bounds: Estimate,
    /// What B is, beside A.
    pub outcome: ComparisonOutcome,
    /// PASS if B is shown to be no worse than A by more than the margin, and FAIL if it is worse.
    pub verdict: Verdict,
    /// The outcome in a sentence or two.
    pub explanation: String,
    /// Items of the `n` on which B is nearer to people than A is.
    pub fixed: u64,
    /// Items of the `n` on which B is further from them.
    pub broken: u64,
    /// Where some ratings mean a failure: the failures that A caught and B misses. Labels from `--between` count too.
    #[serde(default)]
    pub new_misses: Option<u64>,
    /// The failures that A missed and B catches.
    #[serde(default)]
    pub mended_misses: Option<u64>,
    /// The good items that only B flags.
    #[serde(default)]
    pub new_false_alarms: Option<u64>,
    /// The good items that only A flags.
    #[serde(default)]
    pub mended_false_alarms: Option<u64>,
    /// A's own figures, and then B's.
    #[serde(default)]
    pub sides: Vec<ComparedSide>,
    /// What the labels that were served with `--between` say, if there are any.
    #[serde(default)]
    pub head_to_head: Option<HeadToHead>,
    /// If it is undecided, the smallest margin under which B would pass.
    #[serde(default)]
    pub margin_supported: Option<f64>,
    /// If it is undecided, about how many labels would decide if they were served with `--between`.
    #[serde(default)]
    pub labels_needed_between: Option<u64>,
    /// The labels were in view when B was written, so a gain on them may not carry over to other items.
    #[serde(default)]
    pub in_view: bool,
    /// Unlabelled items on which the two differ.
    pub differing: u64,
    /// About how many more labels would decide.
    pub labels_needed: Option<u64>,
    /// The broken, the fixed and the differing items, up to a limit for each. Held-out items are never among them.
    pub items: Vec<ChangedItem>,
    /// How many more items a higher limit would list.
    pub items_omitted: u64,
}

/// One of two reviewers, on the labelled items that both rated.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ComparedSide {
    /// The share of the failures that it catches.
    pub caught: Option<Estimate>,
    /// The share of the good work that it flags.
    pub false_alarms: Option<Estimate>,
    /// The labelled items behind those two rates.
    pub counts: Option<ErrorCounts>,
    /// The mean `cost` of rating an item.
    pub cost: Option<f64>,
}

/// Labels on items that were picked at random among those on which two reviewers differ.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct HeadToHead {
    /// The labelled items.
    pub n: u64,
    /// Those on which A is nearer to people.
    pub a_right: u64,
    /// Those on which B is.
    pub b_right: u64,
    /// B's share of the two, with bounds that hold however often it is asked.
    pub b_share: Estimate,
}

/// What the second of two things is, beside the first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ComparisonOutcome {
    /// It is shown to be better.
    Better,
    /// It is shown to be worse, or to miss more failures.
    Worse,
    /// It is shown to be within the margin either way.
    Equivalent,
    /// It is shown to be no worse by more than the margin, and may be better.
    NoWorse,
    /// None of these.
    #[default]
    Inconclusive,
}

impl ComparisonOutcome {
    /// PASS if the second is shown to be no worse, and FAIL if it is worse.
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Better | Self::Equivalent | Self::NoWorse => Verdict::Pass,
            Self::Worse => Verdict::Fail,
            Self::Inconclusive => Verdict::Blocked,
        }
    }
}

/// An item that two reviewers rated differently.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ChangedItem {
    /// The item's id.
    pub item: String,
    /// What B did to it.
    pub change: ItemChange,
    /// The error that B made or mended, where some ratings mean a failure.
    #[serde(default)]
    pub error: Option<ErrorKind>,
    /// A's rating.
    pub a_said: String,
    /// B's rating.
    pub b_said: String,
    /// People's consensus, if the item is labelled.
    pub humans_said: Option<String>,
}

/// The two ways in which a reviewer can be wrong about a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// People failed the item, and the reviewer did not.
    Miss,
    /// The reviewer failed the item, and people did not.
    FalseAlarm,
}

/// What the second reviewer did to an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ItemChange {
    /// It is further from people than the first was.
    Broken,
    /// It is nearer to them.
    Fixed,
    /// It differs from the first, and no person has said which is right.
    Differs,
}

/// One cell's place among those of its dimension.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RankedCell {
    /// The cell.
    #[serde(flatten)]
    pub cell: CellName,
    /// Its verdict under the trust rule.
    pub verdict: Verdict,
    /// Its labelled items.
    pub n: u64,
    /// Its kappa with people.
    pub kappa: Estimate,
    /// One more than the number of cells that are clearly better.
    pub best_rank: u64,
    /// The number of cells, less those that are clearly worse.
    pub worst_rank: u64,
    /// The mean `cost` of rating an item.
    pub cost: Option<f64>,
}

/// Whether a new rubric version agrees better with people than the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Direction {
    /// It agrees better.
    Better,
    /// It agrees less well.
    Worse,
    /// Any difference is within `compare.margin`.
    Same,
    /// There are too few labels to tell.
    #[default]
    Unknown,
}

/// How well a reviewer finds one label.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LabelFigures {
    /// The label.
    pub label: String,
    /// Items that people gave it. It is a fraction where ratings tie.
    pub support: f64,
    /// Of the items that the reviewer gave it, the share that people did too.
    pub precision: Estimate,
    /// Of the items that people gave it, the share that the reviewer did too.
    pub recall: Estimate,
    /// The harmonic mean of the two.
    pub f1: Estimate,
}

//! Which reviewer, or which version of one, agrees better with people.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CellName, Verdict};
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
    /// Unlabelled items on which the two differ.
    pub differing: u64,
    /// About how many more labels would decide.
    pub labels_needed: Option<u64>,
    /// The broken, the fixed and the differing items, up to a limit for each. Held-out items are never among them.
    pub items: Vec<ChangedItem>,
    /// How many more items a higher limit would list.
    pub items_omitted: u64,
}

/// What the second of two things is, beside the first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ComparisonOutcome {
    /// The whole interval of the difference is above zero.
    Better,
    /// The whole interval is below zero.
    Worse,
    /// The whole interval is within the margin, whatever its sign.
    Equivalent,
    /// None of these.
    #[default]
    Inconclusive,
}

/// An item that two reviewers rated differently.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ChangedItem {
    /// The item's id.
    pub item: String,
    /// What B did to it.
    pub change: ItemChange,
    /// A's rating.
    pub a_said: String,
    /// B's rating.
    pub b_said: String,
    /// People's consensus, if the item is labelled.
    pub humans_said: Option<String>,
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

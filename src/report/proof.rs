//! What a draw proves about a cell.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CellName, Verdict};
use crate::stats::Estimate;

/// One cell's standing on one draw. Under the exact rule it decides the cell's verdict.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Proof {
    /// The draw's id.
    pub draw: String,
    /// When the draw was opened, in ISO 8601.
    pub opened_at: String,
    /// What the draw alone says, before the guards and the challenges.
    pub verdict: Verdict,
    /// What was proved and about which items, or how far the draw has come.
    pub statement: String,
    /// The items of the draw that the cell rated. The proof is about these.
    pub items: u64,
    /// Those of them that were drawn and labelled.
    pub labels: u64,
    /// The uniform labels from before the draw that count too.
    pub earlier_labels: u64,
    /// The items that were drawn and passed over. Each counts as the worst case until it is labelled.
    pub skipped: u64,
    /// The items that were drawn, and left the log or changed before anyone labelled them. They count as skips do.
    pub lost: u64,
    /// How many more of its items the draw can serve.
    pub labels_left: u64,
    /// About how many more labels would decide. Null if no practical number would.
    pub labels_needed: Option<u64>,
    /// About how many labels one more skip would add to that.
    pub skip_cost: Option<u64>,
    /// Kappa on those items, with its proved bounds.
    pub kappa: Estimate,
    /// The natural log of the wealth of the bet that kappa is over the threshold.
    pub log_wealth_over: f64,
    /// The same for the bet that it is under.
    pub log_wealth_under: f64,
    /// The wealth that decides. One over it is the chance of a wrong verdict.
    pub wealth_needed: f64,
}

impl Proof {
    /// Whether more labels from the draw could still decide.
    pub(crate) fn awaits_labels(&self) -> bool {
        self.verdict == Verdict::Blocked && self.labels_left + self.skipped > 0
    }
}

/// A draw, as `quis draw` lists it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DrawSummary {
    /// The id that its labels carry.
    pub id: String,
    /// When it was opened, in ISO 8601.
    pub opened_at: String,
    /// The size of its pool.
    pub items: u64,
    /// The most items that it can serve.
    pub most_labels: u64,
    /// The cells that it froze.
    pub cells: Vec<DrawStanding>,
}

/// How a draw stood for one cell, at the last run that was recorded or when the next draw was opened.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DrawStanding {
    /// The cell.
    #[serde(flatten)]
    pub cell: CellName,
    /// What the draw said.
    pub verdict: Verdict,
    /// The labels that it rested on.
    pub labels: u64,
    /// The wealth that decides. It rises with each earlier draw that did not end in a PASS.
    pub wealth_needed: f64,
}

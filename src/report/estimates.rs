//! What people would have said of all the judged items.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CellName, ComparisonOutcome, Kind, Verdict};
use crate::stats::Estimate;

/// The answer of [`Assessment::estimate`](crate::Assessment::estimate).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Estimates {
    /// One for each cell and slice.
    pub estimates: Vec<SliceEstimate>,
    /// One for each cell, if two slices were to be compared.
    pub differences: Vec<SliceDifference>,
}

/// The pass rate or mean score that people would have given one slice of the items that a cell judged.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SliceEstimate {
    /// The cell.
    #[serde(flatten)]
    pub cell: CellName,
    /// A field of `by` and its value, which is null for the items that lack it. Empty for all the items.
    pub slice: BTreeMap<String, Option<String>>,
    /// The figures are shares that pass on pass/fail, and mean scores on scores.
    pub kind: Kind,
    /// Items that the reviewer rated.
    pub judged: u64,
    /// Those of them that have a human label drawn at random.
    pub labelled: u64,
    /// The reviewer's own figure.
    pub raw: f64,
    /// People's figure, with a 95% interval for one look.
    pub estimate: Estimate,
    /// The same figure with the bounds that a verdict rests on, which allow for asking again.
    #[serde(default)]
    pub bounds: Estimate,
    /// The figure takes the reviewer to err on this slice as it does on all its labelled items.
    #[serde(default)]
    pub assumes_stable: bool,
    /// About how many more labels it takes to give `estimate`, if there is none.
    pub labels_needed: Option<u64>,
}

impl SliceEstimate {
    /// The slice in words, such as `release = 2.1`. `None` if the estimate is for all the items.
    pub(crate) fn slice_name(&self) -> Option<String> {
        let (field, value) = self.slice.first_key_value()?;
        Some(value.as_ref().map_or(format!("no {field}"), |value| format!("{field} = {value}")))
    }

    /// The cell and the slice.
    pub(crate) fn name(&self) -> String {
        self.slice_name().map_or(self.cell.to_string(), |slice| format!("{} · {slice}", self.cell))
    }
}

/// Two slices, as people would have rated them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SliceDifference {
    /// The cell whose ratings were corrected.
    #[serde(flatten)]
    pub cell: CellName,
    /// The field whose values `a` and `b` are.
    pub field: String,
    /// The first slice.
    pub a: String,
    /// The second, which is the one on trial.
    pub b: String,
    /// B's pass rate or mean score minus A's.
    pub difference: Estimate,
    /// The same with the bounds that the verdict rests on, which allow for asking again.
    #[serde(default)]
    pub bounds: Estimate,
    /// What B is, beside A.
    pub outcome: ComparisonOutcome,
    /// PASS if B is shown to be no worse than A by more than the margin, and FAIL if it is worse.
    pub verdict: Verdict,
}

//! The items on which a reviewer and people differ.

use std::{cmp::Ordering, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CellName, ErrorKind};

/// An item on which the reviewer and people differ.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Disagreement {
    /// The item's id.
    pub item: Box<str>,
    /// A missed failure or a false alarm. Null if it is neither, as where no rating means a failure.
    #[serde(default)]
    pub kind: Option<ErrorKind>,
    /// The reviewer's rating. It reads `a / b` if it gave several, as in two orders or two rounds.
    pub reviewer_said: Arc<str>,
    /// The humans' consensus. It reads `a / b` if they were tied.
    pub humans_said: Arc<str>,
    /// How far apart they are, from 0 to 1.
    pub gap: f64,
    /// What was rated. A report holds up to 20,000 characters of each text.
    pub content: Option<Box<str>>,
    /// The reviewer's reasons.
    pub evidence: Option<Box<str>>,
    /// The evidence or the notes in the human labels.
    #[serde(default)]
    pub human_evidence: Option<Box<str>>,
    /// The three texts were not fetched, since the report is full. `quis disagreements` has them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub text_omitted: bool,
}

impl Disagreement {
    /// What stands between the ratings of one side, where it gave several.
    pub(crate) const SEVERAL: &str = " / ";

    /// Missed failures come first, then false alarms, and within each kind the furthest apart.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let kind = |it: &Self| (it.kind.is_none(), it.kind);
        kind(self).cmp(&kind(other)).then(other.gap.total_cmp(&self.gap))
    }

    pub(crate) fn text_bytes(&self) -> usize {
        [&self.content, &self.evidence, &self.human_evidence].into_iter().flatten().map(|text| text.len()).sum()
    }
}

/// The answer of [`Assessment::disagreements`](crate::Assessment::disagreements).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Disagreements {
    /// The labelled items that were looked at, once for each cell that rated them. No held-out item is.
    pub compared: u64,
    /// Each with its whole text, missed failures first.
    pub disagreements: Vec<CellDisagreement>,
    /// How many more a higher limit would list.
    pub disagreements_omitted: u64,
}

/// A disagreement, with the cell whose rating it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CellDisagreement {
    /// The cell.
    #[serde(flatten)]
    pub cell: CellName,
    /// The item, and what each side said.
    #[serde(flatten)]
    pub disagreement: Disagreement,
}

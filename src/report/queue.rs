//! The human queue.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Verdict;

/// The queue, counted from the rows in item-and-dimension units.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Queue {
    /// Whether there is work, and whether it can be handed out.
    pub state: QueueState,
    /// Units with a rating in a current cell.
    pub judged: u64,
    /// Of those, units whose every such cell has human gold drawn at random.
    pub human_labelled: u64,
    /// The rest.
    pub unlabelled: u64,
    /// Unlabelled units that have content to show.
    pub servable: u64,
    /// What to label next. Only `quis queue` fills it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<QueueItem>>,
}

/// Whether the queue is alive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum QueueState {
    /// Nothing has been judged.
    #[default]
    Empty,
    /// Everything judged has a human label.
    Done,
    /// Something needs a label, and nothing can be shown.
    Starved,
    /// There is work to hand out.
    Open,
}

impl QueueState {
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Open | Self::Done => Verdict::Pass,
            Self::Starved | Self::Empty => Verdict::Blocked,
        }
    }
}

/// Something for a person to label. It never holds what a reviewer said.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct QueueItem {
    /// The item's id.
    pub item: String,
    /// The dimension to rate.
    pub dimension: String,
    /// What to look at.
    pub content: Option<String>,
    /// The round that the content is from. A label has to name it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<i32>,
    /// How the item was picked: `random`, `slice:FIELD=VALUE`, `between:A,B`, `recheck`, `targeted` or `weighted`. A
    /// label has to repeat it, and likewise the `draw` and the `ticket`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampling: Option<String>,
    /// The id of the draw that serves the item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<String>,
    /// The item's place in that draw. A label that leaves out an earlier one makes that a skip.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<u64>,
    /// A digest of the declared criteria and scale. A label that repeats it serves only the versions that ask the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quis_asked: Option<String>,
}

impl Queue {
    pub(crate) fn lists_items(&self) -> bool {
        self.items.as_ref().is_some_and(|items| !items.is_empty())
    }
}

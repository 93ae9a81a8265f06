//! What the reviewers said, kept so that a log may rotate. It holds no content, and an item's id only as a hash.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::report::CellName;

/// The reviews of the labelled items, and each day's counts of all the others.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub kinds: Vec<ReviewKind>,
    /// The names of the optional fields that any review has. That of a field in `by` starts with `by.`.
    pub fields: Vec<String>,
    /// The spelling of each value of a field in `by`, under its hash.
    pub slice_names: BTreeMap<u64, String>,
    /// Sorted by item, and each cell's oldest first.
    pub reviews: Vec<Review>,
    pub days: Vec<CellDays>,
}

/// What many reviews have in common. A name is `None` where the row gave none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ReviewKind {
    pub reviewer: Option<String>,
    pub dimension: Option<String>,
    pub alias: Option<u64>,
    pub version: Option<String>,
    pub model: Option<String>,
    pub label: Option<String>,
    /// For a pairwise item, whether the second candidate was shown first.
    pub is_swapped: Option<bool>,
    pub out_of: Option<u16>,
    /// The row held no usable rating. Whatever it did hold is not kept, since that could be any text.
    pub errored: bool,
    pub has_evidence: bool,
}

/// One review of a labelled item. Its keys are short because it is most of the file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// The XXH3 hash of the item's id.
    #[serde(rename = "i")]
    pub item: u64,
    /// A position in [`Memory::kinds`].
    #[serde(rename = "k")]
    pub kind: usize,
    #[serde(rename = "r", skip_serializing_if = "Option::is_none")]
    pub round: Option<i32>,
    /// Microseconds since 1970.
    #[serde(rename = "t", skip_serializing_if = "Option::is_none")]
    pub time: Option<i64>,
    #[serde(rename = "s", skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Positions in [`Memory::fields`], each with its value: the bits of a number, or the hash of a name.
    #[serde(rename = "f", default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<(usize, u64)>,
}

/// One cell's ratings, counted by day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CellDays {
    pub cell: CellName,
    /// The names of the levels of its scale.
    pub levels: Vec<String>,
    pub days: Vec<StoredDay>,
}

/// A UTC day since 1970, the items at each position in [`CellDays::levels`], and the items that got no rating.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredDay(pub i64, pub Vec<(usize, f64)>, pub u64);

/// A change in a reviewer that a run found. Later runs start from it, so it cannot come and go.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    pub cell: CellName,
    /// The UTC day of the change, since 1970.
    pub day: i64,
    /// How many items that were rated again showed it, if that is how it was found.
    pub rated_again: Option<u64>,
    /// The present of the run that found it.
    pub raised: Timestamp,
    /// The cell has since passed on the labels from that day on, or a baseline was accepted.
    pub is_cleared: bool,
}

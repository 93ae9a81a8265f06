//! What was read, and how it was understood.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use crate::settings::role::Role;

/// The account of one file in one role: `rows` is `counted` plus all of `excluded`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Input {
    /// The file, as it was named.
    pub path: String,
    /// What it was read as.
    pub role: Role,
    /// The format that it was found to be in.
    pub format: String,
    /// `algorithm:hex` of its bytes.
    pub digest: String,
    /// Rows read. A `scores` object counts once for each rating.
    pub rows: u64,
    /// Rows that hold a usable rating.
    pub counted: u64,
    /// The other rows, by reason.
    pub excluded: BTreeMap<Exclusion, u64>,
}

/// Why a row does not count. The first that applies names the row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exclusion {
    /// Not a JSON object, or no item.
    Malformed,
    /// Gold whose source is absent or not a human one.
    NotHuman,
    /// An eval row with a human source.
    HumanSource,
    /// The review did not run.
    Errored,
    /// The row has no value.
    NoRating,
    /// The reviewer is the item's author.
    SelfReview,
    /// A score where labels are needed, or the reverse.
    WrongKind,
    /// Outside the range or the labels.
    OffScale,
}

/// Who wrote the gold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Gold {
    /// Readable gold rows.
    pub rows: u64,
    /// Rows by people.
    pub human: u64,
    /// Rows with another source.
    pub machine: u64,
    /// Rows with no source, and not vouched for.
    pub unknown: u64,
    /// Rows by the source that they name.
    pub by_source: BTreeMap<String, u64>,
    /// The keys of `by_source` that count as human.
    pub human_sources: Vec<String>,
}

/// The scale that a dimension was read on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Dimension {
    /// The dimension.
    pub name: String,
    /// The version that this entry is for, if that version has settings of its own.
    pub rubric_version: Option<String>,
    /// The kind of rating.
    pub kind: Kind,
    /// The rubric's wording.
    pub criteria: Option<String>,
    /// The lowest and highest score.
    pub range: Option<[f64; 2]>,
    /// The distance between levels of the range.
    pub step: Option<f64>,
    /// The labels, lowest first if they are ordered. Empty for scores.
    pub labels: Vec<String>,
    /// Whether levels have an order.
    pub ordered: bool,
    /// The lowest passing score.
    pub pass_mark: Option<f64>,
    /// Whether the range was inferred from the scores.
    pub assumed: bool,
    /// Whether the dimension enters the run's verdict.
    pub gate: bool,
}

/// The kind of rating that a dimension holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// Fail or pass.
    #[default]
    PassFail,
    /// Named categories.
    Labels,
    /// Numbers on a range.
    Scores,
}

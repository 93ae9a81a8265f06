//! How far the people who label agree with one another.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Pair, Verdict};
use crate::stats::Estimate;

/// The people who labelled one dimension, among themselves.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct HumanAgreement {
    /// The dimension.
    pub dimension: String,
    /// The rubric version that the labels name.
    pub rubric_version: String,
    /// People have not been compared under a later version, so this one enters the verdict.
    pub current: bool,
    /// Whether alpha's bounds reach `min_kappa`: the nominal alpha on unordered labels, and otherwise the interval one.
    pub verdict: Verdict,
    /// The verdict in a sentence or two.
    pub explanation: String,
    /// Named people who labelled the dimension.
    pub raters: u64,
    /// Items with two or more labels.
    pub items: u64,
    /// Krippendorff's alpha.
    pub alpha: Alphas,
    /// Fleiss' kappa.
    pub fleiss: Estimate,
    /// Each two people who share items, among the 50 who share most.
    pub pairs: Vec<Pair>,
    /// People who are clearly further from the others than those are from one another.
    pub outliers: Vec<String>,
    /// The few pairs of ratings that people most often split between.
    pub confused: Vec<ConfusedRatings>,
    /// The few items on which people are furthest apart.
    pub discuss: Vec<SplitItem>,
}

/// Krippendorff's alpha under each measure of distance. The last two are undefined on unordered labels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Alphas {
    /// Every disagreement counts in full.
    pub nominal: Estimate,
    /// By the squared distance in rank.
    pub ordinal: Estimate,
    /// By the squared distance in score.
    pub interval: Estimate,
}

impl Alphas {
    /// The alpha that the verdict rests on.
    pub(crate) fn deciding(&self) -> &Estimate {
        if self.interval.value().is_some() { &self.interval } else { &self.nominal }
    }
}

/// Two ratings that people gave to the same items.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ConfusedRatings {
    /// One rating.
    pub a: String,
    /// The other.
    pub b: String,
    /// Items that got both.
    pub items: u64,
}

/// An item on which people differ.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SplitItem {
    /// The item's id.
    pub item: String,
    /// The mean distance between two of its ratings, from 0 to 1.
    pub gap: f64,
    /// Who said what, such as `fail (ana), pass (ben, cho)`.
    pub ratings: String,
    /// The start of what was rated.
    pub content: Option<String>,
}

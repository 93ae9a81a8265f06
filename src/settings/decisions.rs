//! The settings of `compare`, `estimate` and `route`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What counts as no worse.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CompareSettings {
    /// The difference that is too small to matter: in kappa between two reviewers, and as a share of the items or of
    /// the range between two slices.
    pub margin: f64,
}

impl Default for CompareSettings {
    fn default() -> Self {
        Self { margin: 0.05 }
    }
}

/// What may be left to the reviewers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RouteSettings {
    /// The share of exact agreement that the items left to the reviewers have to reach, beside `trust.min_kappa`.
    pub min_accuracy: Option<f64>,
    /// For a dimension, the one rule to check instead of searching. `quis route` prints it.
    pub rules: BTreeMap<String, RouteRule>,
}

/// The conditions under which an item is left to the reviewers. Every other item goes to a person.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RouteRule {
    /// Reviewers that all have to give the same rating, in both orders if they saw both. Each is `REVIEWER` for its
    /// current version, or `REVIEWER@VERSION`.
    pub reviewers: Vec<String>,
    /// Each has to have rated the item twice, and alike.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repeats_agree: bool,
    /// The `confidence` that each has to state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_confidence: Option<f64>,
    /// How far from the `pass_mark` each one's score has to be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_margin: Option<f64>,
    /// For a field of `by`, the values that the item may have.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slices: BTreeMap<String, Vec<String>>,
}

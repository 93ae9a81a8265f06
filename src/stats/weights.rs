//! How much a disagreement counts toward kappa.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much a disagreement counts, by its distance on the scale.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Weights {
    /// Every disagreement counts in full.
    Unweighted,
    /// In proportion to the distance.
    #[default]
    Linear,
    /// In proportion to the square of the distance.
    Quadratic,
}

impl Weights {
    /// The name used in settings and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unweighted => "unweighted",
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
        }
    }

    /// The disagreement, from 0 to 1, between two of `levels` levels.
    pub(crate) fn distance(self, a: usize, b: usize, levels: usize) -> f64 {
        if a == b {
            return 0.0;
        }
        let share = a.abs_diff(b) as f64 / (levels - 1) as f64;
        match self {
            Self::Unweighted => 1.0,
            Self::Linear => share,
            Self::Quadratic => share * share,
        }
    }
}

//! Reviewers against one another, and against their own earlier versions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Direction, Verdict};
use crate::stats::Estimate;

/// How far the reviewers of one dimension and version agree. It never confers trust.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Agreement {
    /// The dimension.
    pub dimension: String,
    /// The rubric version.
    pub rubric_version: String,
    /// Krippendorff's alpha for the panel of reviewers.
    pub alpha: Estimate,
    /// Krippendorff's alpha for the humans.
    pub human_alpha: Estimate,
    /// Each pair of reviewers that shares items, among the 300 reviewers with the most ratings.
    pub pairs: Vec<Pair>,
    /// How many more reviewers there are. They count in `alpha`, and are in no pair.
    #[serde(default)]
    pub reviewers_unpaired: u64,
}

/// Two reviewers on the items that they share.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Pair {
    /// One reviewer.
    pub a: String,
    /// The other.
    pub b: String,
    /// Items that both rated.
    pub n: u64,
    /// Cohen's kappa between them.
    pub kappa: Estimate,
}

/// One reviewer under two rubric versions, on the items rated under both.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Drift {
    /// The reviewer.
    pub reviewer: String,
    /// The dimension.
    pub dimension: String,
    /// The older version.
    pub from: String,
    /// The newer version.
    pub to: String,
    /// What the change did.
    pub status: DriftStatus,
    /// Whether the newer version agrees with people better.
    #[serde(default)]
    pub direction: Direction,
    /// The direction and the status, in a sentence each.
    pub explanation: String,
    /// Items rated under both versions.
    pub paired: u64,
    /// New minus old: the mean score, or the share of `shift_label`.
    pub shift: Estimate,
    /// For labels, the one whose share `shift` follows.
    pub shift_label: Option<String>,
    /// The shift that matters, in the units of `shift`.
    pub margin: f64,
    /// The p-value of the shift, adjusted over the run's comparisons.
    pub p_adjusted: Option<f64>,
    /// Kappa between the two versions.
    pub kappa: Estimate,
    /// New minus old kappa with the humans, on the same items.
    pub human_kappa_change: Estimate,
}

impl Drift {
    /// Whether the ratings moved toward people's, by a proved gain in kappa or by a large one.
    pub(crate) fn is_toward_people(&self) -> bool {
        const LARGE_GAIN: f64 = 0.1;
        let is_large = self.direction == Direction::Unknown && self.human_kappa_change.value() >= Some(LARGE_GAIN);
        self.status.verdict() == Verdict::Fail && (self.direction == Direction::Better || is_large)
    }
}

/// What a change of rubric did to a reviewer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DriftStatus {
    /// Too few shared items, or different scales.
    Incomparable,
    /// The ratings moved.
    Drifted,
    /// They did not move as a whole, but items changed places.
    Unstable,
    /// They clearly stayed.
    Stable,
    /// The data cannot tell.
    #[default]
    Inconclusive,
}

impl DriftStatus {
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Stable => Verdict::Pass,
            Self::Drifted | Self::Unstable => Verdict::Fail,
            Self::Incomparable | Self::Inconclusive => Verdict::Blocked,
        }
    }
}

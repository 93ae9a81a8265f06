//! What needs attention.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One cause of trouble, however many cells it touches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The cause.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// What was seen, with the count and its denominator.
    pub message: String,
    /// What to do.
    pub fix: String,
}

impl Finding {
    /// A finding at its code's usual severity.
    pub(crate) fn new(code: Code, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { code, severity: code.severity(), message: message.into(), fix: fix.into() }
    }
}

/// How much a finding matters, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// No verdict can be given until it is fixed.
    Blocker,
    /// It may change what the verdict means.
    Major,
    /// It is worth knowing.
    Minor,
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $meaning:literal,)*) => {
        /// The causes that quis can name, in the order in which it ranks them.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] #[serde(rename = $name)] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The code as scripts see it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The code in plain words.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    MalformedInput "malformed_input" Blocker "Too many rows cannot be read",
    FieldNeverPresent "field_never_present" Blocker "No row has a mapped field",
    NoRatings "no_ratings" Blocker "No reviewer rated anything",
    AmbiguousField "ambiguous_field" Blocker "A field can be read in two ways",
    VersionUndeclared "version_undeclared" Blocker "A rubric version is not declared",
    RequiredReviewerMissing "required_reviewer_missing" Blocker "A required reviewer did not run",
    StaleInput "stale_input" Blocker "The evals are too old",
    ReviewerVanished "reviewer_vanished" Blocker "A reviewer of the baseline is gone",
    PolicyLoosened "policy_loosened" Blocker "The settings are looser than the baseline's",
    GoldChanged "gold_changed" Blocker "Human rows of the baseline were changed",
    NoOverlap "no_overlap" Major "Evals and gold share no item",
    GoldSourceUnknown "gold_source_unknown" Major "Gold rows do not say who made them",
    MachineInGold "machine_in_gold" Major "Gold rows were not made by people",
    SuspectGold "suspect_gold" Major "Human rows look like a machine's",
    ReviewerChanged "reviewer_changed" Major "A reviewer changed under the same name",
    BaselineRegression "baseline_regression" Major "A reviewer is worse than at the baseline",
    RubberStamp "rubber_stamp" Major "A reviewer passes nearly everything",
    UnanimousMiss "unanimous_miss" Major "Every reviewer passed what people failed",
    HumansDisagree "humans_disagree" Major "People do not agree with one another",
    Lenient "lenient" Major "A reviewer rates higher than people",
    Harsh "harsh" Major "A reviewer rates lower than people",
    PositionBias "position_bias" Major "A reviewer is swayed by the order shown",
    LengthBias "length_bias" Major "A reviewer is swayed by length",
    SelfPreference "self_preference" Major "A reviewer favours its own work",
    Overconfident "overconfident" Major "A reviewer is surer than it is right",
    WeakSlice "weak_slice" Major "A reviewer is weak on one kind of item",
    ErroredReviews "errored_reviews" Major "Some reviews did not run",
    OrphanedReviews "orphaned_reviews" Major "Reviews were left running",
    SelfReview "self_review" Major "Authors reviewed their own work",
    OffScale "off_scale" Major "Ratings are off the scale",
    UnevenCoverage "uneven_coverage" Major "A reviewer skipped one kind of item",
    DimensionUnreviewed "dimension_unreviewed" Major "People rated a dimension that no reviewer did",
    RubricEdited "rubric_edited" Major "The rubric changed under the same version",
    RubricDrift "rubric_drift" Major "A rubric change moved the ratings",
    RatingsUnstable "ratings_unstable" Major "A rubric change reshuffled the ratings",
    VersionsIncomparable "versions_incomparable" Major "Rubric versions cannot be compared",
    RubricUnclear "rubric_unclear" Major "Reviewers read the rubric differently",
    NeverConverges "never_converges" Major "Review loops do not settle",
    QueueMismatch "queue_mismatch" Major "The sampler and the count disagree",
    QueueStalled "queue_stalled" Major "Labels are needed and none arrive",
    QueueStarved "queue_starved" Major "The queue has nothing to show",
    ModelChanged "model_changed" Major "A reviewer's model changed",
    ContentChanged "content_changed" Major "Items changed after people labelled them",
    GoldUnused "gold_unused" Minor "Human labels serve no reviewer",
    MalformedRows "malformed_rows" Minor "A few rows cannot be read",
    WrongKind "wrong_kind" Minor "Scores and labels are mixed",
    UnreadableField "unreadable_field" Minor "Some values of a field cannot be read",
    HumanInEvals "human_in_evals" Minor "The evals hold rows by people",
    ScaleAssumed "scale_assumed" Minor "A scale was assumed",
    VersionOrderAssumed "version_order_assumed" Minor "The order of versions was assumed",
    RoundAssumed "round_assumed" Minor "Gold was paired with the last round",
    ReviewerBehind "reviewer_behind" Minor "A reviewer has not run under the latest version",
    MissingEvidence "missing_evidence" Minor "A reviewer often gives no evidence",
    UnusedSetting "unused_setting" Minor "A setting names something that no row has",
    Converged "converged" Minor "Review loops have settled",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

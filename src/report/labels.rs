//! How a cell's labels were picked, and what became of them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the labelled items are taken to have been picked. The figures are weighed to undo it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Picking {
    /// At random, or by a draw whose odds are known.
    #[default]
    Random,
    /// At random within each rating that a reviewer gave.
    ByRating,
    /// At random within each label that people gave.
    ByLabel,
    /// At random within some slices.
    BySlice,
    /// By rating or by label, and nobody has said which. Each figure's bounds cover both.
    Either,
}

impl Picking {
    /// The words that follow "picked".
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Random => "at random",
            Self::ByRating => "by the reviewer's rating",
            Self::ByLabel => "by people's label",
            Self::BySlice => "by slice",
            Self::Either => "either by the reviewer's rating or by people's label",
        }
    }
}

/// Why a labelled item is not among a cell's `n`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unused {
    /// The reviewer has no row for it. A PASS has to survive counting it as a miss, and so for the next five.
    NotRated,
    /// Its id matches a review's only without case or leading zeros.
    IdDiffers,
    /// The review errored, or holds no rating.
    Errored,
    /// The review's rating is not on the scale.
    OffScale,
    /// People saw other content than the reviewer did.
    ContentChanged,
    /// The human row or the review does not count, as for a note under `error`.
    SetAside,
    /// The review has left the log, and a draw has frozen what it said.
    LeftTheLog,
    /// The reviewer was down for the whole day, and has answered since.
    Outage,
    /// The item is from before the reviewer or its version began.
    Earlier,
    /// The item is outside `trust.scope`.
    OutOfScope,
    /// The reviewer has no row for it, and `trust.missing_at_random` is set.
    MissingAtRandom,
    /// The label is open to tuning, and only those held out decide.
    NotHeldOut,
    /// The item was picked on purpose.
    Targeted,
    /// The label is for another rubric version, or is the reviewer's own.
    OtherVersion,
    /// The person gave no answer.
    NoAnswer,
}

impl Unused {
    /// The words that follow a count of labels.
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::NotRated => "without a review",
            Self::IdDiffers => "with an id that only nearly matches",
            Self::Errored => "with a review that errored or is empty",
            Self::OffScale => "with a review that is off the scale",
            Self::ContentChanged => "on content that has changed",
            Self::SetAside => "with a row that was set aside",
            Self::LeftTheLog => "whose review has left the log",
            Self::Outage => "from a day on which it was down",
            Self::Earlier => "from before it began or changed",
            Self::OutOfScope => "outside its scope",
            Self::MissingAtRandom => "left unrated at random",
            Self::NotHeldOut => "open to tuning",
            Self::Targeted => "picked on purpose",
            Self::OtherVersion => "for another version",
            Self::NoAnswer => "without an answer",
        }
    }
}

/// The labelled items that a cell's figures do not rest on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct UnusedLabels {
    /// How many there are, for each reason.
    pub counts: BTreeMap<Unused, u64>,
    /// The first 1,000 of those on which a reviewer in use owes a review.
    pub to_rate: Vec<String>,
}

impl UnusedLabels {
    pub(crate) const MOST_TO_RATE: usize = 1000;
}

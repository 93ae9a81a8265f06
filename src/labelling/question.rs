//! A question for a person, and what the gold rows of its answer have to name.

use serde::Serialize;

use super::choices::Choices;
use crate::{
    ingest::{DimensionId, ItemId, VersionId},
    ratings::CellId,
    render::content::Content,
    settings::{Asked, Sampling},
};

/// All that a labeller is shown. It has no field for what a reviewer said, so it can be sent as it is.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// Counts the questions of a session from 1. An answer quotes it, so that one sent twice is saved once.
    pub number: u64,
    /// The item's id.
    pub item: String,
    /// The dimension to rate.
    pub dimension: String,
    /// The rubric versions that the label will name. It names one only if that has criteria or a scale of its own, or
    /// if it is a further opinion on a label that names one.
    pub rubric_versions: Vec<String>,
    /// The round that the content is from.
    pub round: Option<i32>,
    /// The rubric's wording.
    pub criteria: Option<String>,
    /// What to look at.
    pub content: Option<String>,
    /// The content is a pair of candidates, with candidate `b` first.
    pub swapped: bool,
    /// The item was not drawn at random, so its label will stay out of the gate.
    pub targeted: bool,
    /// The answers that it allows.
    pub choices: Choices,
    /// The item's place in the weighted draw that serves it, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<Ticket>,
}

/// An item's place in a weighted draw. It leaves out the item's odds, which would give away its rating.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ticket {
    /// The draw's id.
    pub draw: String,
    /// The place, from 1.
    pub number: u64,
}

impl Question {
    /// The content as a terminal or a worksheet shows it, with each field or message under its name.
    pub(crate) fn content_as_text(&self) -> Option<String> {
        self.content.as_deref().map(|content| Content::parse(content).to_text())
    }
}

/// A question, with what is needed to file its answer.
#[derive(Clone)]
pub struct Task {
    pub question: Question,
    pub item: ItemId,
    pub dimension: DimensionId,
    /// A cell on whose scale the answer is read.
    pub cell: CellId,
    /// One for each gold row. There are several only for a further opinion on labels that are bound to several versions.
    pub scopes: Vec<LabelScope>,
}

/// What one gold row applies to, beside its item and dimension.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelScope {
    pub version: Option<VersionId>,
    pub round: Option<i32>,
    pub content_hash: Option<String>,
    /// How the item was picked. It is `None` for a second opinion on a label that does not say.
    pub sampling: Option<Sampling>,
    pub asked: Asked,
}

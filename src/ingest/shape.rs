//! What many rows have in common, stored once.

use foldhash::HashMap;

use super::{
    names::{DimensionId, Id, LabelId, ModelId, Names, ReviewerId, ShapeId, SourceId, VersionId},
    provenance::Maker,
};
use crate::report::Role;

/// All of a row but its item, score, time and details. Rules are applied to a shape, not to each row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub role: Role,
    pub maker: Maker,
    pub source: Option<SourceId>,
    pub reviewer: Option<ReviewerId>,
    pub dimension: Option<DimensionId>,
    pub version: Option<VersionId>,
    pub model: Option<ModelId>,
    /// The label, unless it is a number.
    pub word: Option<LabelId>,
    pub order: Option<Order>,
    pub errored: bool,
    /// The status is `running` or `pending`.
    pub unfinished: bool,
    pub retracted: bool,
    pub targeted: bool,
    pub self_review: bool,
    pub has_score: bool,
    pub has_content: bool,
    pub has_evidence: bool,
}

/// The order in which two candidates were shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Order {
    Ab,
    Ba,
}

impl Shape {
    /// An eval row that is not a person's.
    pub fn is_review(&self) -> bool {
        self.role == Role::Evals && self.maker != Maker::Human
    }

    /// The one test of what may serve as gold.
    pub fn is_human_gold(&self) -> bool {
        self.role == Role::Gold && self.maker == Maker::Human
    }

    /// The row has content that may be shown to a labeller.
    pub fn shows_content(&self) -> bool {
        self.has_content && self.role != Role::Gold
    }

    /// The row ran and carries a value, though perhaps not a usable one.
    pub fn has_value(&self) -> bool {
        !self.errored && !self.retracted && (self.has_score || self.word.is_some())
    }
}

/// Every name and shape that the rows use.
#[derive(Debug, Clone)]
pub struct Vocabulary {
    pub reviewers: Names<ReviewerId>,
    pub dimensions: Names<DimensionId>,
    pub versions: Names<VersionId>,
    pub labels: Names<LabelId>,
    pub sources: Names<SourceId>,
    pub models: Names<ModelId>,
    shapes: Vec<Shape>,
    shape_ids: HashMap<Shape, ShapeId>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            reviewers: Names::default(),
            dimensions: Names::default(),
            versions: Names::default(),
            labels: Names::of_labels(),
            sources: Names::default(),
            models: Names::default(),
            shapes: Vec::new(),
            shape_ids: HashMap::default(),
        }
    }
}

impl Vocabulary {
    pub fn intern(&mut self, shape: Shape) -> ShapeId {
        *self.shape_ids.entry(shape).or_insert_with(|| {
            self.shapes.push(shape);
            ShapeId::at(self.shapes.len() - 1)
        })
    }

    /// Indexed by [`ShapeId`].
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Interns all of `other`, and returns where each of its shapes now stands.
    pub fn adopt(&mut self, other: &Self) -> Vec<ShapeId> {
        fn moved<I: Id>(id: Option<I>, places: &[I]) -> Option<I> {
            id.map(|id| places[id.index()])
        }
        let reviewers = self.reviewers.adopt(&other.reviewers);
        let dimensions = self.dimensions.adopt(&other.dimensions);
        let versions = self.versions.adopt(&other.versions);
        let labels = self.labels.adopt(&other.labels);
        let sources = self.sources.adopt(&other.sources);
        let models = self.models.adopt(&other.models);
        let translate = |shape: &Shape| Shape {
            reviewer: moved(shape.reviewer, &reviewers),
            dimension: moved(shape.dimension, &dimensions),
            version: moved(shape.version, &versions),
            word: moved(shape.word, &labels),
            source: moved(shape.source, &sources),
            model: moved(shape.model, &models),
            ..*shape
        };
        other.shapes.iter().map(|shape| self.intern(translate(shape))).collect()
    }
}

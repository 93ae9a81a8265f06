//! What many rows have in common, stored once.

use foldhash::HashMap;

use super::{
    names::{DimensionId, Id, LabelId, ModelId, Names, ReviewerId, RowKindId, SamplingId, SourceId, VersionId},
    provenance::MadeBy,
};
use crate::{
    report::Role,
    settings::{Asked, Sampling},
};

/// The source of a label that is implied by a person's `agree` or `disagree`.
pub const SOURCE_OF_MARKS: &str = "human, not blind";

/// All of a row but its item, score, round, time and optional fields. A log has few kinds of row, so a rule is
/// applied once to each kind and not to each row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RowKind {
    pub role: Role,
    pub made_by: MadeBy,
    pub source: Option<SourceId>,
    pub reviewer: Option<ReviewerId>,
    pub dimension: Option<DimensionId>,
    /// The hash of the alias that the row called its dimension by.
    pub alias: Option<u64>,
    pub version: Option<VersionId>,
    pub model: Option<ModelId>,
    /// The label, unless it is a number.
    pub word: Option<LabelId>,
    pub order: Option<Order>,
    /// The number that the score was written as a part of: 5 in `4/5`, and 100 in `70%`.
    pub out_of: Option<u16>,
    pub errored: bool,
    /// The row counts as errored only because its `error` field holds text, which may be a note on the work.
    pub error_text_only: bool,
    /// The status is `running` or `pending`.
    pub unfinished: bool,
    pub retracted: bool,
    /// How a gold row says that its item was picked. A way that quis does not know is read as `targeted`.
    pub sampling: Option<SamplingId>,
    /// What was declared when the person was asked, for a gold row that came from quis.
    pub asked: Option<Asked>,
    /// The label comes from a person who marked whether they agreed with a reviewer's rating.
    pub saw_review: bool,
    pub self_review: bool,
    /// The review has left the log, and comes from the state.
    pub remembered: bool,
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

impl RowKind {
    /// An eval row that is not a person's.
    pub fn is_review(&self) -> bool {
        self.role == Role::Evals && self.made_by != MadeBy::Human
    }

    /// Whether the row may serve as gold. Nothing else decides that.
    pub fn is_human_gold(&self) -> bool {
        self.role == Role::Gold && self.made_by == MadeBy::Human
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

/// Every name and row kind that the rows use.
#[derive(Debug, Clone)]
pub struct Vocabulary {
    pub reviewers: Names<ReviewerId>,
    pub dimensions: Names<DimensionId>,
    pub versions: Names<VersionId>,
    pub labels: Names<LabelId>,
    pub sources: Names<SourceId>,
    pub models: Names<ModelId>,
    samplings: Vec<Sampling>,
    sampling_ids: HashMap<Sampling, SamplingId>,
    row_kinds: Vec<RowKind>,
    row_kind_ids: HashMap<RowKind, RowKindId>,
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
            samplings: Vec::new(),
            sampling_ids: HashMap::default(),
            row_kinds: Vec::new(),
            row_kind_ids: HashMap::default(),
        }
    }
}

impl Vocabulary {
    pub fn intern(&mut self, row_kind: RowKind) -> RowKindId {
        *self.row_kind_ids.entry(row_kind).or_insert_with(|| {
            self.row_kinds.push(row_kind);
            RowKindId::at(self.row_kinds.len() - 1)
        })
    }

    pub fn intern_sampling(&mut self, sampling: Sampling) -> SamplingId {
        *self.sampling_ids.entry(sampling).or_insert_with_key(|sampling| {
            self.samplings.push(sampling.clone());
            SamplingId::at(self.samplings.len() - 1)
        })
    }

    /// Every way of picking that a gold row names, indexed by [`SamplingId`].
    pub fn samplings(&self) -> &[Sampling] {
        &self.samplings
    }

    /// How rows of this kind say that their items were picked.
    #[inline]
    pub fn sampling(&self, row_kind: &RowKind) -> Option<&Sampling> {
        row_kind.sampling.map(|id| &self.samplings[id.index()])
    }

    /// Whether labels of this kind stand for no other items.
    #[inline]
    pub fn is_targeted(&self, row_kind: &RowKind) -> bool {
        self.sampling(row_kind).is_some_and(Sampling::is_targeted)
    }

    /// Indexed by [`RowKindId`].
    pub fn row_kinds(&self) -> &[RowKind] {
        &self.row_kinds
    }

    /// Interns all of `other`, and returns the id that each of its row kinds has here.
    pub fn adopt(&mut self, other: &Self) -> Vec<RowKindId> {
        fn moved<I: Id>(id: Option<I>, places: &[I]) -> Option<I> {
            id.map(|id| places[id.index()])
        }
        let reviewers = self.reviewers.adopt(&other.reviewers);
        let dimensions = self.dimensions.adopt(&other.dimensions);
        let versions = self.versions.adopt(&other.versions);
        let labels = self.labels.adopt(&other.labels);
        let sources = self.sources.adopt(&other.sources);
        let models = self.models.adopt(&other.models);
        let samplings: Vec<_> = other.samplings.iter().map(|own| self.intern_sampling(own.clone())).collect();
        let translate = |row_kind: &RowKind| RowKind {
            reviewer: moved(row_kind.reviewer, &reviewers),
            dimension: moved(row_kind.dimension, &dimensions),
            version: moved(row_kind.version, &versions),
            word: moved(row_kind.word, &labels),
            source: moved(row_kind.source, &sources),
            model: moved(row_kind.model, &models),
            sampling: moved(row_kind.sampling, &samplings),
            ..*row_kind
        };
        other.row_kinds.iter().map(|row_kind| self.intern(translate(row_kind))).collect()
    }
}

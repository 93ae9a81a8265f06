//! What each version of a dimension asks of a person, and what the person behind a gold row was asked.

use foldhash::HashMap;

use super::row_counts::RowCounts;
use crate::{
    ingest::{DimensionId, RowKind, Rows, VersionId},
    settings::{Asked, Settings},
};

/// The declared question of each dimension, in general and under each version that a row names.
pub struct Questions(HashMap<(DimensionId, VersionId), Asked>);

impl Questions {
    pub fn new(rows: &Rows, row_counts: &RowCounts, settings: &Settings) -> Self {
        let (names, mut questions) = (&rows.vocabulary, HashMap::default());
        for (_, row_kind, _) in row_counts.row_kinds() {
            let dimension = row_counts.dimension(row_kind);
            for version in [row_counts.version(row_kind), rows.unnamed.version] {
                questions.entry((dimension, version)).or_insert_with(|| {
                    Asked::of(&settings.dimension(&names.dimensions[dimension], Some(&names.versions[version])))
                });
            }
        }
        Self(questions)
    }

    pub fn declared(&self, dimension: DimensionId, version: VersionId) -> Asked {
        self.0.get(&(dimension, version)).copied().unwrap_or_default()
    }

    /// What the person was asked. It is known only of the rows that quis wrote.
    pub fn behind(&self, row_kind: &RowKind, row_counts: &RowCounts) -> Option<Asked> {
        Some(row_kind.asked?.or(self.declared(row_counts.dimension(row_kind), row_counts.version(row_kind))))
    }
}

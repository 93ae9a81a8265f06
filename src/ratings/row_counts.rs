//! Counts the rows of each kind, and gives a default to a reviewer, dimension or version that a row does not name.

use std::{collections::BTreeSet, sync::Arc};

use crate::ingest::{DimensionId, Id, ReviewerId, RowKind, RowKindId, Rows, VersionId};

/// How many rows there are of one kind.
#[derive(Debug, Clone, Copy, Default)]
pub struct RowCount {
    pub rows: u64,
    /// The oldest and the newest timestamp.
    pub oldest: Option<i64>,
    pub newest: Option<i64>,
}

impl RowCount {
    #[inline]
    pub fn add(&mut self, other: Self) {
        self.rows += other.rows;
        self.oldest = self.oldest.min(other.oldest).or(self.oldest).or(other.oldest);
        self.newest = self.newest.max(other.newest);
    }
}

pub struct RowCounts {
    rows: Arc<Rows>,
    by_row_kind: Vec<RowCount>,
    /// The dimension of rows that name none.
    pub unnamed_dimension: DimensionId,
}

impl RowCounts {
    pub fn new(rows: &Arc<Rows>) -> Self {
        let add = |count: &mut RowCount, _, row| {
            let time = rows.columns.time(row);
            count.add(RowCount { rows: 1, oldest: time, newest: time });
        };
        let by_row_kind = rows.fold_by_kind(add, RowCount::add);
        let mut row_counts = Self { rows: rows.clone(), by_row_kind, unnamed_dimension: rows.unnamed.dimension };
        row_counts.unnamed_dimension = row_counts.sole_named_dimension().unwrap_or(rows.unnamed.dimension);
        row_counts
    }

    /// The dimension that one side names, if it names only one and the other side names none.
    fn sole_named_dimension(&self) -> Option<DimensionId> {
        let sole = |on_side: fn(&RowKind) -> bool| {
            let rated = self.row_kinds().filter(|(_, row_kind, _)| on_side(row_kind) && row_kind.has_value());
            let dimensions: BTreeSet<_> = rated.map(|(_, row_kind, _)| self.dimension(row_kind)).collect();
            dimensions.first().copied().filter(|_| dimensions.len() == 1)
        };
        let (evals, gold) = (sole(RowKind::is_review)?, sole(RowKind::is_human_gold)?);
        [(evals, gold), (gold, evals)]
            .into_iter()
            .find(|(one, _)| *one == self.rows.unnamed.dimension)
            .map(|(_, other)| other)
    }

    /// Each kind of row that occurs, with its count.
    pub fn row_kinds(&self) -> impl Iterator<Item = (RowKindId, &RowKind, RowCount)> + Clone {
        let counted = self.rows.vocabulary.row_kinds().iter().zip(&self.by_row_kind).enumerate();
        counted
            .filter(|(_, (_, count))| count.rows > 0)
            .map(|(index, (row_kind, count))| (RowKindId::at(index), row_kind, *count))
    }

    pub fn of(&self, row_kind: RowKindId) -> RowCount {
        self.by_row_kind[row_kind.index()]
    }

    /// How many rows are of a kind that passes `test`.
    pub fn count(&self, test: impl Fn(&RowKind) -> bool) -> u64 {
        self.row_kinds().filter(|(_, row_kind, _)| test(row_kind)).map(|(.., count)| count.rows).sum()
    }

    pub fn reviewer(&self, row_kind: &RowKind) -> ReviewerId {
        row_kind.reviewer.unwrap_or(self.rows.unnamed.reviewer)
    }

    pub fn dimension(&self, row_kind: &RowKind) -> DimensionId {
        row_kind.dimension.filter(|&named| named != self.rows.unnamed.dimension).unwrap_or(self.unnamed_dimension)
    }

    pub fn version(&self, row_kind: &RowKind) -> VersionId {
        row_kind.version.unwrap_or(self.rows.unnamed.version)
    }

    /// The version that the row names. Gold that names none applies to every version.
    pub fn named_version(&self, row_kind: &RowKind) -> Option<VersionId> {
        row_kind.version.filter(|&named| named != self.rows.unnamed.version)
    }
}

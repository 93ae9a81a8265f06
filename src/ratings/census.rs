//! How many rows have each shape, and the names that a shape stands under.

use std::collections::BTreeSet;

use crate::ingest::{DimensionId, Id, ReviewerId, RowId, Rows, Shape, ShapeId, VersionId};

/// The rows of one shape.
#[derive(Debug, Clone, Copy, Default)]
pub struct Headcount {
    pub rows: u64,
    /// The newest timestamp.
    pub newest: Option<i64>,
}

pub struct Census<'a> {
    rows: &'a Rows,
    headcounts: Vec<Headcount>,
    /// The dimension of rows that name none.
    pub unnamed_dimension: DimensionId,
}

impl<'a> Census<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        let mut headcounts = vec![Headcount::default(); rows.vocabulary.shapes().len()];
        for row in (0..rows.columns.len()).map(RowId::at) {
            let headcount = &mut headcounts[rows.columns.shape_id(row).index()];
            headcount.rows += 1;
            headcount.newest = headcount.newest.max(rows.columns.moment(row).time());
        }
        let mut census = Self { rows, headcounts, unnamed_dimension: rows.unnamed.dimension };
        census.unnamed_dimension = census.sole_named_dimension().unwrap_or(rows.unnamed.dimension);
        census
    }

    /// When one side never names a dimension and the other has just one, they are the same.
    fn sole_named_dimension(&self) -> Option<DimensionId> {
        let sole = |on_side: fn(&Shape) -> bool| {
            let rated = self.shapes().filter(|(_, shape, _)| on_side(shape) && shape.has_value());
            let dimensions: BTreeSet<_> = rated.map(|(_, shape, _)| self.dimension(shape)).collect();
            dimensions.first().copied().filter(|_| dimensions.len() == 1)
        };
        let (evals, gold) = (sole(Shape::is_review)?, sole(Shape::is_human_gold)?);
        [(evals, gold), (gold, evals)]
            .into_iter()
            .find(|(one, _)| *one == self.rows.unnamed.dimension)
            .map(|(_, other)| other)
    }

    /// The shapes that have rows.
    pub fn shapes(&self) -> impl Iterator<Item = (ShapeId, &'a Shape, Headcount)> + Clone {
        let counted = self.rows.vocabulary.shapes().iter().zip(&self.headcounts).enumerate();
        counted
            .filter(|(_, (_, count))| count.rows > 0)
            .map(|(index, (shape, count))| (ShapeId::at(index), shape, *count))
    }

    /// How many rows have a shape that passes `test`.
    pub fn count(&self, test: impl Fn(&Shape) -> bool) -> u64 {
        self.shapes().filter(|(_, shape, _)| test(shape)).map(|(.., count)| count.rows).sum()
    }

    pub fn reviewer(&self, shape: &Shape) -> ReviewerId {
        shape.reviewer.unwrap_or(self.rows.unnamed.reviewer)
    }

    pub fn dimension(&self, shape: &Shape) -> DimensionId {
        shape.dimension.filter(|&named| named != self.rows.unnamed.dimension).unwrap_or(self.unnamed_dimension)
    }

    pub fn version(&self, shape: &Shape) -> VersionId {
        shape.version.unwrap_or(self.rows.unnamed.version)
    }

    /// `None` for gold that serves every version.
    pub fn named_version(&self, shape: &Shape) -> Option<VersionId> {
        shape.version.filter(|&named| named != self.rows.unnamed.version)
    }
}

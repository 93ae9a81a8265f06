//! The unit that gets a verdict.

use super::scales::ScaleId;
use crate::ingest::{DimensionId, ReviewerId, RowKindId, VersionId, ids};

ids!(CellId);

/// A reviewer, a dimension and a rubric version.
#[derive(Debug, Clone)]
pub struct Cell {
    pub id: CellId,
    pub reviewer: ReviewerId,
    pub dimension: DimensionId,
    pub version: VersionId,
    pub scale: ScaleId,
    /// The position of its panel.
    pub panel: usize,
    /// The same reviewer and dimension under the version before.
    pub previous: Option<CellId>,
    pub current: bool,
    pub retired: bool,
    /// It enters the run's verdict.
    pub gated: bool,
    pub row_kinds: Vec<RowKindId>,
}

impl Cell {
    /// It is in use today, so a finding about it is worth someone's time.
    pub fn is_live(&self) -> bool {
        self.current && !self.retired
    }
}

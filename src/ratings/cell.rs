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
    /// The position in `Cells::panels` of the cells that share its dimension and version.
    pub panel: usize,
    /// The same reviewer and dimension under the version before.
    pub previous: Option<CellId>,
    /// No later version has taken over from this one.
    pub current: bool,
    /// The log has a row of it. A version that only the state remembers is never current.
    pub is_logged: bool,
    /// The reviewer is listed under `trust.retired`.
    pub retired: bool,
    /// The cell's verdict enters the run's verdict.
    pub gated: bool,
    /// The kinds of row that belong to the cell.
    pub row_kinds: Vec<RowKindId>,
}

impl Cell {
    /// Whether the cell is in use today, so that a finding about it is worth someone's time.
    pub fn is_live(&self) -> bool {
        self.current && !self.retired
    }
}

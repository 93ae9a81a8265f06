//! What a reviewer's ratings cost.

use crate::{
    evidence::Evidence,
    ingest::OptionalField,
    ratings::{Cell, by_item},
    stats::Moments,
};

/// The mean `cost` of the cell's rating of an item, both orders together.
pub fn mean_cost(evidence: &Evidence, cell: &Cell) -> Option<f64> {
    let columns = Some(&evidence.rows.columns).filter(|columns| columns.any(OptionalField::Cost))?;
    let cost_of_row = |row| columns.optional(row, OptionalField::Cost).map(OptionalField::number);
    let items = by_item(&evidence.current(cell).ratings);
    Moments::from_iter(items.filter_map(|item| item.iter().map(|it| cost_of_row(it.row)).sum::<Option<f64>>())).mean()
}

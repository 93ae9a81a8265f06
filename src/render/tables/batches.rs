//! The tables as Arrow batches, for the Parquet writer and for a caller that wants them in memory.

use std::sync::Arc;

use arrow::{
    array::{ArrayRef, BooleanArray, Float64Array, Int64Array, LargeStringArray, RecordBatch},
    compute::concat_batches,
};
use polars::prelude::{Column, DataFrame, DataType, PolarsResult};

use super::{
    columns::{Columns, Frames},
    lists,
};
use crate::{
    error::Result,
    render::{internal, words::code},
    report::{CellDisagreement, QueueItem, Report, RoutedItem, SliceDifference},
};

/// The names of the report's tables.
pub fn names() -> impl Iterator<Item = &'static str> {
    lists::ALL.iter().map(|(name, _)| *name)
}

/// The rows of `tables/NAME.parquet`, if there is such a table.
pub fn of_report(report: &Report, name: &str) -> Result<Option<RecordBatch>> {
    lists::ALL.iter().find(|(own, _)| *own == name).map(|(_, list)| batch(list(report))).transpose()
}

/// The rows that `quis route --csv` writes.
pub fn of_routed_items<'a>(items: impl Iterator<Item = RoutedItem<'a>>) -> Result<RecordBatch> {
    let columns = Columns::of(items).text("item", |it| it.item).text("dimension", |it| it.dimension);
    batch(columns.optional_text("rating", |it| it.rating).text("source", |_| RoutedItem::SOURCE).frames())
}

/// The rows of `quis disagreements`, with the columns of the report's table.
pub fn of_disagreements(all: &[CellDisagreement]) -> Result<RecordBatch> {
    batch(lists::of_disagreements(all.iter().map(|it| (&it.cell, &it.disagreement))))
}

/// The items to label, under the names that their labels have to carry.
pub fn of_queue_items(items: &[QueueItem]) -> Result<RecordBatch> {
    let columns = Columns::of(items)
        .text("item", |it| &it.item)
        .text("dimension", |it| &it.dimension)
        .optional_text("content", |it| it.content.as_ref())
        .integer("round", |it| it.round.map(i64::from))
        .optional_text("sampling", |it| it.sampling.as_ref())
        .optional_text("draw", |it| it.draw.as_ref())
        .count("ticket", |it| it.ticket)
        .optional_text("quis_asked", |it| it.quis_asked.as_ref());
    batch(columns.frames())
}

/// The differences between two slices, which `estimate` gives with `versus`.
pub fn of_differences(differences: &[SliceDifference]) -> Result<RecordBatch> {
    let columns = Columns::of(differences)
        .cell(|it| &it.cell)
        .text("field", |it| &it.field)
        .text("a", |it| &it.a)
        .text("b", |it| &it.b)
        .estimate("difference", |it| &it.difference)
        .text("outcome", |it| code(it.outcome))
        .text("verdict", |it| code(it.verdict));
    batch(columns.frames())
}

fn batch(frames: Frames) -> Result<RecordBatch> {
    let batches = frames.map(|frame| of_frame(&frame.map_err(internal)?)).collect::<Result<Vec<_>>>()?;
    concat_batches(&batches[0].schema(), &batches).map_err(internal)
}

pub(super) fn of_frame(frame: &DataFrame) -> Result<RecordBatch> {
    let named = frame.columns().iter().map(|column| Ok((column.name().as_str(), array(column)?, true)));
    RecordBatch::try_from_iter_with_nullable(named.collect::<PolarsResult<Vec<_>>>().map_err(internal)?)
        .map_err(internal)
}

/// [`Columns`] makes only these four types.
fn array(column: &Column) -> PolarsResult<ArrayRef> {
    Ok(match column.dtype() {
        DataType::Boolean => Arc::new(BooleanArray::from_iter(column.bool()?.iter())),
        DataType::Int64 => Arc::new(Int64Array::from_iter(column.i64()?.iter())),
        DataType::Float64 => Arc::new(Float64Array::from_iter(column.f64()?.iter())),
        _ => Arc::new(LargeStringArray::from_iter(column.str()?.iter())),
    })
}

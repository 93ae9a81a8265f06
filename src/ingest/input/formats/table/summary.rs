//! The rows that people add to a table to sum it up.

use crate::{ingest::input::column_names, settings::Settings};

/// What such rows are called in the report.
pub const KIND: &str = "rows of totals or averages";

const CAPTIONS: [&str; 11] =
    ["total", "totals", "subtotal", "grand total", "sum", "average", "avg", "mean", "median", "summe", "gesamt"];

/// The position of the column of ids, if the table has one.
pub fn item_column(names: &[String], settings: &Settings) -> Option<usize> {
    names.iter().position(|name| column_names::is_item(name, settings))
}

/// Whether the row has a caption such as `Total` in place of its id, and otherwise only numbers.
#[inline(always)]
pub fn is_summary<T: AsRef<str>>(cells: &[T], item_column: Option<usize>) -> bool {
    let mut filled = cells.iter().map(|cell| cell.as_ref()).filter(|cell| !cell.is_empty());
    let id = item_column.and_then(|column| cells.get(column)).map(|id| id.as_ref()).filter(|id| !id.is_empty());
    id.or_else(|| filled.clone().next()).is_some_and(is_caption)
        && filled.all(|cell| is_caption(cell) || is_figure(cell))
}

#[inline(always)]
fn is_caption(cell: &str) -> bool {
    let cell = cell.as_bytes().trim_ascii();
    let cell = cell.strip_suffix(b":").unwrap_or(cell);
    cell.last().is_some_and(u8::is_ascii_alphabetic)
        && CAPTIONS.iter().any(|caption| cell.eq_ignore_ascii_case(caption.as_bytes()))
}

/// A number, a percentage, or the error that a spreadsheet gives for the mean of words.
fn is_figure(cell: &str) -> bool {
    cell.starts_with('#') || !cell.contains(char::is_alphabetic)
}

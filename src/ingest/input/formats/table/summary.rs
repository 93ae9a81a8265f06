//! The rows that people add to a table to sum it up.

use crate::{ingest::input::column_names, settings::Settings};

/// What such rows are called in the report.
pub const KIND: &str = "rows of totals or averages";

const CAPTIONS: [&str; 11] =
    ["total", "totals", "subtotal", "grand total", "sum", "average", "avg", "mean", "median", "summe", "gesamt"];

/// Where a table's caption may stand.
pub struct CaptionColumns {
    item: Option<usize>,
    /// A word in any other column that is read is that column's value, as the label `average` is.
    is_unused: Vec<bool>,
}

impl CaptionColumns {
    pub fn new(names: &[String], settings: &Settings) -> Self {
        Self {
            item: names.iter().position(|name| column_names::is_item(name, settings)),
            is_unused: names.iter().map(|name| !column_names::is_used(name, settings)).collect(),
        }
    }

    /// Whether the row has a caption such as `Total` in place of its id, and otherwise only numbers.
    #[inline(always)]
    pub fn is_summary(&self, cells: &[&str]) -> bool {
        let is_filled = |&column: &usize| cells.get(column).is_some_and(|cell| !cell.is_empty());
        let first_if_unused = || (0..cells.len()).find(is_filled).filter(|&at| self.is_unused.get(at) == Some(&true));
        let Some(caption) = self.item.filter(is_filled).or_else(first_if_unused) else { return false };
        is_caption(cells[caption]) && cells.iter().enumerate().all(|(at, cell)| at == caption || is_figure(cell))
    }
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

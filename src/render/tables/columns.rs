//! A data frame from a list, one column at a time.

use polars::prelude::*;

use crate::{report::CellName, stats::Estimate};

pub type TableFrame = PolarsResult<DataFrame>;

pub struct Columns<R> {
    rows: Vec<R>,
    columns: Vec<Column>,
}

/// A row is a reference, or a few of them.
impl<'a, R: Copy> Columns<R> {
    pub fn of(rows: impl IntoIterator<Item = R>) -> Self {
        Self { rows: rows.into_iter().collect(), columns: Vec::new() }
    }

    fn with<T: PolarsDataType, V>(mut self, name: &str, value: impl Fn(R) -> Option<V>) -> Self
    where
        ChunkedArray<T>: NewChunkedArray<T, V> + IntoSeries,
    {
        let values = self.rows.iter().map(|&row| value(row));
        self.columns.push(ChunkedArray::<T>::from_iter_options(name.into(), values).into_series().into());
        self
    }

    pub fn text<S: AsRef<str>>(self, name: &str, value: impl Fn(R) -> S) -> Self {
        self.optional_text(name, |row| Some(value(row)))
    }

    pub fn optional_text<S: AsRef<str>>(self, name: &str, value: impl Fn(R) -> Option<S>) -> Self {
        self.with::<StringType, S>(name, value)
    }

    pub fn number<V: Into<Option<f64>>>(self, name: &str, value: impl Fn(R) -> V) -> Self {
        self.with::<Float64Type, f64>(name, |row| value(row).into().filter(|value| value.is_finite()))
    }

    pub fn integer<V: Into<Option<i64>>>(self, name: &str, value: impl Fn(R) -> V) -> Self {
        self.with::<Int64Type, i64>(name, |row| value(row).into())
    }

    /// Signed, so that a difference of two counts does not wrap in a data frame.
    pub fn count<V: Into<Option<u64>>>(self, name: &str, value: impl Fn(R) -> V) -> Self {
        self.integer(name, |row| value(row).into().and_then(|count| i64::try_from(count).ok()))
    }

    pub fn flag(self, name: &str, value: impl Fn(R) -> bool) -> Self {
        self.with::<BooleanType, bool>(name, |row| Some(value(row)))
    }

    /// Three columns: the figure, `_low` and `_high`.
    pub fn estimate<V: Into<Option<&'a Estimate>>>(self, name: &str, value: impl Fn(R) -> V) -> Self {
        let interval = |row| value(row).into().and_then(Estimate::interval);
        self.number(name, |row| interval(row).map(|it| it.value))
            .number(&format!("{name}_low"), |row| interval(row).map(|it| it.low))
            .number(&format!("{name}_high"), |row| interval(row).map(|it| it.high))
    }

    /// The three columns that name a cell.
    pub fn cell(self, cell: impl Fn(R) -> &'a CellName) -> Self {
        self.text("reviewer", |row| &cell(row).reviewer)
            .text("dimension", |row| &cell(row).dimension)
            .text("rubric_version", |row| &cell(row).rubric_version)
    }

    pub fn frame(self) -> TableFrame {
        DataFrame::new(self.rows.len(), self.columns)
    }
}

//! A table from a list, one column at a time.

use polars::prelude::*;

use crate::{report::CellName, stats::Estimate};

/// The rows of one data frame. A long table is made a frame at a time, so that its text is never all copied at once.
const ROWS_IN_A_FRAME: usize = 1024;

/// A table, as the data frames that follow one another in it. There is always one, which gives the columns.
pub type Frames<'a> = Box<dyn Iterator<Item = PolarsResult<DataFrame>> + Send + 'a>;

type MakeColumn<'a, R> = Box<dyn Fn(&[R]) -> Column + Send + 'a>;

/// What a column reads from a row.
pub trait Getter<'a, R, V>: Fn(R) -> V + Copy + Send + 'a {}

impl<'a, R, V, F: Fn(R) -> V + Copy + Send + 'a> Getter<'a, R, V> for F {}

pub struct Columns<'a, R> {
    rows: Vec<R>,
    columns: Vec<MakeColumn<'a, R>>,
}

/// A row is a reference, or a few of them.
impl<'a, R: Copy + Send + 'a> Columns<'a, R> {
    pub fn of(rows: impl IntoIterator<Item = R>) -> Self {
        Self { rows: rows.into_iter().collect(), columns: Vec::new() }
    }

    fn with<T: PolarsDataType, V>(mut self, name: &str, value: impl Getter<'a, R, Option<V>>) -> Self
    where
        ChunkedArray<T>: NewChunkedArray<T, V> + IntoSeries,
    {
        let name = PlSmallStr::from(name);
        self.columns.push(Box::new(move |rows| {
            ChunkedArray::<T>::from_iter_options(name.clone(), rows.iter().map(|&row| value(row))).into_series().into()
        }));
        self
    }

    pub fn text<S: AsRef<str>>(self, name: &str, value: impl Getter<'a, R, S>) -> Self {
        self.optional_text(name, move |row| Some(value(row)))
    }

    pub fn optional_text<S: AsRef<str>>(self, name: &str, value: impl Getter<'a, R, Option<S>>) -> Self {
        self.with::<StringType, S>(name, value)
    }

    pub fn number<V: Into<Option<f64>>>(self, name: &str, value: impl Getter<'a, R, V>) -> Self {
        self.with::<Float64Type, f64>(name, move |row| value(row).into().filter(|value| value.is_finite()))
    }

    pub fn integer<V: Into<Option<i64>>>(self, name: &str, value: impl Getter<'a, R, V>) -> Self {
        self.with::<Int64Type, i64>(name, move |row| value(row).into())
    }

    /// Signed, so that a difference of two counts does not wrap in a data frame.
    pub fn count<V: Into<Option<u64>>>(self, name: &str, value: impl Getter<'a, R, V>) -> Self {
        self.integer(name, move |row| value(row).into().and_then(|count| i64::try_from(count).ok()))
    }

    pub fn flag(self, name: &str, value: impl Getter<'a, R, bool>) -> Self {
        self.with::<BooleanType, bool>(name, move |row| Some(value(row)))
    }

    /// Three columns: the figure, `_low` and `_high`.
    pub fn estimate<V: Into<Option<&'a Estimate>>>(self, name: &str, value: impl Getter<'a, R, V>) -> Self {
        let interval = move |row| value(row).into().and_then(Estimate::interval);
        self.number(name, move |row| interval(row).map(|it| it.value))
            .number(&format!("{name}_low"), move |row| interval(row).map(|it| it.low))
            .number(&format!("{name}_high"), move |row| interval(row).map(|it| it.high))
    }

    /// The three columns that name a cell.
    pub fn cell(self, cell: impl Getter<'a, R, &'a CellName>) -> Self {
        self.text("reviewer", move |row| &cell(row).reviewer)
            .text("dimension", move |row| &cell(row).dimension)
            .text("rubric_version", move |row| &cell(row).rubric_version)
    }

    pub fn frames(self) -> Frames<'a> {
        Box::new((0..self.rows.len().max(1)).step_by(ROWS_IN_A_FRAME).map(move |start| {
            let rows = &self.rows[start..self.rows.len().min(start + ROWS_IN_A_FRAME)];
            DataFrame::new(rows.len(), self.columns.iter().map(|column| column(rows)).collect())
        }))
    }
}

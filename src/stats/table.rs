//! The confusion table of two raters.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::{Estimate, wilson};

/// A row, a column, and a number of items in that square of a [`Table`].
pub(crate) type Square = (usize, usize, f64);

/// Items counted by the level that each of two raters gave them.
///
/// It has every level of the scale, used or not, since distances depend on that. Counts may be fractions.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    counts: Array2<f64>,
}

impl Table {
    /// An empty table for a scale of `levels` levels.
    pub fn new(levels: usize) -> Self {
        Self { counts: Array2::zeros((levels, levels)) }
    }

    /// Adds `items` that the first rater put at level `row` and the second at level `column`.
    ///
    /// # Panics
    ///
    /// If a level is not on the scale.
    #[inline]
    pub fn add(&mut self, row: usize, column: usize, items: f64) {
        self.counts[[row, column]] += items;
    }

    /// The number of levels.
    pub fn levels(&self) -> usize {
        self.counts.nrows()
    }

    /// The number of items.
    pub fn total(&self) -> f64 {
        self.counts.sum()
    }

    /// The share of items on which the two agree exactly, with Wilson's interval.
    pub fn accuracy(&self) -> Estimate {
        wilson(self.counts.diag().sum(), self.total())
    }

    /// Gwet's AC1: agreement beyond a chance level that, unlike kappa's, falls when one class dominates.
    pub fn ac1(&self) -> Option<f64> {
        let total = Some(self.total()).filter(|&total| total > 0.0 && self.levels() > 1)?;
        let shares = (self.row_totals() + self.column_totals()) / (2.0 * total);
        let chance = shares.dot(&(1.0 - &shares)) / (self.levels() - 1) as f64;
        Some((self.counts.diag().sum() / total - chance) / (1.0 - chance))
    }

    pub(crate) fn of_squares(levels: usize, squares: impl Iterator<Item = Square>) -> Self {
        let mut table = Self::new(levels);
        squares.for_each(|(row, column, items)| table.add(row, column, items));
        table
    }

    /// The squares that hold something. A table with many levels has few.
    pub(crate) fn squares(&self) -> Vec<Square> {
        let filled = self.counts.iter().enumerate().filter(|(_, items)| **items != 0.0);
        filled.map(|(at, &items)| (at / self.levels(), at % self.levels(), items)).collect()
    }

    pub(crate) fn counts(&self) -> ArrayView2<'_, f64> {
        self.counts.view()
    }

    pub(crate) fn row_totals(&self) -> Array1<f64> {
        self.counts.sum_axis(Axis(1))
    }

    pub(crate) fn column_totals(&self) -> Array1<f64> {
        self.counts.sum_axis(Axis(0))
    }

    pub(crate) fn from_counts(counts: Array2<f64>) -> Self {
        Self { counts }
    }

    /// The same proportions, on `factor` times the items.
    #[doc(hidden)]
    pub fn scaled(&self, factor: f64) -> Self {
        Self { counts: &self.counts * factor }
    }

    /// The items of both.
    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self { counts: &self.counts + &other.counts }
    }

    /// The levels that either rater used.
    pub(crate) fn used_levels(&self) -> Vec<usize> {
        let totals = self.row_totals() + self.column_totals();
        (0..self.levels()).filter(|&level| totals[level] > 0.0).collect()
    }

    /// The table without the levels that neither rater used.
    pub(crate) fn without_unused_levels(&self) -> Self {
        let used = self.used_levels();
        Self { counts: self.counts.select(Axis(0), &used).select(Axis(1), &used) }
    }

    #[cfg(test)]
    pub(crate) fn of<const K: usize>(rows: [[u32; K]; K]) -> Self {
        Self { counts: Array2::from_shape_fn((K, K), |(row, column)| rows[row][column].into()) }
    }
}

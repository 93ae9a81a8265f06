//! Weighs a table whose items were picked within strata, so that it stands for the log that they were picked from.
//!
//! This is calibration with an instrument (Deville, 2000). The weights are equal within each stratum, and are chosen so
//! that the weighted ratings have the shares of the log. With strata of ratings that is post-stratification (Begg and
//! Greenes, 1983). With strata of people's labels it is the correction of Rogan and Gladen (1978).

use ndarray::{Array1, Array2, Axis, Zip};

use super::{Estimate, Share, Table, Weights, distribution::beta_shapes, kappa::beta_bounds};

/// By chance the log can leave a stratum of people's labels a share under zero. It is given this share instead.
const LEAST_SHARE: f64 = 0.002;

/// Added to the diagonal, so that a reviewer whose ratings ignore the label still gives a system with a solution.
const RIDGE: f64 = 1e-7;

/// The side of a table within whose levels the items were picked. People are in rows, and the reviewer in columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Label,
    Rating,
}

/// How the items of a table were picked, and from what.
#[derive(Debug, Clone)]
pub struct Strata {
    side: Side,
    /// The stratum of each of the table's levels, unless no item was picked from it.
    of_level: Vec<Option<usize>>,
    /// The log's ratings in each stratum.
    log: Array1<f64>,
}

/// A figure of a table, and its influence function on the table's squares.
type Linearised = Option<(f64, Array2<f64>)>;

impl Strata {
    /// `bins` puts each of the table's levels in a bin, and `log` counts the log's ratings in each bin. A bin is a
    /// stratum if `side` has an item in it. `None` with fewer than two, since there is then nothing to weigh.
    pub fn new(table: &Table, side: Side, bins: &[usize], log: &[f64]) -> Option<Self> {
        let totals = if side == Side::Label { table.row_totals() } else { table.column_totals() };
        let is_picked = |bin: &usize| bins.iter().zip(&totals).any(|(own, &items)| own == bin && items > 0.0);
        let picked: Vec<_> = (0..log.len()).filter(is_picked).collect();
        let of_level = bins.iter().map(|bin| picked.binary_search(bin).ok()).collect();
        let log: Array1<_> = picked.iter().map(|&bin| log[bin]).collect();
        (picked.len() > 1 && log.sum() > 0.0).then_some(Self { side, of_level, log })
    }

    fn stratum(&self, (row, column): (usize, usize)) -> Option<usize> {
        self.of_level[if self.side == Side::Label { row } else { column }]
    }

    /// The sum of `values` over the squares of each stratum.
    fn totals(&self, values: &Array2<f64>) -> Array1<f64> {
        let mut totals = Array1::zeros(self.log.len());
        for (square, value) in values.indexed_iter() {
            self.stratum(square).into_iter().for_each(|stratum| totals[stratum] += value);
        }
        totals
    }

    /// The items of each stratum, by the stratum of their rating.
    fn ratings_by_stratum(&self, counts: &Array2<f64>) -> Array2<f64> {
        let mut crossed = Array2::eye(self.log.len()) * RIDGE;
        for (square, count) in counts.indexed_iter() {
            if let Some((stratum, rating)) = self.stratum(square).zip(self.of_level[square.1]) {
                crossed[[stratum, rating]] += count;
            }
        }
        crossed
    }

    /// What an item in each square weighs. The items weigh 1 on average.
    pub fn weights(&self, table: &Table) -> Array2<f64> {
        let counts = table.counts().to_owned();
        let items = self.totals(&counts);
        let solved = solve(self.ratings_by_stratum(&counts).reversed_axes(), &self.log / self.log.sum());
        let shares = (solved * &items).mapv(|share| share.clamp(LEAST_SHARE, 1.0));
        let weights = &shares / shares.sum() * items.sum() / items;
        Array2::from_shape_fn(counts.dim(), |square| self.stratum(square).map_or(0.0, |stratum| weights[stratum]))
    }

    /// The table as the log would have it.
    pub fn weigh(&self, table: &Table) -> Table {
        Table::from_counts(self.weights(table) * table.counts())
    }

    /// The figure of the weighted table, how far one more item in each square would move it, and its variance.
    fn linearise(&self, table: &Table, figure: &impl Fn(&Table) -> Linearised) -> Option<(f64, Array2<f64>, f64)> {
        let (counts, weights) = (table.counts().to_owned(), self.weights(table));
        let (value, influence) = figure(&Table::from_counts(&counts * &weights))?;
        // The log fixes the share of each rating, so the part of an item's influence that its rating predicts is gone.
        let predicted = solve(self.ratings_by_stratum(&counts), self.totals(&(&counts * &influence)));
        let items = self.totals(&counts);
        let mut moves = Array2::zeros(counts.dim());
        let mut variance = 0.0;
        for (square, count) in counts.indexed_iter() {
            let Some(stratum) = self.stratum(square) else { continue };
            let residual = influence[square] - self.of_level[square.1].map_or(0.0, |rating| predicted[rating]);
            let change = weights[square] * residual / items.sum();
            let shrink = items[stratum] / (items[stratum] + 1.0);
            moves[square] = change * shrink;
            variance += count * change * change * shrink;
        }
        // The log is a sample of the work too, which matters when it is small.
        let shares = &self.log / self.log.sum();
        let of_log = shares.dot(&(&predicted - shares.dot(&predicted)).pow2()) / self.log.sum();
        Some((value, moves, variance + of_log))
    }

    /// The figure, and its mean and variance with one more item in the square that lowers it most, and that raises it most.
    fn plus_one(&self, table: &Table, figure: impl Fn(&Table) -> Linearised) -> Option<(f64, [Option<[f64; 2]>; 2])> {
        let (value, moves, _) = self.linearise(table, &figure)?;
        let padded = |sign: f64| {
            let squares = moves.indexed_iter().filter(|(square, _)| self.stratum(*square).is_some());
            let ((row, column), _) = squares.max_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)))?;
            let mut padded = table.clone();
            padded.add(row, column, 1.0);
            self.linearise(&padded, &figure).map(|(mean, _, variance)| [mean, variance])
        };
        Some((value, [-1.0, 1.0].map(padded)))
    }

    /// The kappa of the log, with plus-one Beta bounds that are one-sided at `below` and `above`.
    pub fn kappa(&self, table: &Table, weights: Weights, tails: [f64; 2]) -> Estimate {
        let kappa = |table: &Table| table.kappa(weights).zip(table.kappa_influence(weights));
        let Some((value, moments)) = self.plus_one(table, kappa) else { return Estimate::default() };
        beta_bounds(value, moments, tails, table.total() + 1.0)
    }

    /// The share of successes in the log. `is_success` takes a row and a column, and gives `None` where they are no trial.
    ///
    /// On a uniform sample the plus-one Beta is Clopper and Pearson's, so its shapes say how many trials the table is worth.
    pub fn share(&self, table: &Table, is_success: impl Fn(usize, usize) -> Option<bool>) -> Option<Share> {
        let outcomes = Array2::from_shape_fn(table.counts().dim(), |(row, column)| is_success(row, column));
        let share = |table: &Table| {
            let sum_of = |part: fn(Option<bool>) -> bool| {
                Zip::from(table.counts()).and(&outcomes).fold(0.0, |sum, count, &it| sum + count * f64::from(part(it)))
            };
            let trials = Some(sum_of(|it| it.is_some())).filter(|&trials| trials > 0.0)?;
            let value = sum_of(|it| it == Some(true)) / trials;
            let share_of_trials = trials / table.total();
            Some((value, outcomes.mapv(|it| it.map_or(0.0, |it| (f64::from(it) - value) / share_of_trials))))
        };
        let (value, padded) = self.plus_one(table, share)?;
        let [lowered, raised] = padded.map(|it| it.and_then(|[mean, variance]| beta_shapes(mean, variance)));
        let below = lowered.map_or([0.0; 2], |[a, b]| [a, a + (b - 1.0).max(0.0)]);
        let above = raised.map_or([0.0; 2], |[a, b]| [(a - 1.0).max(0.0), (a - 1.0).max(0.0) + b]);
        Some(Share { value, sides: [below, above] })
    }
}

/// Solves `matrix · x = right` by Gauss-Jordan elimination with partial pivoting. There are at most a dozen strata.
fn solve(matrix: Array2<f64>, right: Array1<f64>) -> Array1<f64> {
    let size = right.len();
    let mut system = ndarray::concatenate![Axis(1), matrix, right.insert_axis(Axis(1))];
    for column in 0..size {
        let by_size = |a: &usize, b: &usize| system[[*a, column]].abs().total_cmp(&system[[*b, column]].abs());
        let pivot = (column..size).max_by(by_size).unwrap_or(column);
        (0..=size).for_each(|at| system.swap([column, at], [pivot, at]));
        let unit = &system.row(column) / system[[column, column]];
        for mut row in system.rows_mut() {
            let factor = row[column];
            row.scaled_add(-factor, &unit);
        }
        system.row_mut(column).assign(&unit);
    }
    system.column(size).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::exact_share;

    fn is_near(actual: f64, expected: f64) -> bool {
        (actual - expected).abs() < 1e-5
    }

    /// The log has the table [[300, 200], [135, 4365]], whose kappa by scikit-learn is 0.604953.
    #[test]
    fn each_way_of_picking_gives_back_the_table_of_the_log() {
        // By rating, three times as many of the items that it failed were picked.
        for (side, counts) in [(Side::Rating, [[180, 40], [81, 873]]), (Side::Label, [[60, 40], [3, 97]])] {
            let table = Table::of(counts);
            let strata = Strata::new(&table, side, &[0, 1], &[435.0, 4565.0]).unwrap();
            let kappa = strata.kappa(&table, Weights::Unweighted, [0.05; 2]).interval().unwrap();
            assert!(is_near(kappa.value, 0.604953) && kappa.low < 0.58 && kappa.high > 0.63, "{side:?}: {kappa:?}");
            let caught = strata.share(&table, |row, column| (row == 0).then_some(column == 0)).unwrap();
            assert!(is_near(caught.value, 0.6), "{side:?}: {caught:?}");
        }
    }

    /// The weights leave a share within one stratum alone, so its bounds are Clopper and Pearson's on that stratum.
    #[test]
    fn a_share_within_a_stratum_is_worth_its_own_trials() {
        let table = Table::of([[47, 3], [2, 48]]);
        let strata = Strata::new(&table, Side::Label, &[0, 1], &[1e8, 9e8]).unwrap();
        let share = strata.share(&table, |row, column| (row == 0).then_some(column == 0)).unwrap();
        let exact = |successes, trials| exact_share(successes, trials, [0.025; 2]);
        let [found, expected] = [share.bounded_by(exact), exact(47.0, 50.0)].map(|it| it.interval().unwrap());
        assert!(is_near(found.low, expected.low) && is_near(found.high, expected.high), "{found:?}");
    }
}

//! Cohen's kappa, and the plus-one Beta bounds on it. docs/methods.md gives the formulas.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip};

use super::{
    Estimate, Table, Weights,
    distribution::{beta_quantile, beta_shapes},
};

/// A table's disagreement, seen and expected by chance, in items.
struct DisagreementSums {
    items: f64,
    observed: f64,
    /// `items` times the disagreement expected by chance.
    expected: f64,
    /// The distance from each row's level to all of the second rater's ratings, and the reverse.
    of_row: Array1<f64>,
    of_column: Array1<f64>,
}

impl DisagreementSums {
    fn new(counts: ArrayView2<f64>, distances: &Array2<f64>) -> Self {
        let (rows, columns) = (counts.sum_axis(Axis(1)), counts.sum_axis(Axis(0)));
        let (of_row, of_column) = (distances.dot(&columns), distances.dot(&rows));
        let observed = Zip::from(counts).and(distances).fold(0.0, |sum, count, distance| sum + count * distance);
        Self { items: rows.sum(), observed, expected: rows.dot(&of_row), of_row, of_column }
    }

    fn kappa(&self) -> Option<f64> {
        (self.expected > 0.0).then(|| 1.0 - self.items * self.observed / self.expected)
    }

    /// The influence function of kappa: how far one item in each square moves it, times the number of items.
    fn influence(&self, distances: &Array2<f64>) -> Option<Array2<f64>> {
        let (kappa, chance) = (self.kappa()?, self.expected / (self.items * self.items));
        Some(Array2::from_shape_fn(distances.dim(), |(row, column)| {
            let margins = (self.of_row[row] + self.of_column[column]) / self.items;
            ((1.0 - kappa) * (margins - chance) - distances[[row, column]]) / chance
        }))
    }
}

/// Gives a table's kappa with any one item left out, without counting the table again.
pub struct LeaveOut {
    whole: DisagreementSums,
    distances: Array2<f64>,
}

impl LeaveOut {
    pub fn new(table: &Table, weights: Weights) -> Self {
        let distances = table.distances(weights);
        Self { whole: DisagreementSums::new(table.counts(), &distances), distances }
    }

    /// About how far kappa falls when one item goes from agreement to an ordinary disagreement.
    pub fn cost_of_a_miss(&self) -> f64 {
        let chance = self.whole.expected / self.whole.items.powi(2);
        let one_level = self.distances.get((0, 1)).copied().unwrap_or(1.0);
        (one_level.max(chance) / (chance * self.whole.items)).min(1.0)
    }

    /// `item` gives the row, column and weight of each of its parts.
    pub fn kappa(&self, item: impl Iterator<Item = (usize, usize, f64)> + Clone) -> Option<f64> {
        let (mut observed, mut expected) = (self.whole.observed, self.whole.expected);
        let size: f64 = item.clone().map(|(.., weight)| weight).sum();
        for (row, column, weight) in item.clone() {
            let within: f64 = item.clone().map(|(_, other, share)| share * self.distances[[row, other]]).sum();
            observed -= weight * self.distances[[row, column]];
            expected -= weight * (self.whole.of_row[row] + self.whole.of_column[column] - within);
        }
        (expected > 1e-9).then(|| 1.0 - (self.whole.items - size) * observed / expected)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Low,
    High,
}

impl Table {
    fn distances(&self, weights: Weights) -> Array2<f64> {
        Array2::from_shape_fn(self.counts().dim(), |(a, b)| weights.distance(a, b, self.levels()))
    }

    /// Cohen's kappa: one minus the ratio of the disagreement seen to that expected by chance.
    ///
    /// `None` if there are no items, or both raters gave every item the same level.
    pub fn kappa(&self, weights: Weights) -> Option<f64> {
        DisagreementSums::new(self.counts(), &self.distances(weights)).kappa()
    }

    /// Kappa with its plus-one Beta bounds, each one-sided at `alpha`.
    ///
    /// The bounds assume independent items. They have simulation behind them, not a proof.
    pub fn kappa_bounds(&self, weights: Weights, alpha: f64) -> Estimate {
        self.uneven_kappa_bounds(weights, alpha, alpha)
    }

    /// The same, with a level for each bound.
    pub(crate) fn uneven_kappa_bounds(&self, weights: Weights, below: f64, above: f64) -> Estimate {
        if ![below, above].iter().all(|&alpha| alpha > 0.0 && alpha < 0.5) {
            return Estimate::undefined("alpha has to lie between 0 and 0.5");
        }
        let distances = self.distances(weights);
        let seen = DisagreementSums::new(self.counts(), &distances);
        let Some(kappa) = seen.kappa() else {
            return Estimate::undefined(if seen.items > 0.0 {
                "both sides used one and the same category"
            } else {
                "no items"
            });
        };
        let low = self.bound(&seen, &distances, Bound::Low, below).unwrap_or(-1.0);
        let high = self.bound(&seen, &distances, Bound::High, 1.0 - above).unwrap_or(1.0);
        Estimate::new(kappa, low, high, 1.0 - (below + above))
    }

    /// The influence function of kappa: how far one item in each square moves it, times the number of items.
    pub(crate) fn kappa_influence(&self, weights: Weights) -> Option<Array2<f64>> {
        let distances = self.distances(weights);
        DisagreementSums::new(self.counts(), &distances).influence(&distances)
    }

    /// The standard error of kappa, times the root of the number of items.
    pub(crate) fn kappa_deviation(&self, weights: Weights) -> Option<f64> {
        Some(((self.kappa_influence(weights)?.pow2() * self.counts()).sum() / self.total()).sqrt())
    }

    /// The disagreement that chance alone would give, in items.
    pub(crate) fn chance_disagreements(&self, weights: Weights) -> f64 {
        let seen = DisagreementSums::new(self.counts(), &self.distances(weights));
        if seen.items > 0.0 { seen.expected / seen.items } else { 0.0 }
    }

    /// The table's shares, mixed with those of perfect or of chance agreement until its kappa is about `wanted`.
    pub(crate) fn with_kappa(&self, weights: Weights, wanted: f64) -> Option<Self> {
        let (kappa, shares) = (self.kappa(weights)?, self.scaled(1.0 / self.total()));
        let (rows, columns, mut other) = (shares.row_totals(), shares.column_totals(), Self::new(self.levels()));
        for (row, column) in ndarray::indices(self.counts().dim()) {
            other.add(row, if wanted > kappa { row } else { column }, rows[row] * columns[column]);
        }
        let furthest = f64::from(wanted > kappa);
        let mix = if kappa == furthest { 0.0 } else { ((wanted - kappa) / (furthest - kappa)).clamp(0.0, 1.0) };
        Some(shares.scaled(1.0 - mix).plus(&other.scaled(mix)))
    }

    fn bound(&self, seen: &DisagreementSums, distances: &Array2<f64>, side: Bound, quantile: f64) -> Option<f64> {
        let counts = &self.counts() + &pseudo_item(seen, distances, side);
        let padded = DisagreementSums::new(counts.view(), distances);
        let squares = Zip::from(&counts)
            .and(&padded.influence(distances)?)
            .fold(0.0, |sum, count, influence| sum + count * influence * influence);
        let variance = squares / padded.items / (padded.items + 1.0);
        kappa_quantile(quantile, padded.kappa()?, variance, (side == Bound::High).then_some(padded.items))
    }
}

/// A quantile of the Beta distribution on -1 to 1 that has this mean and variance.
///
/// An upper bound caps the Beta's sample size at `most_items`. Otherwise a small sample can give a bound so tight that
/// a good reviewer fails.
pub(super) fn kappa_quantile(quantile: f64, kappa: f64, variance: f64, most_items: Option<f64>) -> Option<f64> {
    let [a, b] = beta_shapes((1.0 + kappa) / 2.0, variance / 4.0)?;
    let shrink = most_items.map_or(1.0, |most| (most / (a + b)).min(1.0));
    Some(2.0 * beta_quantile(quantile, shrink * a, shrink * b) - 1.0)
}

/// One more item, in the square that moves kappa furthest toward `side`. Tied squares share it.
fn pseudo_item(seen: &DisagreementSums, distances: &Array2<f64>, side: Bound) -> Array2<f64> {
    let sign = if side == Bound::Low { 1.0 } else { -1.0 };
    let moves = Array2::from_shape_fn(distances.dim(), |(row, column)| {
        let distance = distances[[row, column]];
        sign * (seen.items + 1.0) * (seen.observed + distance)
            / (seen.expected + seen.of_row[row] + seen.of_column[column] + distance)
    });
    let furthest = moves.fold(f64::MIN, |most, &next| most.max(next));
    let chosen = moves.mapv_into(|distance| f64::from(u8::from(distance >= furthest - 1e-12)));
    let ties = chosen.sum();
    chosen / ties
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{assert_close, nightly_alpha};

    #[test]
    fn kappa_matches_scikit_learn_under_each_weighting() {
        let table = Table::of([[31, 4, 0, 2], [6, 12, 0, 1], [0, 0, 0, 0], [1, 3, 0, 17]]);
        assert_close(table.kappa(Weights::Unweighted), 0.650187066);
        assert_close(table.kappa(Weights::Linear), 0.726339344);
        assert_close(table.kappa(Weights::Quadratic), 0.778001414);
    }

    #[test]
    fn large_counts_do_not_overflow() {
        assert_close(Table::of([[100_000, 25_000], [25_000, 100_000]]).kappa(Weights::Unweighted), 0.6);
    }

    #[test]
    fn one_shared_category_is_undefined_and_one_constant_side_is_zero() {
        assert_eq!(Table::of([[0, 0], [0, 5]]).kappa_bounds(Weights::Linear, 0.05).value(), None);
        assert_eq!(Table::new(0).kappa_bounds(Weights::Linear, 0.05).value(), None);
        assert_close(Table::of([[0, 1], [0, 4]]).kappa(Weights::Unweighted), 0.0);
    }

    #[test]
    fn bounds_match_a_numpy_and_scipy_version_of_the_method() {
        let check = |table: Table, weights, alpha, low, high| {
            let bounds = table.kappa_bounds(weights, alpha).interval().unwrap();
            assert_close(bounds.low, low);
            assert_close(bounds.high, high);
        };
        check(Table::of([[3, 0], [0, 2]]), Weights::Unweighted, 0.05, 0.074034713, 1.0);
        check(Table::of([[0, 4], [0, 36]]), Weights::Unweighted, 0.05, -0.094882648, 0.667623721);
        check(
            Table::of([[31, 4, 0, 2], [6, 12, 0, 1], [0, 0, 0, 0], [1, 3, 0, 17]]),
            Weights::Linear,
            nightly_alpha(77.0),
            0.472654385,
            0.901945885,
        );
        check(
            Table::of([[31, 4, 0, 2], [6, 12, 0, 1], [0, 0, 0, 0], [1, 3, 0, 17]]),
            Weights::Quadratic,
            0.05,
            0.608349053,
            0.887013539,
        );
        check(
            Table::of([[90000, 9000], [7000, 60000]]),
            Weights::Unweighted,
            nightly_alpha(166000.0),
            0.795033044,
            0.806368969,
        );
    }

    #[test]
    fn leaving_an_item_out_equals_counting_without_it() {
        let mut table = Table::of([[9, 2, 0], [1, 7, 3], [2, 0, 8]]);
        let without = table.kappa(Weights::Linear).unwrap();
        let item = [(0, 2, 0.5), (1, 1, 0.5)];
        item.iter().for_each(|&(row, column, weight)| table.add(row, column, weight));
        assert_close(LeaveOut::new(&table, Weights::Linear).kappa(item.into_iter()), without);
    }

    #[test]
    fn ac1_matches_irrcac() {
        assert_close(Table::of([[20, 5], [10, 15]]).ac1(), 0.405_940_594);
    }
}

//! Cohen's kappa, and the plus-one Beta bounds on it. docs/methods.md gives the formulas.

use ndarray::{Array1, Array2, ArrayView1, aview1};

use super::{
    Estimate, Groups, Square, Statistic, Table, Weights,
    distribution::{beta_quantile, beta_shapes},
};

/// A table's disagreement, seen and expected by chance, in items. Kappa is 1 − observed / expected.
struct Disagreement {
    /// The distance for each gap between two levels, from the most negative gap.
    by_gap: Vec<f64>,
    items: f64,
    observed: f64,
    /// `items` times the disagreement expected by chance.
    expected: f64,
    /// The distance from each row's level to all of the second rater's ratings, and the reverse.
    of_row: Array1<f64>,
    of_column: Array1<f64>,
}

/// The distances from one level to each.
fn distances_from(by_gap: &[f64], level: usize) -> ArrayView1<'_, f64> {
    let levels = by_gap.len().div_ceil(2);
    aview1(&by_gap[levels - 1 - level..][..levels])
}

impl Disagreement {
    fn new(levels: usize, weights: Weights, squares: &[Square]) -> Self {
        let by_gap: Vec<_> = (1..2 * levels).map(|at| weights.distance(at, levels, levels)).collect();
        let (mut rows, mut columns, mut observed) = (Array1::zeros(levels), Array1::zeros(levels), 0.0);
        for &(row, column, items) in squares {
            rows[row] += items;
            columns[column] += items;
            observed += items * distances_from(&by_gap, row)[column];
        }
        let to_all = |totals| Array1::from_shape_fn(levels, |level| distances_from(&by_gap, level).dot(totals));
        let (of_row, of_column) = (to_all(&columns), to_all(&rows));
        Self { items: rows.sum(), observed, expected: rows.dot(&of_row), of_row, of_column, by_gap }
    }

    fn distance(&self, row: usize, column: usize) -> f64 {
        distances_from(&self.by_gap, row)[column]
    }

    fn kappa(&self) -> Option<f64> {
        (self.expected > 0.0).then(|| 1.0 - self.items * self.observed / self.expected)
    }

    /// The influence function of kappa: how far one item in a square moves it, times the number of items.
    fn influence(&self, row: usize, column: usize) -> f64 {
        let (ratio, chance) = (self.items * self.observed / self.expected, self.expected / self.items.powi(2));
        let margins = (self.of_row[row] + self.of_column[column]) / self.items;
        (ratio * (margins - chance) - self.distance(row, column)) / chance
    }

    /// The variance of kappa, times the number of items (Fleiss, Cohen and Everitt, 1969).
    fn variance(&self, squares: &[Square]) -> f64 {
        squares.iter().map(|&(row, column, items)| items * self.influence(row, column).powi(2)).sum::<f64>()
            / self.items
    }

    /// One more item, in the square that moves kappa furthest: down if `sign` is 1, and up if it is -1. Tied squares share it.
    fn pseudo_item(&self, sign: f64) -> Vec<Square> {
        let (mut furthest, mut found, mut ratios) = (f64::MIN, Vec::new(), self.of_column.clone());
        for (row, of_row) in self.of_row.iter().enumerate() {
            ndarray::azip!((ratio in &mut ratios, &distance in distances_from(&self.by_gap, row), &of_column in &self.of_column) {
                *ratio = sign * (self.items + 1.0) * (self.observed + distance) / (self.expected + of_row + of_column + distance);
            });
            furthest = ratios.fold(furthest, |most, &next| if next > most { next } else { most });
            let near = ratios.iter().enumerate().filter(|(_, ratio)| **ratio >= furthest - 1e-12);
            found.extend(near.map(|(column, &ratio)| (row, column, ratio)));
        }
        found.retain(|&(.., ratio)| ratio >= furthest - 1e-12);
        found.iter().map(|&(row, column, _)| (row, column, 1.0 / found.len() as f64)).collect()
    }

    /// About how far kappa falls when one item goes from agreement to an ordinary disagreement.
    fn cost_of_a_miss(&self) -> f64 {
        let chance = self.expected / self.items.powi(2);
        (self.distance(0, 1).max(chance) / (chance * self.items)).min(1.0)
    }

    /// Kappa with one item left out, without counting the table again.
    fn kappa_without(&self, item: impl Iterator<Item = Square> + Clone) -> Option<f64> {
        let (mut items, mut observed, mut expected) = (self.items, self.observed, self.expected);
        for (row, column, weight) in item.clone() {
            let within: f64 = item.clone().map(|(_, other, share)| share * self.distance(row, other)).sum();
            items -= weight;
            observed -= weight * self.distance(row, column);
            expected -= weight * (self.of_row[row] + self.of_column[column] - within);
        }
        (expected > 1e-9).then(|| 1.0 - items * observed / expected)
    }
}

impl Table {
    fn disagreement(&self, weights: Weights) -> Disagreement {
        Disagreement::new(self.levels(), weights, &self.squares())
    }

    /// Cohen's kappa: one minus the ratio of the disagreement seen to that expected by chance.
    ///
    /// `None` if there are no items, or both raters gave every item the same level.
    pub fn kappa(&self, weights: Weights) -> Option<f64> {
        self.disagreement(weights).kappa()
    }

    /// Kappa with its plus-one Beta bounds, each one-sided at `alpha`.
    ///
    /// The bounds assume independent items. They have simulation behind them, not a proof.
    pub fn kappa_bounds(&self, weights: Weights, alpha: f64) -> Estimate {
        self.uneven_kappa_bounds(weights, [alpha; 2])
    }

    /// The same, with a level for each bound.
    pub(crate) fn uneven_kappa_bounds(&self, weights: Weights, [below, above]: [f64; 2]) -> Estimate {
        if ![below, above].iter().all(|&alpha| alpha > 0.0 && alpha < 0.5) {
            return Estimate::undefined("alpha has to lie between 0 and 0.5");
        }
        let squares = self.squares();
        let seen = Disagreement::new(self.levels(), weights, &squares);
        let Some(kappa) = seen.kappa() else {
            let cause = if seen.items > 0.0 { "both sides used one and the same category" } else { "no items" };
            return Estimate::undefined(cause);
        };
        let plus_one = |sign: f64| {
            let squares = [&squares[..], &seen.pseudo_item(sign)].concat();
            let padded = Disagreement::new(self.levels(), weights, &squares);
            Some([padded.kappa()?, padded.variance(&squares) / (padded.items + 1.0)])
        };
        beta_bounds(kappa, [1.0, -1.0].map(plus_one), [below, above], seen.items + 1.0)
    }

    /// The influence function of kappa: how far one item in each square moves it, times the number of items.
    pub(crate) fn kappa_influence(&self, weights: Weights) -> Option<Array2<f64>> {
        let seen = self.disagreement(weights);
        seen.kappa().map(|_| Array2::from_shape_fn(self.counts().dim(), |(row, column)| seen.influence(row, column)))
    }

    /// The standard error of kappa, times the root of the number of items.
    pub(crate) fn kappa_deviation(&self, weights: Weights) -> Option<f64> {
        let squares = self.squares();
        let seen = Disagreement::new(self.levels(), weights, &squares);
        seen.kappa().map(|_| seen.variance(&squares).sqrt())
    }

    /// The disagreement that chance alone would give, in items.
    pub(crate) fn chance_disagreements(&self, weights: Weights) -> f64 {
        let seen = self.disagreement(weights);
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
}

/// `kappa` with bounds from two Beta distributions on -1 to 1. `moments` are the mean and the variance for each bound.
///
/// The upper bound caps the Beta's sample size at `most_items`. Otherwise a small sample can give a bound so tight that
/// a good reviewer fails.
pub(super) fn beta_bounds(
    kappa: f64,
    moments: [Option<[f64; 2]>; 2],
    [below, above]: [f64; 2],
    most_items: f64,
) -> Estimate {
    let bound = |moments: Option<[f64; 2]>, quantile: f64, most_items: f64| {
        let [a, b] = moments.and_then(|[mean, variance]| beta_shapes((1.0 + mean) / 2.0, variance / 4.0))?;
        let shrink = (most_items / (a + b)).min(1.0);
        Some(2.0 * beta_quantile(quantile, shrink * a, shrink * b) - 1.0)
    };
    let low = bound(moments[0], below, f64::INFINITY).unwrap_or(-1.0);
    let high = bound(moments[1], 1.0 - above, most_items).unwrap_or(1.0);
    Estimate::new(kappa, low.min(kappa), high.max(kappa), 1.0 - (below + above))
}

/// The second rater's kappa with people minus the first's, and its standard error by the jackknife.
///
/// `items` gives each item's squares in the two raters' tables. Leaving an item out of both at once is what pairs the
/// comparison. `None` if either kappa is undefined.
pub fn kappa_difference<Squares: Iterator<Item = Square> + Clone>(
    levels: usize,
    weights: Weights,
    items: impl Iterator<Item = [Squares; 2]> + Clone,
    groups: &Groups,
) -> Option<Statistic> {
    let table = |rater: usize| Table::of_squares(levels, items.clone().flat_map(|item| item[rater].clone()));
    let [first, second] = [0, 1].map(|rater| table(rater).disagreement(weights));
    let difference = second.kappa()? - first.kappa()?;
    let without = |[a, b]: [Squares; 2]| second.kappa_without(b).unwrap_or(0.0) - first.kappa_without(a).unwrap_or(0.0);
    let miss = first.cost_of_a_miss().max(second.cost_of_a_miss());
    Statistic::jackknife(difference, &Vec::from_iter(items.map(without)), [miss; 2], groups)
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
        let scores = Table::of([[31, 4, 0, 2], [6, 12, 0, 1], [0, 0, 0, 0], [1, 3, 0, 17]]);
        check(scores.clone(), Weights::Linear, nightly_alpha(77.0), 0.472654385, 0.901945885);
        check(scores, Weights::Quadratic, 0.05, 0.608349053, 0.887013539);
        let large = Table::of([[90000, 9000], [7000, 60000]]);
        check(large, Weights::Unweighted, nightly_alpha(166000.0), 0.795033044, 0.806368969);
    }

    #[test]
    fn leaving_an_item_out_equals_counting_without_it() {
        let mut table = Table::of([[9, 2, 0], [1, 7, 3], [2, 0, 8]]);
        let without = table.kappa(Weights::Linear).unwrap();
        let item = [(0, 2, 0.5), (1, 1, 0.5)];
        item.iter().for_each(|&(row, column, weight)| table.add(row, column, weight));
        assert_close(table.disagreement(Weights::Linear).kappa_without(item.into_iter()), without);
    }

    #[test]
    fn ac1_matches_irrcac() {
        assert_close(Table::of([[20, 5], [10, 15]]).ac1(), 0.405_940_594);
    }
}

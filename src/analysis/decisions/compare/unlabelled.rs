//! What the whole log shows of two cells' kappas without any label: those that hardly ever differ cannot be far apart.
//!
//! Kappa is 1 − O/E, for the disagreement O that is observed and the disagreement E that chance would give. If the
//! second cell adds at most `o` to O and takes at most `e` from E, its kappa is lower by at most (o + (1 − κ)e) / (E − e).

use ndarray::Array1;

use crate::{
    analysis::bar::Bar,
    evidence::{CrossTable, Evidence},
    ratings::Cell,
    stats::Weights,
};

/// Kappa runs from -1 to 1.
const WIDEST_GAP: f64 = 2.0;

/// How far two cells' ratings of the same items are apart.
pub struct Closeness {
    /// `o`: an upper bound on how much the second can add to an item's distance from any label, on average.
    most_added: f64,
    /// `e`: an upper bound on how far the disagreement by chance can differ between them.
    most_chance_shift: f64,
    /// A lower bound on the first's `E`.
    least_chance: f64,
    /// Every disagreement counts the same, so an item that the second gets right makes up for one that it gets wrong.
    is_flat: bool,
}

impl Closeness {
    /// `None` if they share no item. The cells have to share a scale.
    pub fn of(evidence: &Evidence, [first, second]: [&Cell; 2], bar: &Bar) -> Option<Self> {
        let scale = evidence.scale(second);
        let (weights, levels) = (scale.weights(evidence.settings.trust.weights), scale.levels());
        let rated = [first, second].map(|cell| &evidence.current(cell).ratings[..]);
        let CrossTable { table, design_effect, .. } = CrossTable::of_cells(evidence, scale, rated);
        let items = Some(table.total()).filter(|&items| items > 0.0)?;

        // A squared distance is no metric, and can move twice as far as the linear distance between the two ratings.
        let metric = if weights == Weights::Quadratic { Weights::Linear } else { weights };
        let stretch = if weights == Weights::Quadratic && levels > 2 { 2.0 } else { 1.0 };
        let distances: f64 = table.squares().iter().map(|&(a, b, count)| count * metric.distance(a, b, levels)).sum();
        let independent = items / design_effect;
        let apart = bar.rate_bounds(distances / items * independent, independent).interval()?;

        let shares = [table.row_totals() / items, table.column_totals() / items];
        let mean_distances_from = |label: usize| {
            let distances = Array1::from_shape_fn(levels, |level| weights.distance(label, level, levels));
            shares.each_ref().map(|shares| shares.dot(&distances))
        };
        let (mut moved, mut least_chance) = (0.0f64, 1.0f64);
        for [before, after] in (0..levels).map(mean_distances_from) {
            moved = moved.max((after - before).abs());
            least_chance = least_chance.min(before);
        }
        Some(Self {
            most_added: stretch * apart.high,
            most_chance_shift: moved + stretch * (apart.high - apart.value),
            least_chance,
            is_flat: levels == 2 || weights == Weights::Unweighted,
        })
    }

    /// The most by which the kappas can differ in favour of one cell, if the first's is at least `least_kappa`, and the
    /// other is right on at least `least_share_right` of the items where they differ.
    pub fn widest_gap(&self, least_kappa: f64, least_share_right: f64) -> f64 {
        let added =
            if self.is_flat { self.most_added * (1.0 - 2.0 * least_share_right).max(0.0) } else { self.most_added };
        let chance = self.least_chance - self.most_chance_shift;
        let gap = (added + (1.0 - least_kappa) * self.most_chance_shift) / chance;
        if chance > 0.0 { gap.min(WIDEST_GAP) } else { WIDEST_GAP }
    }
}

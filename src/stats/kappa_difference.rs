//! How much better one rater agrees with people than another does, on the same items.

use super::{Groups, LeaveOut, StandardError, Table, Weights};

/// The second rater's kappa minus the first's, with its standard error by the jackknife.
///
/// `items` gives, for each item and rater, the human level, the rater's level and the weight of each part of the item.
/// Leaving an item out of both tables at once is what pairs the comparison. `None` if either kappa is undefined.
pub fn kappa_difference<Parts: Iterator<Item = (usize, usize, f64)> + Clone>(
    levels: usize,
    weights: Weights,
    items: impl Iterator<Item = [Parts; 2]> + Clone,
    groups: &Groups,
) -> Option<(f64, Option<StandardError>)> {
    let mut tables = [Table::new(levels), Table::new(levels)];
    for item in items.clone() {
        for (table, parts) in tables.iter_mut().zip(item) {
            parts.for_each(|(human, rater, weight)| table.add(human, rater, weight));
        }
    }
    let difference = tables[1].kappa(weights)? - tables[0].kappa(weights)?;
    let [first, second] = tables.each_ref().map(|table| LeaveOut::new(table, weights));
    let without = |[a, b]: [Parts; 2]| second.kappa(b).unwrap_or(0.0) - first.kappa(a).unwrap_or(0.0);
    let left_out: Vec<_> = items.map(without).collect();
    let miss = first.cost_of_a_miss().max(second.cost_of_a_miss());
    let design_effect = groups.effect_on_mean(left_out.iter().copied(), miss);
    let error = StandardError::of_left_out(&left_out.into_iter().collect(), [miss; 2]);
    Some((difference, error.map(|error| error.grouped(design_effect))))
}

//! What comes first, and so what survives when a list is cut.

use crate::report::{Drift, Trust, Verdict};

fn urgency(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Fail => 0,
        Verdict::Blocked => 1,
        Verdict::Pass => 2,
    }
}

/// A figure as a sort key that the last bits cannot reorder. An undefined one comes first.
pub fn key(figure: Option<f64>) -> Option<i64> {
    figure.map(|value| (value * 1e9).round() as i64)
}

/// Gated cells before the others, and the worst first.
pub fn cells<'a>(cells: impl IntoIterator<Item = &'a Trust>) -> Vec<&'a Trust> {
    let mut cells: Vec<_> = cells.into_iter().collect();
    cells.sort_by_key(|cell| (!cell.gated, urgency(cell.verdict), key(cell.kappa.value())));
    cells
}

/// The comparisons that moved, then the unclear ones, then the stable ones.
pub fn comparisons(comparisons: &[Drift]) -> Vec<&Drift> {
    let mut comparisons: Vec<_> = comparisons.iter().collect();
    comparisons.sort_by_key(|drift| urgency(drift.status.verdict()));
    comparisons
}

/// The first `most` of a list, or all of a shorter one.
pub fn head<T>(list: &[T], most: usize) -> &[T] {
    &list[..list.len().min(most)]
}

/// The things that share a key, in the order in which each key first appears.
pub fn grouped<T, K: std::hash::Hash + Eq>(things: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut places, mut groups) = (std::collections::HashMap::new(), Vec::new());
    for thing in things {
        let place = *places.entry(key(&thing)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[place].push(thing);
    }
    groups
}

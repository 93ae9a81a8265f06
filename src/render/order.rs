//! What comes first, and so what survives when a list is cut.

use std::{cmp::Reverse, hash::Hash};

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

/// How good a cell looks, as a key that is highest for the best.
pub fn merit(cell: &Trust) -> (bool, Option<i64>) {
    (cell.verdict == Verdict::Pass, key(cell.kappa.value()))
}

/// The cells by dimension and then by reviewer, the best in use first. A reviewer's versions stay together, oldest first.
pub fn cells<'a>(cells: impl IntoIterator<Item = &'a Trust>) -> Vec<&'a Trust> {
    let mut reviewers = grouped(cells, |cell| (&cell.cell.dimension, &cell.cell.reviewer));
    reviewers
        .sort_by_key(|versions| Reverse(versions.iter().map(|cell| (cell.gated, cell.current, merit(cell))).max()));
    grouped(reviewers, |versions| &versions[0].cell.dimension).into_iter().flatten().flatten().collect()
}

/// At most `most` of the ordered cells: those in use, with the best of each dimension and verdict, and then the others.
pub fn in_turns<'a>(cells: &[&'a Trust], most: usize) -> Vec<&'a Trust> {
    let (gated, others): (Vec<usize>, Vec<_>) = (0..cells.len()).partition(|&place| cells[place].gated);
    let mut kept = taking_turns(gated, most, |&place| (&cells[place].cell.dimension, cells[place].verdict));
    kept.extend(others.iter().rev().take(most - kept.len()));
    kept.sort_unstable();
    kept.into_iter().map(|place| cells[place]).collect()
}

/// At most `most` of the things, in their order. The keys take turns, so that a cut list still has the first of each.
pub fn taking_turns<T, K: Hash + Eq>(
    things: impl IntoIterator<Item = T>,
    most: usize,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    let groups = grouped(things.into_iter().enumerate(), |(_, thing)| key(thing));
    let mut turns = Vec::from_iter(groups.into_iter().flat_map(|group| group.into_iter().enumerate()));
    turns.sort_by_key(|&(turn, (place, _))| (turn, place));
    turns.truncate(most);
    turns.sort_by_key(|&(_, (place, _))| place);
    turns.into_iter().map(|(_, (_, thing))| thing).collect()
}

/// The comparisons that moved, then the unclear ones, then the stable ones.
pub fn comparisons(comparisons: &[Drift]) -> Vec<&Drift> {
    let mut comparisons: Vec<_> = comparisons.iter().collect();
    comparisons.sort_by_key(|drift| (drift.is_toward_people(), urgency(drift.status.verdict())));
    comparisons
}

/// The first `most` of a list, or all of a shorter one.
pub fn head<T>(list: &[T], most: usize) -> &[T] {
    &list[..list.len().min(most)]
}

/// The things that share a key, in the order in which each key first appears.
pub fn grouped<T, K: Hash + Eq>(things: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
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

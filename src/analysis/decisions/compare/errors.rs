//! The misses and the false alarms that the second of two cells made or mended.

use crate::{
    analysis::bar::Failures,
    evidence::{Evidence, SharedItem, item_mean},
    report::ErrorKind,
    stats::{Share, TOLERANCE},
    words::whole,
};

/// How much more of one kind of error the second cell has on an item than the first, from -1 to 1.
pub fn added(failures: &Failures, kind: ErrorKind, item: &SharedItem) -> f64 {
    let [before, after] = item.map(|pairs| item_mean(pairs, |pair| (failures.error(pair) == Some(kind)).into()));
    Some(after - before).filter(|added| added.abs() > TOLERANCE).unwrap_or(0.0)
}

/// The items on which only the second cell makes an error of this kind, and those on which only the first does.
pub fn new_and_mended<'a>(
    failures: &Failures,
    kind: ErrorKind,
    items: impl Iterator<Item = &'a SharedItem<'a>>,
) -> [u64; 2] {
    let add = |[new, mended]: [f64; 2], added: f64| [new + added.max(0.0), mended - added.min(0.0)];
    items.map(|item| added(failures, kind, item)).fold([0.0; 2], add).map(whole)
}

/// Of the failures that only one of the two catches, the share that the second does. `weights` are those of the items.
pub fn share_mended(evidence: &Evidence, failures: &Failures, items: &[SharedItem], weights: &[f64]) -> Option<Share> {
    let changes = items.iter().zip(weights).map(|(item, weight)| weight * added(failures, ErrorKind::Miss, item));
    let heaviest = changes.clone().map(f64::abs).fold(TOLERANCE, f64::max);
    let groups = evidence.groups.among(items.iter().map(|item| item[1][0].item));
    Share::of_items(&groups, changes.map(|added| [(-added).max(0.0) / heaviest, added.abs() / heaviest]))
}

//! The items on which two reviewers differ: those that the second fixed, those that it broke, and the unlabelled ones.

use std::collections::BTreeSet;

use super::Pairing;
use crate::{
    analysis::bar::Failures,
    evidence::{Evidence, SharedItem, item_error, item_mean},
    ratings::{Scale, differ, join},
    report::{ChangedItem, Comparison, ErrorKind, ItemChange},
    stats::{Share, TOLERANCE, Weights},
    words::whole,
};

/// Whether the second cell is nearer to people on the item, or further from them. The same ratings are neither, even
/// where a recheck has weighed the label differently for each.
pub fn change(scale: &Scale, item: &SharedItem) -> Option<ItemChange> {
    let [first, second] = item.map(|pairs| BTreeSet::from_iter(pairs.iter().map(|pair| pair.reviewer_level)));
    if first == second && first.len() == 1 {
        return None;
    }
    let [before, after] = item.map(|pairs| item_error(scale, Weights::Linear, pairs));
    ((after - before).abs() > TOLERANCE).then_some(if after < before { ItemChange::Fixed } else { ItemChange::Broken })
}

/// How much more of one kind of error the second cell has on an item than the first, from -1 to 1.
fn added(failures: &Failures, kind: ErrorKind, item: &SharedItem) -> f64 {
    let [before, after] = item.map(|pairs| item_mean(pairs, |pair| (failures.error(pair) == Some(kind)).into()));
    Some(after - before).filter(|added| added.abs() > TOLERANCE).unwrap_or(0.0)
}

/// The items on which only the second cell makes an error of this kind, and those on which only the first does.
pub fn new_and_mended(failures: &Failures, kind: ErrorKind, items: [&[SharedItem]; 2]) -> [Option<u64>; 2] {
    let added = items.into_iter().flatten().map(|item| added(failures, kind, item));
    [1.0, -1.0].map(|sign| Some(whole(added.clone().map(|added| f64::max(sign * added, 0.0)).sum())))
}

/// Of the failures that only one of the two catches, the share that the second does. `weights` are those of the items.
pub fn share_mended(evidence: &Evidence, failures: &Failures, items: &[SharedItem], weights: &[f64]) -> Option<Share> {
    let changes = items.iter().zip(weights).map(|(item, weight)| weight * added(failures, ErrorKind::Miss, item));
    let heaviest = changes.clone().map(f64::abs).fold(TOLERANCE, f64::max);
    let groups = evidence.groups.among(items.iter().map(|item| item[1][0].item));
    Share::of_items(&groups, changes.map(|added| [(-added).max(0.0) / heaviest, added.abs() / heaviest]))
}

impl Pairing<'_> {
    /// Lists up to `limit` of each kind, with misses first, less those whose labels are held out.
    pub(super) fn list_changed_items(&self, comparison: &mut Comparison, contested: &[SharedItem], limit: usize) {
        let Self { evidence, cells: [a, b], .. } = *self;
        let failures = self.bar.failures.as_ref();
        let (scale, [first, second]) = (evidence.scale(b), [a, b].map(|cell| evidence.open(cell)));
        let shared = second.shared_with(&first);
        let describe = |item: &SharedItem| {
            let change = change(scale, item)?;
            let wrong = item[usize::from(change == ItemChange::Broken)];
            Some(ChangedItem {
                item: evidence.open_name(wrong[0].item)?.into(),
                change,
                error: failures.and_then(|failures| wrong.iter().filter_map(|pair| failures.error(pair)).min()),
                a_said: scale.names_of(item[0].iter().map(|pair| pair.reviewer_level)).to_string(),
                b_said: scale.names_of(item[1].iter().map(|pair| pair.reviewer_level)).to_string(),
                humans_said: Some(scale.names_of(item[1].iter().map(|pair| pair.human_level)).to_string()),
            })
        };
        let mut labelled: Vec<_> = shared.iter().chain(contested).filter_map(describe).collect();
        labelled.sort_by_key(|it| (it.change != ItemChange::Broken, it.error != Some(ErrorKind::Miss)));
        let kinds = labelled.chunk_by(|a, b| a.change == b.change);
        let mut listed: Vec<_> = kinds.flat_map(|of_kind| of_kind.iter().take(limit)).cloned().collect();

        let rated = join(&evidence.current(a).ratings, &evidence.current(b).ratings);
        let differing = rated.filter(|(first, second)| differ(first, second) && !evidence.has_label(b, first[0].item));
        for (a, b) in differing.clone().take(limit) {
            let Some(item) = evidence.open_name(a[0].item).map(String::from) else { continue };
            let [a_said, b_said] = [a, b].map(|rated| scale.names_of(rated.iter().map(|it| it.level)).to_string());
            listed.push(ChangedItem {
                item,
                change: ItemChange::Differs,
                error: None,
                a_said,
                b_said,
                humans_said: None,
            });
        }
        comparison.differing = differing.count() as u64;
        comparison.items_omitted = comparison.differing + labelled.len() as u64 - listed.len() as u64;
        comparison.items = listed;
    }
}

//! The items on which two reviewers differ: those that the second fixed, those that it broke, and the unlabelled ones.

use std::collections::BTreeSet;

use crate::{
    analysis::bar::Failures,
    evidence::{Evidence, SharedItem},
    ratings::{
        Cell, RatingPair, Scale,
        cell_ratings::{differ, join},
    },
    report::{ChangedItem, ErrorKind, ItemChange},
    stats::{TOLERANCE, Weights},
};

/// Whether the second cell is nearer to people on the item, or further from them. The same ratings are neither, even
/// where a recheck has weighed the label differently for each.
pub fn change(scale: &Scale, item: &SharedItem) -> Option<ItemChange> {
    let [first, second] = item.map(|pairs| BTreeSet::from_iter(pairs.iter().map(|pair| pair.reviewer_level)));
    if first == second && first.len() == 1 {
        return None;
    }
    let error = |it: &RatingPair| it.weight * scale.distance(Weights::Linear, it.human_level, it.reviewer_level);
    let [before, after] = item.map(|pairs| pairs.iter().map(error).sum::<f64>());
    ((after - before).abs() > TOLERANCE).then_some(if after < before { ItemChange::Fixed } else { ItemChange::Broken })
}

/// The items on which two cells differ, less those whose labels are held out.
#[derive(Default)]
pub struct ChangedItems {
    pub listed: Vec<ChangedItem>,
    pub omitted: u64,
    /// How many are unlabelled, whether listed or not.
    pub differing: u64,
}

impl ChangedItems {
    /// Lists up to `limit` of each kind, with misses first. The cells have to share a scale.
    pub fn of(
        evidence: &Evidence,
        [a, b]: [&Cell; 2],
        failures: Option<&Failures>,
        contested: &[SharedItem],
        limit: usize,
    ) -> Self {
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

        let is_unlabelled = |item| evidence.gold.on(item, b.dimension).is_empty();
        let (rated, mut differing) = (join(&evidence.current(a).ratings, &evidence.current(b).ratings), 0);
        for (a, b) in rated.filter(|(a, b)| differ(a, b) && is_unlabelled(a[0].item)) {
            differing += 1;
            if let Some(name) = (differing <= limit).then(|| evidence.open_name(a[0].item)).flatten() {
                let [a_said, b_said] =
                    [a, b].map(|rated| scale.names_of(rated.iter().map(|rating| rating.level)).to_string());
                let change = ItemChange::Differs;
                listed.push(ChangedItem { item: name.into(), change, error: None, a_said, b_said, humans_said: None });
            }
        }
        Self { omitted: (labelled.len() + differing - listed.len()) as u64, differing: differing as u64, listed }
    }
}

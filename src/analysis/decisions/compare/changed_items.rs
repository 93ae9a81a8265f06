//! The items on which two reviewers differ: those that the second fixed, those that it broke, and the unlabelled ones.

use std::collections::BTreeSet;

use crate::{
    analysis::bar::Failures,
    evidence::{Evidence, SharedItem, groups},
    ratings::{Cell, Level, ReviewerRating, Scale, cell_ratings::join},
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
    let weights = scale.weights(Weights::Linear);
    let distance =
        |(human, reviewer, weight): (usize, usize, f64)| weight * weights.distance(human, reviewer, scale.levels());
    let [before, after] = item.map(|pairs| groups::parts(pairs).map(distance).sum::<f64>());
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
                a_said: rating_names(scale, item[0].iter().map(|pair| pair.reviewer_level)),
                b_said: rating_names(scale, item[1].iter().map(|pair| pair.reviewer_level)),
                humans_said: Some(rating_names(scale, item[1].iter().map(|pair| pair.human_level))),
            })
        };
        let mut labelled: Vec<_> = shared.iter().chain(contested).filter_map(describe).collect();
        labelled.sort_by_key(|it| (it.change != ItemChange::Broken, it.error != Some(ErrorKind::Miss)));
        let kinds = labelled.chunk_by(|a, b| a.change == b.change);
        let mut listed: Vec<_> = kinds.flat_map(|of_kind| of_kind.iter().take(limit)).cloned().collect();

        let (dimension, mut differing) = (b.dimension, 0);
        join(&evidence.current(a).ratings, &evidence.current(b).ratings, |a, b| {
            let item = a[0].item;
            if lowest_and_highest(a) == lowest_and_highest(b) || !evidence.gold.on(item, dimension).is_empty() {
                return;
            }
            differing += 1;
            if let Some(name) = (differing <= limit).then(|| evidence.open_name(item)).flatten() {
                let [a_said, b_said] = [a, b].map(|rated| rating_names(scale, rated.iter().map(|rating| rating.level)));
                let change = ItemChange::Differs;
                listed.push(ChangedItem { item: name.into(), change, error: None, a_said, b_said, humans_said: None });
            }
        });
        Self { omitted: (labelled.len() + differing - listed.len()) as u64, differing: differing as u64, listed }
    }
}

/// The levels of an item's one rating from a cell, or of its two where the cell saw both orders.
fn lowest_and_highest(ratings: &[ReviewerRating]) -> (Level, Level) {
    let (first, last) = (ratings[0].level, ratings[ratings.len() - 1].level);
    (first.min(last), first.max(last))
}

/// One rating, or the several that share an item.
fn rating_names(scale: &Scale, levels: impl Iterator<Item = Level>) -> String {
    let levels: BTreeSet<_> = levels.collect();
    levels.into_iter().map(|level| &**scale.name(level)).collect::<Vec<_>>().join(" / ")
}

//! The items on which two reviewers differ: those that the second fixed, those that it broke, and the unlabelled ones.

use std::collections::BTreeSet;

use crate::{
    analysis::{current::CurrentRatings, groups},
    ratings::{
        Cell, Level, RatingPair, ReviewerRating, Scale,
        cell_ratings::{has_item, join},
    },
    report::{ChangedItem, ItemChange},
    stats::{TOLERANCE, Weights},
};

/// One item's pairs in the first cell and in the second.
pub type SharedItem<'a> = [&'a [RatingPair]; 2];

/// Whether the second cell is nearer to people on the item, or further from them.
pub fn change(scale: &Scale, item: &SharedItem) -> Option<ItemChange> {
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
    /// Lists up to `limit` of each kind. The cells have to share a scale.
    pub fn of(ratings: &CurrentRatings, [a, b]: [&Cell; 2], limit: usize) -> Self {
        let (scale, items) = (ratings.scale(b), &ratings.rows.items);
        let mut labelled = Vec::new();
        join(ratings.tuning_pairs(a), ratings.tuning_pairs(b), |a, b| {
            labelled.extend(change(scale, &[a, b]).map(|change| (change, a, b)));
        });
        let mut listed = Vec::new();
        for kind in [ItemChange::Broken, ItemChange::Fixed] {
            listed.extend(labelled.iter().filter(|it| it.0 == kind).take(limit).map(|&(change, a, b)| ChangedItem {
                item: items.name(a[0].item).into(),
                change,
                a_said: rating_names(scale, a.iter().map(|pair| pair.reviewer_level)),
                b_said: rating_names(scale, b.iter().map(|pair| pair.reviewer_level)),
                humans_said: Some(rating_names(scale, b.iter().map(|pair| pair.human_level))),
            }));
        }

        let ([of_a, of_b], mut differing) = ([a, b].map(|cell| ratings.current(cell)), 0);
        join(&of_a.ratings, &of_b.ratings, |a, b| {
            let item = a[0].item;
            if lowest_and_highest(a) == lowest_and_highest(b)
                || has_item(&of_a.pairs, item)
                || has_item(&of_b.pairs, item)
            {
                return;
            }
            differing += 1;
            if differing <= limit {
                let [a_said, b_said] = [a, b].map(|rated| rating_names(scale, rated.iter().map(|rating| rating.level)));
                let item = items.name(item).into();
                listed.push(ChangedItem { item, change: ItemChange::Differs, a_said, b_said, humans_said: None });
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

//! The items whose labels are kept from whoever tunes a reviewer.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    ingest::{Id, ItemId, OptionalField, Rows, Split},
    ratings::Ratings,
};

/// The seed is fixed, since a setting could be turned until a lucky split passed. Changing it would show held-out labels.
const SEED: u64 = 0x686f_6c64_6f75_7431;

/// The test items of the user's own split, and a share of any others. That share is chosen by a hash of each item's group
/// or id, so no item changes sides as others arrive.
pub struct Holdout {
    ratings: Arc<Ratings>,
    /// The side that the user gave each item. It is empty unless both sides have items.
    split: Vec<Option<Split>>,
    /// The share of the labels still to come that will be held out.
    pub share: f64,
}

impl Holdout {
    /// `None` if the rows have no split and `trust.holdout` is 0.
    pub fn new(ratings: &Arc<Ratings>) -> Option<Self> {
        let split = users_split(&ratings.rows);
        let mut holdout = Self { ratings: ratings.clone(), split, share: ratings.settings.trust.holdout };
        if !holdout.split.is_empty() {
            holdout.share = holdout.share_of_unlabelled();
        }
        (holdout.share > 0.0).then_some(holdout)
    }

    pub fn contains(&self, item: ItemId) -> bool {
        self.contains_keyed(Some(item), self.ratings.groups.split_key(&self.ratings.rows, item))
    }

    /// Whether the item with this hash of its group or id is held out. It is `None` if it has left the log.
    pub fn contains_keyed(&self, item: Option<ItemId>, key: u64) -> bool {
        let (rows, share) = (&self.ratings.rows, self.ratings.settings.trust.holdout);
        match item.and_then(|item| *self.split.get(item.index())?) {
            Some(side) => side == Split::Test,
            None if share > 0.0 => xxh3_64_with_seed(&key.to_le_bytes(), SEED) as f64 <= share * u64::MAX as f64,
            // A label that quis collects beside a split is fresh, and any other may have been tuned to.
            None => {
                let kinds = item.into_iter().flat_map(|item| rows.of_item(item)).map(|row| rows.row_kind(row));
                kinds.filter(|kind| kind.is_human_gold()).all(|kind| kind.asked.is_some())
            }
        }
    }

    /// It is 1 if no unlabelled item is held out, since the user then has to add test items.
    fn share_of_unlabelled(&self) -> f64 {
        let rows = &self.ratings.rows;
        let unlabelled: Vec<_> = rows.all_items().filter(|&item| !rows.is_labelled(item)).collect();
        match unlabelled.iter().filter(|&&item| self.contains(item)).count() {
            0 => 1.0,
            held_out => held_out as f64 / unlabelled.len() as f64,
        }
    }
}

/// An item that any row puts among those for tuning has been seen, whatever its other rows say.
fn users_split(rows: &Rows) -> Vec<Option<Split>> {
    if !rows.columns.any(OptionalField::Split) {
        return Vec::new();
    }
    let side = |item| {
        let marks = rows.of_item(item).filter_map(|row| rows.fact(item, row, OptionalField::Split));
        marks.min().map(|mark| if mark == Split::Test as u64 { Split::Test } else { Split::Tuning })
    };
    let split: Vec<_> = rows.all_items().map(side).collect();
    // A data set often names its one split in every row, and that holds nothing out.
    let has_both = [Split::Tuning, Split::Test].into_iter().all(|side| split.contains(&Some(side)));
    if has_both { split } else { Vec::new() }
}

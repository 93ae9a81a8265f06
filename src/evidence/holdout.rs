//! The items whose labels are kept from whoever tunes a reviewer.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{ingest::ItemId, ratings::Ratings};

/// The seed is fixed, since a setting could be turned until a lucky split passed. Changing it would show held-out labels.
const SEED: u64 = 0x686f_6c64_6f75_7431;

/// A share of the items, chosen by a hash of each one's group or id. No item changes sides as others arrive.
pub struct Holdout {
    ratings: Arc<Ratings>,
    pub share: f64,
}

impl Holdout {
    /// `None` if `trust.holdout` is 0.
    pub fn new(ratings: &Arc<Ratings>) -> Option<Self> {
        let share = ratings.settings.trust.holdout;
        (share > 0.0).then(|| Self { ratings: ratings.clone(), share })
    }

    pub fn contains(&self, item: ItemId) -> bool {
        self.contains_key(self.ratings.groups.split_key(&self.ratings.rows, item))
    }

    /// Whether the items with this hash of their group or id are held out.
    pub fn contains_key(&self, key: u64) -> bool {
        xxh3_64_with_seed(&key.to_le_bytes(), SEED) as f64 <= self.share * u64::MAX as f64
    }
}

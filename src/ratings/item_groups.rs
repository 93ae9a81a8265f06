//! Which items are not independent evidence: those that share a `group` or a `content_hash`.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    ingest::{Id, ItemId, OptionalField, Rows},
    stats::Groups,
};

/// The group of each item. Items with the same content are in one group, and so join any groups that they name.
#[derive(Default)]
pub struct ItemGroups {
    /// A key for each item, or 0 for an item that stands alone. It is empty if every item does.
    keys: Vec<u64>,
}

impl ItemGroups {
    /// Which of `items` belong together. It costs nothing where no item is in a group.
    pub fn among(&self, items: impl Iterator<Item = ItemId>) -> Groups {
        if self.any() { Groups::new(items.map(|item| self.of(item))) } else { Groups::default() }
    }

    pub fn new(rows: &Rows) -> Self {
        let columns = &rows.columns;
        if !columns.any(OptionalField::Group) && !columns.any(OptionalField::ContentHash) {
            return Self::default();
        }
        let named_group = |item| rows.of_item(item).find_map(|row| columns.optional(row, OptionalField::Group));
        // Drafts of different items may be alike in an early round, so only the latest content counts.
        let latest_content = |item| {
            let hashes =
                rows.of_item(item).filter_map(|row| Some((row, columns.optional(row, OptionalField::ContentHash)?)));
            hashes.max_by_key(|&(row, _)| columns.round_and_time(row)).map(|(_, hash)| hash)
        };
        let mut keys: Vec<_> = rows.all_items().map(|item| named_group(item).unwrap_or(0)).collect();
        let (mut first_with_content, mut merged) = (HashMap::default(), MergedKeys::default());
        for (item, content) in rows.all_items().filter_map(|item| Some((item, latest_content(item)?))) {
            let first = *first_with_content.entry(content).or_insert(item);
            if first != item {
                for copy in [first, item] {
                    if keys[copy.index()] == 0 {
                        keys[copy.index()] = key_of_name(rows.items.name(copy));
                    }
                }
                merged.join(keys[first.index()], keys[item.index()]);
            }
        }
        keys.iter_mut().for_each(|key| *key = merged.find(*key));
        if keys.iter().all(|&key| key == 0) { Self::default() } else { Self { keys } }
    }

    /// Whether any item is in a group.
    pub fn any(&self) -> bool {
        !self.keys.is_empty()
    }

    /// The key of the item's group, if it is in one.
    #[inline]
    pub fn of(&self, item: ItemId) -> Option<u64> {
        self.keys.get(item.index()).copied().filter(|&key| key != 0)
    }

    /// A hash of the item's group, or else of its id. A split by it keeps groups whole.
    pub fn split_key(&self, rows: &Rows, item: ItemId) -> u64 {
        self.of(item).unwrap_or_else(|| key_of_name(rows.items.name(item)))
    }
}

/// The key of an item that has no group.
pub fn key_of_name(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

/// A union-find over group keys. Each entry points to the key that took its place.
#[derive(Default)]
struct MergedKeys(HashMap<u64, u64>);

impl MergedKeys {
    fn find(&mut self, mut key: u64) -> u64 {
        while let Some(&parent) = self.0.get(&key) {
            if let Some(&grandparent) = self.0.get(&parent) {
                self.0.insert(key, grandparent);
            }
            key = parent;
        }
        key
    }

    /// The earlier key stays, so that an item keeps its side of a split when a copy of it arrives.
    fn join(&mut self, earlier: u64, later: u64) {
        let (earlier, later) = (self.find(earlier), self.find(later));
        if earlier != later {
            self.0.insert(later, earlier);
        }
    }
}

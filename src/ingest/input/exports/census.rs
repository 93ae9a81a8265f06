//! What all the records of one tool say, gathered in a first pass.
//!
//! A record may not show what it means on its own: a later page may hold a newer version of it, or a second evaluator
//! may write under the same name. A reader that needs to know sees every record twice, and asks the second time.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::limits;

/// The distinct values that were given under each key, in ascending order.
#[derive(Clone, Default)]
pub struct Census(HashMap<u128, Vec<String>>);

impl Census {
    /// Only the highest values of a key are kept, so that one with a value for each record stays cheap.
    pub(super) fn add(&mut self, key: &[&str], value: &str) {
        let values = self.0.entry(hash(key)).or_insert_with(|| Vec::with_capacity(1));
        if let Err(position) = values.binary_search_by(|known| known.as_str().cmp(value)) {
            values.insert(position, value.into());
        }
        if values.len() > limits::LABELS {
            values.remove(0);
        }
    }

    pub(super) fn get(&self, key: &[&str]) -> &[String] {
        self.0.get(&hash(key)).map_or(&[], Vec::as_slice)
    }
}

fn hash(key: &[&str]) -> u128 {
    xxh3_128(key.join("\0").as_bytes())
}

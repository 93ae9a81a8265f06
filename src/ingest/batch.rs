//! The rows that one chunk gave.

use std::{collections::BTreeSet, hash::Hash};

use foldhash::HashMap;
use xxhash_rust::xxh3::Xxh3;

use super::{
    columns::RowColumns,
    names::{Id, RowId, Strings},
    notes::Notes,
    row_kind::Vocabulary,
};

/// A chunk's rows. Their ids mean something only within the batch, until it is merged with the others.
#[derive(Default)]
pub struct Batch {
    pub columns: RowColumns,
    pub vocabulary: Vocabulary,
    /// The item of each run of rows about one item, and the run's first row.
    pub run_items: Strings,
    pub run_starts: Vec<u32>,
    pub slice_names: HashMap<u64, String>,
    pub notes: Notes,
    /// For each role, the slots whose key any record had.
    pub slots_seen: [u64; 3],
    /// For each role, the score columns and the parts of a compound id that any record had.
    pub listed_keys_seen: [BTreeSet<String>; 3],
    /// The rows' text, if it cannot be read from the input again. It is bound for the text store.
    pub texts: Vec<u8>,
    /// The lines that were blank, or held nothing that quis reads.
    pub junk_lines: u64,
    /// The names of a wide table's columns.
    pub wide_columns: BTreeSet<String>,
}

impl Batch {
    /// Adds the ratings to the digest of an input that has no bytes of its own.
    pub fn add_to_digest(&self, digest: &mut Xxh3) {
        let names = &self.vocabulary;
        (0..self.run_items.len()).for_each(|run| self.run_items.get(run).hash(digest));
        (&self.run_starts, names.row_kinds()).hash(digest);
        let spellings = (names.reviewers.spellings().iter().chain(names.dimensions.spellings()))
            .chain(names.versions.spellings().iter().chain(names.labels.spellings()))
            .chain(names.sources.spellings());
        spellings.for_each(|name| name.hash(digest));
        for row in (0..self.columns.len()).map(RowId::at) {
            let when = self.columns.round_and_time(row);
            let score = self.columns.score(row).map(f64::to_bits);
            (self.columns.row_kind_id(row), when.round(), when.time(), score).hash(digest);
        }
    }
}

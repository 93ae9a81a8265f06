//! Human rows, hashed to eight bytes each so that the state can remember them.
//!
//! The fingerprints are stored, so the way in which they are made is part of the state's format.

use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    ingest::{Id, ItemId, OptionalField, RowKind, Rows},
    state::Fingerprint,
};

/// Spreadsheets and data frames save these as an empty cell.
const BLANKS: [&str; 5] = ["n/a", "na", "#n/a", "nan", "null"];

/// A 32-bit hash of the item's id.
pub fn item_hash(rows: &Rows, item: ItemId) -> u64 {
    xxh3_64(rows.items.name(item).as_bytes()) >> 32
}

/// What a human row says, in a form that survives another file format. A row left blank says nothing.
fn row_kind_digest(rows: &Rows, row_kind: &RowKind) -> Option<u64> {
    let names = &rows.vocabulary;
    let word = row_kind.word.map(|word| names.labels.folded(word)).filter(|word| !BLANKS.contains(&word.as_str()));
    let says_something = row_kind.retracted || (row_kind.has_value() && (row_kind.has_score || word.is_some()));
    (row_kind.is_human_gold() && says_something).then(|| {
        let person = row_kind.reviewer.map(|person| names.reviewers.folded(person));
        let dimension = names.dimensions.folded(row_kind.dimension.unwrap_or(rows.unnamed.dimension));
        let version = names.versions.folded(row_kind.version.unwrap_or(rows.unnamed.version));
        let said =
            serde_json::json!([person, dimension, version, word, names.is_targeted(row_kind), row_kind.retracted]);
        xxh3_64(said.to_string().as_bytes())
    })
}

/// One for each human row, sorted.
///
/// Timestamps are left out, and scores are cut to single precision, since formats differ in how much of each they keep.
pub fn of_gold(rows: &Rows) -> Vec<Fingerprint> {
    let columns = &rows.columns;
    let row_kinds: Vec<_> =
        rows.vocabulary.row_kinds().iter().map(|row_kind| row_kind_digest(rows, row_kind)).collect();
    let row_kinds = &row_kinds;
    let of_item = |item: ItemId| {
        rows.of_item(item).filter_map(move |row| {
            let row_kind = row_kinds[columns.row_kind_id(row).index()]?;
            let score = columns.score(row).map_or(u32::MAX, |score| (score as f32 + 0.0).to_bits());
            let round = columns.round(row).unwrap_or(i32::MIN).cast_unsigned();
            let content = columns.optional(row, OptionalField::ContentHash).unwrap_or(0);
            let own = u128::from(score) | u128::from(round) << 32 | u128::from(content) << 64;
            Some(item_hash(rows, item) << 32 | xxh3_64_with_seed(&own.to_le_bytes(), row_kind) >> 32)
        })
    };
    let mut all: Vec<_> = (0..rows.items.len()).into_par_iter().map(ItemId::at).flat_map_iter(of_item).collect();
    all.par_sort_unstable();
    all
}

//! Carries the reviews of labelled items from the rows into the state, and back once they have left the log.
//!
//! They come back as ordinary rows, before anything is paired, so no question has to know where a review came from.

mod fingerprinted;
mod keep;
mod restore;

use foldhash::HashMap;
pub use keep::keep;
use rayon::prelude::*;
pub use restore::restore;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    ingest::{DimensionId, Id, ItemId, OptionalField, ReviewerId, RowKind, Rows, VersionId},
    settings::{Settings, fold},
    state::{Memory, Review, ReviewKind},
};

type CellKey = (ReviewerId, DimensionId, VersionId);

/// The hash under which the state knows an item.
fn item_hash(rows: &Rows, item: ItemId) -> u64 {
    xxh3_64(rows.items.name(item).as_bytes())
}

/// The optional fields that are kept, each under its name in the stored format.
fn kept_fields(settings: &Settings) -> Vec<(String, OptionalField)> {
    let fixed = [
        ("confidence", OptionalField::Confidence),
        ("cost", OptionalField::Cost),
        ("length", OptionalField::Length),
        ("length_a", OptionalField::LengthA),
        ("length_b", OptionalField::LengthB),
        ("author", OptionalField::Author),
        ("author_a", OptionalField::AuthorA),
        ("author_b", OptionalField::AuthorB),
        ("group", OptionalField::Group),
        ("content_hash", OptionalField::ContentHash),
    ];
    let slices = (0..).zip(&settings.by).map(|(at, name)| (format!("by.{}", fold(name)), OptionalField::Slice(at)));
    fixed.into_iter().map(|(name, field)| (name.into(), field)).chain(slices).collect()
}

/// The position of `entry`, which is added if it is new.
fn position<T: PartialEq>(table: &mut Vec<T>, entry: T) -> usize {
    table.iter().position(|own| *own == entry).unwrap_or_else(|| {
        table.push(entry);
        table.len() - 1
    })
}

fn is_logged_review(kind: &RowKind) -> bool {
    kind.is_review() && !kind.remembered
}

fn cell_key(rows: &Rows, kind: &RowKind) -> CellKey {
    let reviewer = kind.reviewer.unwrap_or(rows.unnamed.reviewer);
    (reviewer, kind.dimension.unwrap_or(rows.unnamed.dimension), kind.version.unwrap_or(rows.unnamed.version))
}

/// Tonight's reviews of the labelled items, indexed to tell which remembered ones the log still has.
struct LoggedReviews<'a> {
    rows: &'a Rows,
    /// The labelled items, under their hashes.
    items: HashMap<u64, ItemId>,
    /// The times of each cell's reviews of each.
    rated: HashMap<(ItemId, CellKey), Vec<Option<i64>>>,
}

impl<'a> LoggedReviews<'a> {
    fn new(rows: &'a Rows) -> Self {
        let is_labelled = |&item: &ItemId| rows.is_labelled(item);
        let labelled: Vec<_> = (0..rows.items.len()).into_par_iter().map(ItemId::at).filter(is_labelled).collect();
        let items = labelled.iter().map(|&item| (item_hash(rows, item), item)).collect();
        let mut rated = HashMap::<_, Vec<_>>::default();
        for item in labelled {
            for row in rows.of_item(item).filter(|&row| is_logged_review(rows.row_kind(row))) {
                rated.entry((item, cell_key(rows, rows.row_kind(row)))).or_default().push(rows.columns.time(row));
            }
        }
        Self { rows, items, rated }
    }

    /// `None` if no row has one of the names.
    fn cell_of(&self, kind: &ReviewKind) -> Option<CellKey> {
        let (names, unnamed) = (&self.rows.vocabulary, self.rows.unnamed);
        Some((
            kind.reviewer.as_ref().map_or(Some(unnamed.reviewer), |name| names.reviewers.find(name))?,
            kind.dimension.as_ref().map_or(Some(unnamed.dimension), |name| names.dimensions.find(name))?,
            kind.version.as_ref().map_or(Some(unnamed.version), |name| names.versions.find(name))?,
        ))
    }

    /// The remembered reviews that the log lacks.
    ///
    /// The log's row for the same item, cell and time is the same review, whatever it now says, so that a corrected
    /// mapping corrects the memory. Where either has no time, any row for that item and cell is.
    fn absent<'m>(&self, memory: &'m Memory) -> Vec<&'m Review> {
        let cells: Vec<_> = memory.kinds.iter().map(|kind| self.cell_of(kind)).collect();
        let times = |review: &Review| self.rated.get(&(*self.items.get(&review.item)?, cells[review.kind]?));
        let is_logged =
            |it: &Review| times(it).into_iter().flatten().any(|time| time.zip(it.time).is_none_or(|(a, b)| a == b));
        memory.reviews.iter().filter(|review| !is_logged(review)).collect()
    }
}

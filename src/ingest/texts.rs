//! Long text stays on disk, and is fetched only to be shown.

use std::io::{BufRead, BufReader, Seek, SeekFrom};

use super::{
    chunk::RawRecord,
    columns::OptionalField,
    input::FileAsOpened,
    names::{ItemId, RowId},
    record::SlotRecord,
    row_kind::Order,
    rows::Rows,
    text_store::TEXT_FIELDS,
};
use crate::report::Role;

/// The text of one row.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    pub content: Option<String>,
    pub evidence: Option<String>,
    pub content_hash: Option<String>,
}

impl Rows {
    /// The text of `row`, which is about `item`. It is empty if the file is gone, and has no rotated copy.
    pub fn texts(&self, item: ItemId, row: RowId) -> Texts {
        self.fetch(item, row).unwrap_or_default()
    }

    fn fetch(&self, item: ItemId, row: RowId) -> Option<Texts> {
        let offset = self.columns.optional(row, OptionalField::Place)? - 1;
        let input = self.input_of(row)?;
        let [content, evidence, content_hash] = match &input.verbatim {
            Some(file) => self.read_line_again(file, offset, item, row)?,
            // A row that a drill added belongs to no file, and its offset may be one in any.
            None if input.format.is_empty() => return None,
            None => self.text_store.read(offset).ok()?,
        };
        Some(Texts { content, evidence, content_hash })
    }

    /// The text on the line at `offset`, unless that line is no longer about `item`.
    fn read_line_again(
        &self,
        file: &FileAsOpened,
        offset: u64,
        item: ItemId,
        row: RowId,
    ) -> Option<[Option<String>; 3]> {
        let (mut file, mut line) = (file.find_again()?, String::new());
        file.seek(SeekFrom::Start(offset)).ok()?;
        BufReader::new(file).read_line(&mut line).ok()?;
        let mut record = SlotRecord::new(self.layouts.of(self.row_kind(row).role));
        record.read(RawRecord::Json(line.trim_start_matches('\u{feff}'))).ok()?;
        let is_same_item = record.item_id().ok()? == self.items.name(item);
        let [content, evidence, content_hash] = TEXT_FIELDS.map(|field| Some(record.get(field)?.text().into_owned()));
        is_same_item.then(|| [record.joined_content().or(content), evidence, content_hash])
    }

    /// What a person needs to see of the work that `rating` is about.
    pub fn content(&self, item: ItemId, rating: RowId) -> Option<String> {
        self.texts(item, self.content_row(item, rating)?).content
    }

    /// Of the item's rows whose content the rater may have seen, the one that is most like the `rating`.
    pub fn content_row(&self, item: ItemId, rating: RowId) -> Option<RowId> {
        let hash = |row| self.fact(item, row, OptionalField::ContentHash);
        let round = |row| self.columns.round(row);
        let may_have_seen = |&row: &RowId| match (hash(row), hash(rating)) {
            (Some(held), Some(judged)) if held != judged => false,
            (Some(_), Some(_)) if self.columns.optional(row, OptionalField::ContentHash).is_some() => true,
            _ => round(row).zip(round(rating)).is_none_or(|(held, judged)| held == judged),
        };
        let likeness = |&row: &RowId| {
            let row_kind = self.row_kind(row);
            let same_round = round(row).is_some() && round(row) == round(rating);
            // An items file cannot hold a reviewer's words, so it gives way only to the draft of the rating's round.
            let is_in_items = row_kind.role == Role::Items;
            let same_dimension = row_kind.dimension == self.row_kind(rating).dimension;
            let is_unswapped = row_kind.order != Some(Order::Ba);
            (
                same_round,
                is_in_items,
                same_dimension,
                is_unswapped,
                row == rating,
                self.columns.round_and_time(row),
                row,
            )
        };
        self.of_item(item).filter(|&row| self.row_kind(row).shows_content()).filter(may_have_seen).max_by_key(likeness)
    }
}

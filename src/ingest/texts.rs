//! Long text stays on disk, and is fetched only to be shown.

use std::io::{BufRead, BufReader, Seek, SeekFrom};

use super::{
    chunk::RawRecord,
    columns::OptionalField,
    input::FileAsOpened,
    names::{ItemId, RowId},
    record::SlotRecord,
    rows::Rows,
    text_store::TEXT_FIELDS,
};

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

    /// What a person needs to see: the content of `row`, else the item's latest.
    pub fn content(&self, item: ItemId, row: RowId) -> Option<String> {
        let shows = |row: &RowId| self.row_kind(*row).shows_content();
        let holder = Some(row)
            .filter(shows)
            .or_else(|| self.of_item(item).filter(shows).max_by_key(|&row| (self.columns.round_and_time(row), row)))?;
        self.texts(item, holder).content
    }
}

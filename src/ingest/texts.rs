//! Long text stays on disk, and is fetched only to be shown.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    sync::Mutex,
};

use super::{
    batch::without_mark,
    columns::OptionalField,
    json::Value,
    names::{ItemId, RowId},
    record::Record,
    rows::Rows,
};
use crate::{
    error::{Error, Result},
    settings::Field,
};

/// The text of one row.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    pub content: Option<String>,
    pub evidence: Option<String>,
    pub content_hash: Option<String>,
}

/// A nameless temporary file, for text from inputs that cannot be read a second time.
/// Each block lies at its own place, so those without text leave holes.
#[derive(Debug, Default)]
pub struct Spool(Mutex<Option<File>>);

impl Spool {
    pub fn keep(&self, place: u64, bytes: &[u8]) -> Result<()> {
        let write = |file: &mut File| {
            file.seek(SeekFrom::Start(place))?;
            file.write_all(bytes)?;
            // The next input's first line must not run on from this one's last.
            if bytes.ends_with(b"\n") { Ok(()) } else { file.write_all(b"\n") }
        };
        self.with_file(write).map_err(|cause| Error::writing(&std::env::temp_dir(), cause))
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.0.lock().map_err(|_| io::Error::other("an earlier write broke off"))?;
        match &mut *file {
            Some(file) => work(file),
            none => work(none.insert(tempfile::tempfile()?)),
        }
    }
}

fn line_at(file: &mut File, offset: u64) -> io::Result<String> {
    file.seek(SeekFrom::Start(offset))?;
    let mut line = String::new();
    BufReader::new(file).read_line(&mut line)?;
    Ok(line)
}

impl Rows {
    /// The text of `row`, which is about `item`. It is empty if the file has since been replaced.
    pub fn texts(&self, item: ItemId, row: RowId) -> Texts {
        self.fetch(item, row).unwrap_or_default()
    }

    fn fetch(&self, item: ItemId, row: RowId) -> Option<Texts> {
        let place = self.columns.optional(row, OptionalField::Place)? - 1;
        let input = self.input_of(row)?;
        let line = match &input.verbatim {
            Some(path) => line_at(&mut File::open(path).ok()?, place - input.place),
            None => self.spool.with_file(|file| line_at(file, place)),
        };
        let line = line.ok()?;
        let mut record = Record::new(self.layouts.of(self.row_kind(row).role));
        record.read(without_mark(&line)).ok()?;
        let text = |field| record.get(field).map(|value: Value| value.text().into_owned());
        (record.get(Field::Item)?.id().ok()? == self.items.name(item)).then(|| Texts {
            content: text(Field::Content),
            evidence: text(Field::Evidence),
            content_hash: text(Field::ContentHash),
        })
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

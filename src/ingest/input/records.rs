//! Turns the records of any format into rows.

use std::io;

use serde_json::Value;

use super::{
    exports::{self, Export},
    on_line,
    partition::Partition,
    pipe::Sender,
    row_too_long,
    wide::Wide,
};
use crate::{limits, settings::Settings};

/// Not an object, so the row parser counts it as malformed.
const MALFORMED: &[u8] = b"null";

/// Where a format's reader puts what it finds.
pub struct Records<'a> {
    pub settings: &'a Settings,
    /// The document around the records, as far as it has been read.
    pub envelope: Value,
    /// `None` until the first record has shown whether this is an export.
    export: Option<Option<&'static Export>>,
    partition: Option<Partition>,
    wide: Option<Wide>,
    /// How many records an export's reader has been given.
    number: u64,
    sender: &'a mut Sender,
}

impl<'a> Records<'a> {
    pub fn new(
        sender: &'a mut Sender,
        settings: &'a Settings,
        partition: Option<Partition>,
        wide: Option<Wide>,
    ) -> Self {
        Self { settings, envelope: Value::Null, export: None, partition, wide, sender, number: 0 }
    }

    /// Names a table's columns, which its records leave out where they are empty.
    pub fn columns<'n>(&mut self, names: impl Iterator<Item = &'n str>) -> io::Result<()> {
        let names: Vec<_> = names.collect();
        self.envelope = serde_json::json!({"columns": names});
        let Some(wide) = &mut self.wide else { return Ok(()) };
        names.into_iter().for_each(|name| wide.note_column(name));
        self.partition.iter().flat_map(Partition::names).for_each(|name| wide.note_column(name));
        wide.check_columns()
    }

    /// Takes one JSON value, with no line break in it, that began on `line`. A format with no lines gives 0.
    pub fn push(&mut self, line: u64, record: &[u8]) -> io::Result<()> {
        if record.len() > limits::ROW_BYTES {
            return Err(row_too_long(line));
        }
        if matches!(self.export, Some(None)) {
            return self.row(line, record);
        }
        let Ok(value @ Value::Object(_)) = serde_json::from_slice(record) else {
            return if self.export.is_some() { self.malformed(line) } else { self.row(line, record) };
        };
        let export = *self.export.get_or_insert_with(|| exports::recognise(&value, &self.envelope, self.settings));
        let Some(export) = export else { return self.row(line, record) };
        self.sender.format = export.name;
        self.number += 1;
        let Some(rows) = export.read(&value, record.len(), &self.envelope, self.number - 1)? else {
            return self.malformed(line);
        };
        rows.iter().try_for_each(|row| self.row(line, &serde_json::to_vec(row)?))
    }

    pub fn malformed(&mut self, line: u64) -> io::Result<()> {
        self.sender.send(line, MALFORMED)
    }

    fn row(&mut self, line: u64, row: &[u8]) -> io::Result<()> {
        let extended = self.partition.as_ref().and_then(|partition| partition.extend(row));
        let row = extended.as_deref().unwrap_or(row);
        let Some(wide) = &mut self.wide else { return self.sender.send(line, row) };
        match wide.ratings(row).map_err(|error| on_line(line.max(1), error))? {
            Some(ratings) => ratings.iter().try_for_each(|rating| self.sender.send(line, rating.as_bytes())),
            None => self.malformed(line),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.wide.map_or(Ok(()), |wide| wide.check_columns())
    }
}

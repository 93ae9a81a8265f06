//! What a format's reader hands to the row builder: chunks of records that can be read in parallel.

use std::{any::Any, io};

use serde_json::Value;
use typed_arena::Arena;

use super::{
    json::{self, JsonFault},
    notes::ReadProblem,
    value::FieldValue,
};

/// The chunks of one input, in order.
pub type Chunks = Box<dyn Iterator<Item = io::Result<Box<dyn Chunk>>> + Send>;

/// Some whole records of one input. Chunks are cut by one thread at a time, and read by any.
pub trait Chunk: Send {
    /// Hands each record to `sink`. Returns the number of lines in this chunk, which is added to the line numbers of
    /// later chunks, or 0 if the reader's line numbers already count from the start of the input.
    fn records<'a>(&'a self, arena: &'a ChunkArena, sink: &mut dyn RecordSink<'a>) -> io::Result<u64>;

    /// The size in bytes, against which the limit on expansion is measured.
    fn size(&self) -> usize;

    /// The document around the records, which the readers of some exports need.
    fn envelope(&self) -> &Value {
        &Value::Null
    }
}

/// One record, in the form that its format gives most cheaply.
#[derive(Clone, Copy)]
pub enum RawRecord<'r, 'a> {
    /// JSON text that has not been scanned yet, and may not be valid.
    Json(&'a str),
    /// An object that has been scanned or parsed.
    Object(FieldValue<'a>),
    /// A table's row: a value for each column.
    Cells { names: &'a [String], values: &'r [FieldValue<'a>] },
}

impl<'a> RawRecord<'_, 'a> {
    /// Visits each key with its value.
    pub fn members(self, mut visit: impl FnMut(FieldValue<'a>, FieldValue<'a>)) -> Result<(), JsonFault> {
        match self {
            Self::Json(text) => return Self::Object(json::parse(text)?).members(visit),
            Self::Object(object) if !object.is_object() => return Err(JsonFault::Syntax),
            Self::Object(object) => object.children(|key, value| visit(key.unwrap_or(FieldValue::Null), value)),
            Self::Cells { names, values } => {
                names.iter().zip(values).for_each(|(name, value)| visit(FieldValue::Text(name), *value));
            }
        }
        Ok(())
    }

    /// An owned copy, without a table's empty cells.
    pub fn to_tree(self) -> Result<Value, JsonFault> {
        let mut members = serde_json::Map::new();
        self.members(|key, value| {
            if value != FieldValue::Null || !matches!(self, Self::Cells { .. }) {
                members.insert(key.text().into_owned(), value.to_tree());
            }
        })?;
        Ok(members.into())
    }
}

/// Where a record is.
#[derive(Clone, Copy)]
pub struct RecordPlace {
    /// Its line, counted from 1 within its chunk. In a format without lines, each record counts as one.
    pub line: u64,
    /// Its offset in the input. Only JSON lines give one, since only they are read again for their text.
    pub offset: u64,
    /// Whether it was cut out of a JSON document. If such a record is broken, the next may not start where it seems to.
    pub is_in_document: bool,
}

impl RecordPlace {
    pub fn on_line(line: u64) -> Self {
        Self { line, offset: 0, is_in_document: false }
    }
}

/// Takes the records of one chunk. An error stops the chunk.
pub trait RecordSink<'a> {
    /// Takes a table's column names before its first row, and says which columns will be read.
    /// The reader may leave the others null.
    fn header(&mut self, names: &'a [String]) -> Vec<bool> {
        vec![true; names.len()]
    }

    fn record(&mut self, place: RecordPlace, record: RawRecord<'_, 'a>) -> io::Result<()>;

    /// Takes a line that should have been a record. `why` is called only for the first of its kind.
    fn malformed(&mut self, _line: u64, _problem: ReadProblem, _why: &dyn Fn() -> String) {}

    /// Takes note of something that might be taken for a rating, and is not read. `kind` is a plural.
    fn passed_over(&mut self, _line: u64, _kind: &str) {}

    /// Takes a line with nothing on it.
    fn blank(&mut self) {}
}

/// Owns the values that are made while a chunk is read, so that they can be borrowed like the chunk's own bytes.
#[derive(Default)]
pub struct ChunkArena {
    texts: Arena<u8>,
    trees: Arena<Value>,
    others: Arena<Box<dyn Any>>,
}

impl ChunkArena {
    pub fn text(&self, text: &str) -> &str {
        self.texts.alloc_str(text)
    }

    pub fn tree(&self, tree: Value) -> FieldValue<'_> {
        FieldValue::from(&*self.trees.alloc(tree))
    }

    pub fn hold<T: Any>(&self, value: T) -> &T {
        self.others.alloc(Box::new(value)).downcast_ref().expect("it has just been stored as this type")
    }

    /// The object or list that the text is, in JSON or as Python prints one.
    pub fn container_in<'a>(&'a self, text: &'a str) -> Option<FieldValue<'a>> {
        if !text.starts_with(['{', '[']) {
            return None;
        }
        json::parse(text).ok().or_else(|| json::parse(self.text(&json::from_python(text)?)).ok())
    }

    /// Borrowed text as it is, and owned text moved here.
    pub fn keep<'a>(&'a self, text: std::borrow::Cow<'a, str>) -> &'a str {
        match text {
            std::borrow::Cow::Borrowed(text) => text,
            std::borrow::Cow::Owned(text) => self.text(&text),
        }
    }
}

/// The first records of an input, as owned values.
#[derive(Default)]
pub struct RecordSample {
    pub records: Vec<Value>,
    /// A table's columns, which its records leave out where they are empty.
    pub columns: Vec<String>,
    most: usize,
}

impl RecordSample {
    pub fn of_at_most(most: usize) -> Self {
        Self { most, ..Self::default() }
    }

    pub fn is_full(&self) -> bool {
        self.records.len() >= self.most
    }

    /// Adds the chunk's first records. A fault in the chunk is left for the real reading to report.
    pub fn add(&mut self, chunk: &dyn Chunk) {
        drop(chunk.records(&ChunkArena::default(), self));
    }
}

impl<'a> RecordSink<'a> for RecordSample {
    fn header(&mut self, names: &'a [String]) -> Vec<bool> {
        self.columns = names.to_vec();
        vec![true; names.len()]
    }

    fn record(&mut self, _: RecordPlace, record: RawRecord<'_, 'a>) -> io::Result<()> {
        if !self.is_full() {
            self.records.extend(record.to_tree());
        }
        if self.is_full() { Err(io::Error::other("the sample is full")) } else { Ok(()) }
    }
}

/// How many records the chunk has. A fault in the chunk is left for the real reading to report.
pub fn count_records(chunk: &dyn Chunk) -> u64 {
    struct Counter(u64);

    impl<'a> RecordSink<'a> for Counter {
        fn header(&mut self, names: &'a [String]) -> Vec<bool> {
            vec![false; names.len()]
        }

        fn record(&mut self, _: RecordPlace, _: RawRecord<'_, 'a>) -> io::Result<()> {
            self.0 += 1;
            Ok(())
        }
    }

    let mut counter = Counter(0);
    drop(chunk.records(&ChunkArena::default(), &mut counter));
    counter.0
}

//! Hands the rows that an export's reader makes to the row builder.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use super::{
    errors::{not_utf8, on_line, row_too_long, too_deep},
    exports::{Export, FileExport},
};
use crate::{
    ingest::{
        chunk::{Chunk, ChunkArena, RawRecord, RecordPlace, RecordSink},
        json::JsonFault,
        notes::ReadProblem,
    },
    limits,
};

/// What an export's reader is told of a table, whose records leave out their empty cells.
pub fn envelope_of_table(columns: &[String]) -> Value {
    json!({"columns": columns})
}

/// A chunk of another tool's records.
pub struct ExportChunk {
    pub records: Box<dyn Chunk>,
    pub export: &'static Export,
    pub records_before: u64,
}

impl Chunk for ExportChunk {
    fn records<'a>(&'a self, arena: &'a ChunkArena, rows: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        let (envelope, number) = (self.records.envelope(), self.records_before);
        self.records.records(arena, &mut ExportSink { export: self.export, envelope, number, arena, rows })
    }

    fn size(&self) -> usize {
        self.records.size()
    }
}

/// Takes a tool's records, and passes on their rows.
struct ExportSink<'s, 'a> {
    export: &'static Export,
    envelope: &'a Value,
    /// The position of the next record in its input.
    number: u64,
    arena: &'a ChunkArena,
    rows: &'s mut dyn RecordSink<'a>,
}

impl<'a> RecordSink<'a> for ExportSink<'_, 'a> {
    fn header(&mut self, names: &'a [String]) -> Vec<bool> {
        self.envelope = self.arena.hold(envelope_of_table(names));
        vec![true; names.len()]
    }

    fn record(&mut self, place: RecordPlace, record: RawRecord<'_, 'a>) -> io::Result<()> {
        let rows = match record.to_tree() {
            Ok(tree) => self.export.read(&tree, record.size(), self.envelope, self.number),
            Err(JsonFault::TooDeep) => return Err(too_deep(place.line)),
            Err(JsonFault::Syntax) => Ok(None),
        };
        self.number += 1;
        send_rows(rows.map_err(|error| on_line(place.line, error))?, self.export.name, place, self.arena, self.rows)
    }

    fn malformed(&mut self, line: u64, problem: ReadProblem, why: &dyn Fn() -> String) {
        self.rows.malformed(line, problem, why);
    }

    fn blank(&mut self) {
        self.rows.blank();
    }
}

/// Passes on the rows of one record. `None` stands for a record that the tool's reader did not understand.
fn send_rows<'a>(
    rows: Option<Vec<Value>>,
    tool: &str,
    place: RecordPlace,
    arena: &'a ChunkArena,
    sink: &mut dyn RecordSink<'a>,
) -> io::Result<()> {
    let Some(rows) = rows else {
        sink.malformed(place.line, ReadProblem::Malformed, &|| format!("it is not a record as {tool} writes them"));
        return Ok(());
    };
    rows.into_iter().try_for_each(|row| sink.record(place, RawRecord::Object(arena.tree(row))))
}

/// A whole file that is one record, such as a review in Markdown.
pub struct FileExportChunk {
    export: &'static FileExport,
    path: PathBuf,
    text: String,
}

impl FileExportChunk {
    pub fn read(export: &'static FileExport, path: &Path, content: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        if content.take(limits::ROW_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::ROW_BYTES {
            return Err(row_too_long(1));
        }
        Ok(Self { export, path: path.into(), text: String::from_utf8(bytes).map_err(|_| not_utf8(1))? })
    }
}

impl Chunk for FileExportChunk {
    fn records<'a>(&'a self, arena: &'a ChunkArena, sink: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        let rows = (self.export.rows)(&self.path, &self.text);
        send_rows(rows, self.export.name, RecordPlace::on_line(1), arena, sink).map(|()| 1)
    }

    fn size(&self) -> usize {
        self.text.len()
    }
}

//! Hands the rows that an export's reader makes to the row builder.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::{Value, json};

use super::{
    errors::{check_fault, not_utf8, on_line, row_too_long},
    exports::{Census, Export, FileExport, Pass, RecordRows, Surroundings},
};
use crate::{
    ingest::{
        chunk::{Chunk, ChunkArena, RawRecord, RecordPlace, RecordSink},
        notes::ReadProblem,
    },
    limits,
};

/// What an export's reader is told of a table, whose records leave out their empty cells.
pub fn envelope_of_table(columns: &[String]) -> Value {
    json!({"columns": columns})
}

/// An input that holds another tool's records.
#[derive(Clone)]
pub struct ExportFile {
    pub name: Arc<str>,
    pub export: &'static Export,
    pub census: Arc<Census>,
}

impl ExportFile {
    /// Adds the chunk's records to `census`. A fault in the chunk is left for the real reading to report.
    pub fn count(&self, chunk: &dyn Chunk, census: &mut Census) {
        let arena = ChunkArena::default();
        let target = Target::Census(census);
        let mut sink = ExportSink { file: self, envelope: chunk.envelope(), number: 0, arena: &arena, target };
        drop(chunk.records(&arena, &mut sink));
    }
}

/// A chunk of another tool's records.
pub struct ExportChunk {
    pub records: Box<dyn Chunk>,
    pub file: ExportFile,
    pub records_before: u64,
}

impl Chunk for ExportChunk {
    fn records<'a>(&'a self, arena: &'a ChunkArena, rows: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        let (envelope, number) = (self.records.envelope(), self.records_before);
        self.records
            .records(arena, &mut ExportSink { file: &self.file, envelope, number, arena, target: Target::Rows(rows) })
    }

    fn size(&self) -> usize {
        self.records.size()
    }
}

/// Where a tool's records go, in the first pass and in the second.
enum Target<'s, 'a> {
    Census(&'s mut Census),
    Rows(&'s mut dyn RecordSink<'a>),
}

/// Takes a tool's records, and passes on their rows.
struct ExportSink<'s, 'a> {
    file: &'a ExportFile,
    envelope: &'a Value,
    /// The position of the next record in its input.
    number: u64,
    arena: &'a ChunkArena,
    target: Target<'s, 'a>,
}

impl<'a> RecordSink<'a> for ExportSink<'_, 'a> {
    fn header(&mut self, names: &'a [String]) -> Vec<bool> {
        self.envelope = self.arena.hold(envelope_of_table(names));
        vec![true; names.len()]
    }

    fn record(&mut self, place: RecordPlace, record: RawRecord<'_, 'a>) -> io::Result<()> {
        let ExportFile { name, export, census } = self.file;
        // No reader understands null, so a record that is not an object counts as malformed.
        let tree = record.to_tree().or_else(|fault| check_fault(fault, record, place).map(|()| Value::Null))?;
        for (record, envelope) in export.records_in(&tree, self.envelope) {
            let around = Surroundings { file: name, envelope, number: self.number };
            let read = |pass| export.read(record, around, pass).map_err(|error| on_line(place.line, error));
            match &mut self.target {
                Target::Census(counted) => drop(read(Pass::Counting(counted))?),
                Target::Rows(rows) => send_rows(read(Pass::Reading(census))?, place, self.arena, *rows)?,
            }
        }
        self.number += 1;
        Ok(())
    }

    fn malformed(&mut self, line: u64, problem: ReadProblem, why: &dyn Fn() -> String) {
        if let Target::Rows(rows) = &mut self.target {
            rows.malformed(line, problem, why);
        }
    }

    fn passed_over(&mut self, line: u64, kind: &str) {
        if let Target::Rows(rows) = &mut self.target {
            rows.passed_over(line, kind);
        }
    }

    fn blank(&mut self) {
        if let Target::Rows(rows) = &mut self.target {
            rows.blank();
        }
    }
}

/// Passes on what one record came to.
fn send_rows<'a>(
    record: RecordRows,
    place: RecordPlace,
    arena: &'a ChunkArena,
    sink: &mut dyn RecordSink<'a>,
) -> io::Result<()> {
    if let Some(why) = record.fault {
        sink.malformed(place.line, ReadProblem::Malformed, &|| why.clone());
    }
    record.passed_over.iter().for_each(|kind| sink.passed_over(place.line, kind));
    record.rows.into_iter().try_for_each(|row| sink.record(place, RawRecord::Object(arena.tree(row))))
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
        let record = match (self.export.rows)(&self.path, &self.text) {
            Some(rows) => RecordRows { rows, ..RecordRows::default() },
            None => RecordRows::not_understood(None, self.export.name),
        };
        send_rows(record, RecordPlace::on_line(1), arena, sink).map(|()| 1)
    }

    fn size(&self) -> usize {
        self.text.len()
    }
}

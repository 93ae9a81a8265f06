//! An open input: its format has been recognised, and its chunks can be taken in order.

use std::{collections::VecDeque, io, path::PathBuf};

use serde_json::Value;

use super::{
    bytes::{InputBytes, RawReader},
    errors::catching_panics,
    export_chunk::{ExportChunk, FileExportChunk, envelope_of_table},
    exports::{self, Export},
    formats,
    pandas_json::{FrameChunk, FrameLayout},
    request::ReadRequest,
    source::Source,
};
use crate::ingest::chunk::{Chunk, Chunks, RecordSample, count_records};

/// How many chunks are searched for the first record. An input with no record by then is taken as plain rows.
const CHUNKS_SEARCHED: usize = 8;

/// What an input's records are, as its first one shows.
#[derive(Clone, Copy)]
enum RecordContent {
    Rows,
    Export(&'static Export),
    Frame(FrameLayout),
}

pub struct OpenInput {
    /// The name of the format, or of the tool whose export this is.
    pub format: &'static str,
    /// The file that holds the records as plain JSON lines, offset for offset, so that one can be read again.
    pub verbatim: Option<PathBuf>,
    /// A table's columns, or else the keys of the first record.
    pub first_keys: Vec<String>,
    content: RecordContent,
    /// The chunks that were cut in the search for the first record.
    peeked: VecDeque<Box<dyn Chunk>>,
    chunks: Chunks,
    raw: Option<RawReader>,
    /// Counted only in an export.
    records_so_far: u64,
}

/// What is known of an input once it has all been read.
pub struct InputEnd {
    pub format: &'static str,
    /// The XXH3 of its raw bytes, if it has bytes.
    pub digest: Option<u64>,
    pub verbatim: Option<PathBuf>,
}

impl OpenInput {
    pub fn open(source: &Source, request: ReadRequest) -> io::Result<Self> {
        let request = ReadRequest { sheet: source.sheet.as_deref().or(request.sheet), ..request };
        catching_panics(|| {
            let mut input = Self::open_format(source, request)?;
            input.look_at_first_record(request)?;
            Ok(input)
        })
    }

    fn new(format: &'static str, chunks: Chunks, raw: Option<RawReader>) -> Self {
        let (first_keys, peeked, content) = (Vec::new(), VecDeque::new(), RecordContent::Rows);
        Self { format, verbatim: None, first_keys, content, peeked, chunks, raw, records_so_far: 0 }
    }

    fn open_format(source: &Source, request: ReadRequest) -> io::Result<Self> {
        #[cfg(feature = "columnar")]
        if let Some(table) = source.arrow_table() {
            return Ok(Self::new("arrow", table.chunks(request.settings)?, None));
        }
        let (stream, path) = source.open()?;
        let raw = RawReader::new(stream);
        let bytes = InputBytes::decompressed(raw.clone(), path)?;
        if let Some(path) = source.path()
            && let Some(export) = exports::by_path(path)
        {
            let chunk = FileExportChunk::read(export, path, bytes.decoded(request.settings)?)?;
            return Ok(Self::new(export.name, Box::new(std::iter::once(Ok(Box::new(chunk) as _))), Some(raw)));
        }
        let (reader, bytes) = formats::recognise(bytes, &source.name, request)?;
        let (format, verbatim) = (reader.name, bytes.verbatim().filter(|_| reader.name == formats::JSONL.name));
        Ok(Self { verbatim, ..Self::new(format, (reader.open)(bytes, request)?, Some(raw)) })
    }

    fn look_at_first_record(&mut self, request: ReadRequest) -> io::Result<()> {
        let mut sample = RecordSample::of_at_most(1);
        while !sample.is_full() && self.peeked.len() < CHUNKS_SEARCHED {
            let chunk = match self.chunks.next() {
                Some(Ok(chunk)) => chunk,
                // The error waits for its turn, so that its line is counted on from the chunks before it.
                Some(Err(cause)) if !self.peeked.is_empty() => {
                    self.chunks = Box::new(std::iter::once(Err(cause)));
                    break;
                }
                Some(Err(cause)) => return Err(cause),
                None => break,
            };
            sample.add(&*chunk);
            self.peeked.push_back(chunk);
        }
        self.first_keys = sample.columns.clone();
        let (Some(record @ Value::Object(members)), Some(chunk)) = (sample.records.first(), self.peeked.back()) else {
            return Ok(());
        };
        let is_table = !sample.columns.is_empty();
        if !is_table {
            self.first_keys.extend(members.keys().cloned());
        }
        if self.first_keys.iter().any(|key| request.has_rows_under(key)) {
            return Ok(());
        }
        let envelope = if is_table { &envelope_of_table(&sample.columns) } else { chunk.envelope() };
        if let Some(export) = exports::recognise(record, envelope, request.settings) {
            (self.content, self.format, self.verbatim) = (RecordContent::Export(export), export.name, None);
        } else if let Some(layout) = FrameLayout::of(members, request.settings).filter(|_| !is_table) {
            (self.content, self.format, self.verbatim) = (RecordContent::Frame(layout), formats::JSON.name, None);
            self.first_keys = layout.columns(members);
        }
        Ok(())
    }

    pub fn is_export(&self) -> bool {
        matches!(self.content, RecordContent::Export(_))
    }

    pub fn next_chunk(&mut self) -> io::Result<Option<Box<dyn Chunk>>> {
        let next = match self.peeked.pop_front() {
            Some(chunk) => Some(chunk),
            None => catching_panics(|| self.chunks.next().transpose())?,
        };
        Ok(next.map(|records| match self.content {
            RecordContent::Rows => records,
            RecordContent::Frame(layout) => Box::new(FrameChunk { frames: records, layout }),
            RecordContent::Export(export) => {
                let records_before = self.records_so_far;
                self.records_so_far += count_records(&*records);
                Box::new(ExportChunk { records, export, records_before })
            }
        }))
    }

    /// How many of the input's own bytes have been read, if it has bytes.
    pub fn bytes_read(&self) -> Option<u64> {
        self.raw.as_ref().map(RawReader::bytes_read)
    }

    /// Ends an input whose chunks have all been taken.
    pub fn finish(self) -> io::Result<InputEnd> {
        let digest = self.raw.map(RawReader::digest_to_end).transpose()?;
        Ok(InputEnd { format: self.format, digest, verbatim: self.verbatim })
    }
}

//! An open input: its format has been recognised, and its chunks can be taken in order.

use std::{collections::VecDeque, io, sync::Arc};

use serde_json::Value;

use super::{
    bytes::{InputBytes, RawReader},
    column_names,
    errors::catching_panics,
    export_chunk::{ExportChunk, ExportFile, FileExportChunk, envelope_of_table},
    exports::{self, Census},
    file_as_opened::FileAsOpened,
    formats,
    pandas_json::{FrameChunk, FrameLayout},
    request::ReadRequest,
    source::Source,
};
use crate::ingest::chunk::{Chunk, Chunks, RecordSample, count_records};

/// How many chunks are searched for the first record. An input with no record by then is taken as plain rows.
const CHUNKS_SEARCHED: usize = 8;

/// How many of the first records are searched for one that is not an empty page.
const PAGES_SEARCHED: usize = 100;

pub struct OpenInput {
    /// The name of the format, or of the tool whose export this is.
    pub format: &'static str,
    /// The file that holds the records as plain JSON lines, offset for offset, so that one can be read again.
    pub verbatim: Option<FileAsOpened>,
    /// A table's columns, or else the keys of the first record.
    pub first_keys: Vec<String>,
    /// Set if the records are another tool's.
    pub(super) export: Option<ExportFile>,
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
    pub verbatim: Option<FileAsOpened>,
}

impl OpenInput {
    pub fn open(source: &Source, request: ReadRequest) -> io::Result<Self> {
        let request = ReadRequest { sheet: source.sheet.as_deref().or(request.sheet), ..request };
        catching_panics(|| {
            let mut input = Self::open_format(source, request)?;
            input.look_at_first_record(source, request)?;
            Ok(input)
        })
    }

    fn new(format: &'static str, chunks: Chunks, raw: Option<RawReader>) -> Self {
        let (first_keys, peeked) = (Vec::new(), VecDeque::new());
        Self { format, verbatim: None, first_keys, export: None, peeked, chunks, raw, records_so_far: 0 }
    }

    fn open_format(source: &Source, request: ReadRequest) -> io::Result<Self> {
        #[cfg(feature = "columnar")]
        if let Some(table) = source.arrow_table() {
            return Ok(Self::new("arrow", table.chunks(request.settings)?, None));
        }
        let (stream, file) = source.open()?;
        let raw = RawReader::new(stream);
        let bytes = InputBytes::decompressed(raw.clone(), file)?;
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

    /// Cuts one more chunk before its turn. Returns false if there is none.
    fn peek(&mut self) -> io::Result<bool> {
        match catching_panics(|| self.chunks.next().transpose()) {
            Ok(Some(chunk)) => {
                self.peeked.push_back(chunk);
                return Ok(true);
            }
            Ok(None) => self.chunks = Box::new(std::iter::empty()),
            Err(cause) if self.peeked.is_empty() => return Err(cause),
            // The error waits for its turn, so that its line is counted on from the chunks before it.
            Err(cause) => self.chunks = Box::new(std::iter::once(Err(cause))),
        }
        Ok(false)
    }

    /// Finds out whether the records are rows, whole data frames or another tool's.
    fn look_at_first_record(&mut self, source: &Source, request: ReadRequest) -> io::Result<()> {
        let settings = request.settings;
        let mut sample = RecordSample::of_at_most(1);
        while !sample.is_full() && self.peeked.len() < CHUNKS_SEARCHED && self.peek()? {
            self.peeked.back().into_iter().for_each(|chunk| sample.add(&**chunk));
        }
        self.first_keys = sample.columns.clone();
        let Some(Value::Object(members)) = sample.records.first() else { return Ok(()) };
        if sample.columns.is_empty() {
            self.first_keys.extend(members.keys().cloned());
        }
        if self.first_keys.iter().any(|key| request.has_rows_under(key)) {
            return Ok(());
        }
        if let Some(layout) = FrameLayout::of(members, settings).filter(|_| sample.columns.is_empty()) {
            self.first_keys = layout.columns(members);
            self.take_frames_apart(layout);
            sample = self.sample_last_peeked(1);
        } else if exports::is_empty_page(&sample.records[0], settings) {
            // Where the path names the item, a file without ratings is a review that was not given.
            if source.path_values.iter().any(|value| column_names::is_item(&value.name, settings)) {
                return Ok(());
            }
            sample = self.sample_last_peeked(PAGES_SEARCHED);
        }
        let filled = sample.records.iter().find(|record| !exports::is_empty_page(record, settings));
        let Some((record, chunk)) = filled.or(sample.records.first()).zip(self.peeked.back()) else { return Ok(()) };
        let envelope = if sample.columns.is_empty() { chunk.envelope() } else { &envelope_of_table(&sample.columns) };
        if let Some(export) = exports::recognise(record, envelope, settings) {
            self.export = Some(ExportFile { name: source.name.as_str().into(), export, census: Arc::default() });
            self.format = export.name;
            self.verbatim = None;
        }
        Ok(())
    }

    fn sample_last_peeked(&self, most: usize) -> RecordSample {
        let mut sample = RecordSample::of_at_most(most);
        self.peeked.back().into_iter().for_each(|chunk| sample.add(&**chunk));
        sample
    }

    fn take_frames_apart(&mut self, layout: FrameLayout) {
        let as_rows = move |frames| Box::new(FrameChunk { frames, layout }) as Box<dyn Chunk>;
        let later = std::mem::replace(&mut self.chunks, Box::new(std::iter::empty()));
        self.chunks = Box::new(later.map(move |chunk| chunk.map(as_rows)));
        self.peeked = self.peeked.drain(..).map(as_rows).collect();
        self.format = formats::JSON.name;
        self.verbatim = None;
    }

    pub fn is_export(&self) -> bool {
        self.export.is_some()
    }

    /// Adds an export's records to `census`.
    pub(super) fn count_into(self, census: &mut Census) -> io::Result<()> {
        let Some(file) = self.export else { return Ok(()) };
        let mut chunks = self.peeked.into_iter().map(Ok).chain(self.chunks);
        while let Some(chunk) = catching_panics(|| chunks.next().transpose())? {
            crate::interrupt::checkpoint();
            file.count(&*chunk, census);
        }
        Ok(())
    }

    pub fn next_chunk(&mut self) -> io::Result<Option<Box<dyn Chunk>>> {
        if self.peeked.is_empty() {
            self.peek()?;
        }
        let Some(records) = self.peeked.pop_front() else { return Ok(None) };
        let Some(file) = self.export.clone() else { return Ok(Some(records)) };
        let records_before = self.records_so_far;
        self.records_so_far += count_records(&*records);
        Ok(Some(Box::new(ExportChunk { records, file, records_before })))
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

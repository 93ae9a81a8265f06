//! Records that were cut out of a JSON document.

use std::{io, sync::Arc};

use serde_json::Value;

use crate::ingest::{
    chunk::{Chunk, ChunkArena, RawRecord, RecordPlace, RecordSink},
    input::errors::not_utf8,
};

const CHUNK_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct JsonChunk {
    text: Vec<u8>,
    /// The line of the input on which each record starts, and where the record ends in `text`.
    records: Vec<(u64, usize)>,
    envelope: Arc<Value>,
}

impl JsonChunk {
    pub fn new(envelope: Arc<Value>) -> Self {
        Self { envelope, ..Self::default() }
    }

    pub fn push(&mut self, line: u64, record: &[u8]) {
        self.text.extend_from_slice(record);
        self.records.push((line, self.text.len()));
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.text.len() >= CHUNK_BYTES
    }
}

impl Chunk for JsonChunk {
    fn records<'a>(&'a self, _: &'a ChunkArena, sink: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        let text = simdutf8::compat::from_utf8(&self.text).map_err(|cause| {
            let broken = self.records.iter().find(|&&(_, end)| end > cause.valid_up_to());
            not_utf8(broken.map_or(1, |&(line, _)| line))
        })?;
        let mut start = 0;
        for &(line, end) in &self.records {
            let record = &text[std::mem::replace(&mut start, end)..end];
            sink.record(RecordPlace { is_in_document: true, ..RecordPlace::on_line(line) }, RawRecord::Json(record))?;
        }
        // The lines are already counted from the start of the input.
        Ok(0)
    }

    fn size(&self) -> usize {
        self.text.len()
    }

    fn envelope(&self) -> &Value {
        &self.envelope
    }
}

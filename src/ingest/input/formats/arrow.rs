//! Arrow IPC files and streams, a batch at a time.

use std::{
    io::{self, BufRead, BufReader},
    sync::{Arc, mpsc},
    thread,
};

use arrow::{
    array::RecordBatchReader,
    ipc::reader::{FileReader, StreamReader},
};

use super::{
    arrow_messages::{Messages, WHAT, check_file},
    columnar::{TableSchema, flatten},
};
use crate::{
    ingest::{
        chunk::{Chunk, Chunks},
        input::{
            bytes::InputBytes,
            errors::{catching_panics, damaged},
            request::ReadRequest,
        },
    },
    settings::Settings,
};

pub fn open(bytes: InputBytes, request: ReadRequest) -> io::Result<Chunks> {
    if bytes.head().starts_with(b"ARROW1") {
        let mut file = bytes.into_file()?;
        check_file(&mut file)?;
        let mut batches = FileReader::try_new_buffered(file, None).map_err(|cause| damaged(WHAT, cause))?;
        let schema = TableSchema::new(&batches.schema(), request.settings)?;
        return read_ahead(move || next_chunks(&mut batches, &schema));
    }
    let mut streams = Streams::new(Box::new(BufReader::new(bytes)), request.settings)?;
    read_ahead(move || streams.next_chunks())
}

/// Decodes the next batch on a thread of its own, so that no thread that builds rows has to wait for it.
fn read_ahead(
    mut next: impl FnMut() -> io::Result<Option<Vec<Box<dyn Chunk>>>> + Send + 'static,
) -> io::Result<Chunks> {
    let (sender, batches) = mpsc::sync_channel(0);
    thread::Builder::new().name("arrow".into()).spawn(move || {
        while let Some(chunks) = catching_panics(&mut next).transpose() {
            let has_failed = chunks.is_err();
            if sender.send(chunks).is_err() || has_failed {
                break;
            }
        }
    })?;
    Ok(flatten(batches.into_iter()))
}

fn next_chunks(
    batches: &mut impl RecordBatchReader,
    schema: &Arc<TableSchema>,
) -> io::Result<Option<Vec<Box<dyn Chunk>>>> {
    let batch = batches.next().transpose().map_err(|cause| damaged(WHAT, cause))?;
    batch.map(|batch| schema.chunks_of(batch)).transpose()
}

type ByteSource = Box<dyn BufRead + Send>;

/// Streams that follow one another in one input. Each has its own schema.
struct Streams {
    batches: StreamReader<Messages<ByteSource>>,
    schema: Arc<TableSchema>,
    settings: Settings,
}

impl Streams {
    fn new(bytes: ByteSource, settings: &Settings) -> io::Result<Self> {
        let batches = StreamReader::try_new(Messages::new(bytes), None).map_err(|cause| damaged(WHAT, cause))?;
        Ok(Self { schema: TableSchema::new(&batches.schema(), settings)?, batches, settings: settings.clone() })
    }

    fn next_chunks(&mut self) -> io::Result<Option<Vec<Box<dyn Chunk>>>> {
        loop {
            let chunks = next_chunks(&mut self.batches, &self.schema)?;
            let bytes = self.batches.get_mut().stream_mut();
            if chunks.is_some() || bytes.fill_buf()?.is_empty() {
                return Ok(chunks);
            }
            *self = Self::new(std::mem::replace(bytes, Box::new(io::empty())), &self.settings)?;
        }
    }
}

//! Arrow IPC files and streams, a batch at a time.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader},
    sync::{Arc, mpsc},
    thread,
};

use arrow::{
    buffer::Buffer,
    ipc::reader::{FileReader, StreamDecoder},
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

/// Rows are built from the end of one batch and the start of the next, while a third is read.
const BODIES_IN_USE: usize = 3;

pub fn open(bytes: InputBytes, request: ReadRequest) -> io::Result<Chunks> {
    if bytes.head().starts_with(b"ARROW1") {
        let mut file = bytes.into_file()?;
        check_file(&mut file)?;
        let mut batches = FileReader::try_new_buffered(file, None).map_err(|cause| damaged(WHAT, cause))?;
        let schema = TableSchema::new(&batches.schema(), request.settings)?;
        return read_ahead(move || {
            let batch = batches.next().transpose().map_err(|cause| damaged(WHAT, cause))?;
            batch.map(|batch| schema.chunks_of(batch)).transpose()
        });
    }
    let (bytes, settings) = (BufReader::new(bytes), request.settings.clone());
    let mut streams = Streams { bytes, settings, stream: Stream::default(), bodies: VecDeque::new() };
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

/// Streams that follow one another in one input. Each has its own schema.
struct Streams {
    bytes: BufReader<InputBytes>,
    settings: Settings,
    stream: Stream,
    /// The bodies of the last messages. Reusing one that is done with saves the system clearing fresh pages.
    bodies: VecDeque<Buffer>,
}

#[derive(Default)]
struct Stream {
    messages: Messages,
    decoder: StreamDecoder,
    schema: Option<Arc<TableSchema>>,
}

impl Streams {
    fn next_chunks(&mut self) -> io::Result<Option<Vec<Box<dyn Chunk>>>> {
        loop {
            let Stream { messages, decoder, schema } = &mut self.stream;
            let oldest = (self.bodies.len() >= BODIES_IN_USE).then(|| self.bodies.pop_front()).flatten();
            let mut body = oldest.and_then(|body| body.into_vec().ok()).unwrap_or_default();
            let Some(header) = messages.read(&mut self.bytes, &mut body)? else {
                schema.as_ref().ok_or_else(|| damaged(WHAT, "a stream has no schema"))?;
                if self.bytes.fill_buf()?.is_empty() {
                    return Ok(None);
                }
                self.stream = Stream::default();
                continue;
            };
            let body = Buffer::from_vec(body);
            self.bodies.extend(Some(body.clone()).filter(|body| !body.is_empty()));
            let mut decode = |mut part| decoder.decode(&mut part).map_err(|cause| damaged(WHAT, cause));
            let batch = decode(Buffer::from_vec(header))?.or(decode(body)?);
            if let (None, Some(declared)) = (&schema, decoder.schema()) {
                *schema = Some(TableSchema::new(&declared, &self.settings)?);
            }
            if let Some((batch, schema)) = batch.zip(schema.as_ref()) {
                return schema.chunks_of(batch).map(Some);
            }
        }
    }
}

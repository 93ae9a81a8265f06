//! JSON documents: an array of records, an object around such an array, or records printed over several lines.

use std::{
    io::{self, BufRead, BufReader},
    sync::{Arc, mpsc},
    thread,
};

use serde_json::Value;

use super::{json_chunk::JsonChunk, json_stream::JsonStream, jsonl::filled_lines};
use crate::ingest::{
    chunk::{Chunk, Chunks},
    input::{
        bytes::{HEAD_BYTES, InputBytes},
        column_names,
        errors::catching_panics,
        exports,
        request::ReadRequest,
    },
    json,
};

const CHUNKS_IN_FLIGHT: usize = 4;

/// Where an object commonly keeps a list of plain rows.
const PLAIN_LISTS: [&str; 6] = ["data", "rows", "records", "results", "ratings", "items"];

fn lists() -> impl Iterator<Item = &'static str> {
    PLAIN_LISTS.into_iter().chain(exports::lists())
}

/// Whether the text is JSON, but not a record a line.
pub fn is_document(head: &[u8], claimed: Option<&str>, request: ReadRequest) -> bool {
    let mut lines = filled_lines(head);
    let (Some(first), second) = (lines.next(), lines.next()) else { return false };
    let named_json = claimed == Some("json");
    let object_follows = second.is_some_and(|line| line.starts_with(b"{"));
    let value = str::from_utf8(first).ok().and_then(|line| Some(json::parse(line).ok()?.to_tree()));
    match (first[0], &value) {
        (b'[', Some(_)) if object_follows => false,
        (b'[', _) => named_json || matches!(head.trim_ascii_start()[1..].trim_ascii_start(), [] | [b'{' | b']', ..]),
        (b'{', Some(object)) => lists().any(|path| {
            let first = path.split('.').fold(object, |value, key| &value[key]).get(0);
            first.is_some_and(|first| is_list_of_records(path, first, object, request))
        }),
        (b'{', None) if second.is_none() => named_json || (claimed.is_none() && head.len() == HEAD_BYTES),
        (b'{', None) => first.ends_with(b"[") || (!object_follows && (first.ends_with(b"{") || first.ends_with(b","))),
        _ => false,
    }
}

/// Tells a list of records from a list that is a field of one row.
fn is_list_of_records(path: &str, first: &Value, around: &Value, request: ReadRequest) -> bool {
    if request.has_rows_under(path) {
        return false;
    }
    let settings = request.settings;
    let names_item =
        |value: &Value| value.as_object().is_some_and(|row| row.keys().any(|key| column_names::is_item(key, settings)));
    // Settings that say where the rows are take the place of an export's reader.
    let export = exports::recognise(first, around, settings).filter(|_| request.outer_list.is_none());
    let exported = export.is_some_and(|export| export.lists.contains(&path));
    exported || (PLAIN_LISTS.contains(&path) && first.is_object() && !names_item(around))
}

/// The document is walked on a thread of its own, since a recursive walk cannot pause between chunks.
pub fn open(bytes: InputBytes, request: ReadRequest) -> io::Result<Chunks> {
    let (settings, outer_list) = (request.settings.clone(), request.outer_list.map(String::from));
    let (sender, chunks) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
    thread::Builder::new().name("json".into()).spawn(move || {
        let mut walker = DocumentWalker {
            stream: JsonStream::new(BufReader::with_capacity(64 << 10, bytes)),
            request: ReadRequest { outer_list: outer_list.as_deref(), ..ReadRequest::new(&settings) },
            envelope: Arc::default(),
            chunk: JsonChunk::default(),
            sender,
            unwrapped: false,
        };
        if let Err(cause) = catching_panics(|| walker.documents()) {
            // If nobody is listening, the reading has already failed.
            drop(walker.sender.send(Err(cause)));
        }
    })?;
    Ok(Box::new(chunks.into_iter()))
}

struct DocumentWalker<'a, R> {
    stream: JsonStream<R>,
    request: ReadRequest<'a>,
    /// The document around the records, as far as it has been read.
    envelope: Arc<Value>,
    /// The records that have yet to be sent.
    chunk: JsonChunk,
    sender: mpsc::SyncSender<io::Result<Box<dyn Chunk>>>,
    /// Whether the current top-level value has turned out to hold records, and so is not one itself.
    unwrapped: bool,
}

impl<R: BufRead> DocumentWalker<'_, R> {
    /// Sends the records of every top-level value.
    fn documents(&mut self) -> io::Result<()> {
        while let Some(next) = self.stream.peek()? {
            let line = self.stream.line;
            self.stream.kept.clear();
            self.unwrapped = next == b'[';
            self.set_envelope(Value::Null)?;
            match next {
                b'[' => self.array("")?,
                b'{' => self.object("")?,
                _ => return Err(self.stream.fault("expected `[` or `{`")),
            }
            if !self.unwrapped {
                self.push_record(line, 0)?;
            }
        }
        self.send_chunk()
    }

    /// Takes the record that the stream has kept from `start` on.
    fn push_record(&mut self, line: u64, start: usize) -> io::Result<()> {
        self.chunk.push(line, &self.stream.kept[start..]);
        self.stream.kept.clear();
        if self.chunk.is_full() { self.send_chunk() } else { Ok(()) }
    }

    /// The records of one chunk share their envelope, so a new envelope starts a new chunk.
    fn set_envelope(&mut self, envelope: Value) -> io::Result<()> {
        if *self.envelope == envelope {
            return Ok(());
        }
        self.envelope = Arc::new(envelope);
        self.send_chunk()
    }

    fn send_chunk(&mut self) -> io::Result<()> {
        let chunk = std::mem::replace(&mut self.chunk, JsonChunk::new(self.envelope.clone()));
        if chunk.is_empty() {
            return Ok(());
        }
        self.sender.send(Ok(Box::new(chunk))).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// Calls `each` for every member or element.
    fn sequence(
        &mut self,
        [open, close]: [u8; 2],
        mut each: impl FnMut(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        self.stream.expect(open)?;
        if self.stream.take(close)? {
            return Ok(());
        }
        loop {
            each(self)?;
            if !self.stream.take(b',')? {
                return self.stream.expect(close);
            }
        }
    }

    /// `prefix` is the object's dotted path, with its last dot.
    fn object(&mut self, prefix: &str) -> io::Result<()> {
        self.sequence(*b"{}", |this| {
            let start = this.stream.value()?;
            let key: String =
                serde_json::from_slice(&this.stream.kept[start..]).map_err(|_| this.stream.fault("expected a key"))?;
            this.stream.expect(b':')?;
            let path = format!("{prefix}{key}");
            let inside = format!("{path}.");
            match this.stream.peek()? {
                Some(b'[') if lists().any(|list| list == path) => this.array(&path),
                _ if this.unwrapped => this.stream.skip(),
                Some(b'{') if lists().any(|list| list.starts_with(&inside)) => this.object(&inside),
                _ => this.stream.value().map(drop),
            }
        })
    }

    fn array(&mut self, path: &str) -> io::Result<()> {
        let mut holds_records = path.is_empty().then_some(true);
        let mut is_first = true;
        self.sequence(*b"[]", |this| {
            let is_object = this.stream.peek()? == Some(b'{');
            let line = this.stream.line;
            // The first record is checked at once, so that a document of another kind gets an exact complaint.
            let is_later_record = !std::mem::take(&mut is_first) && is_object && holds_records == Some(true);
            let start = if is_later_record { this.stream.unchecked_object()? } else { this.stream.value()? };
            if holds_records.is_none() {
                holds_records = Some(this.unwrap_if_records(path, start)?);
            }
            if holds_records == Some(true) { this.push_record(line, start) } else { Ok(()) }
        })
    }

    /// Decides whether the list at `path` holds records, by its first element, which starts at `start`.
    fn unwrap_if_records(&mut self, path: &str, start: usize) -> io::Result<bool> {
        let (before, first) = self.stream.kept.split_at(start);
        let first = serde_json::from_slice(first).unwrap_or_default();
        if self.unwrapped {
            return Ok(is_list_of_records(path, &first, &self.envelope, self.request));
        }
        let closed = [before, b"]", "}".repeat(path.split('.').count()).as_bytes()].concat();
        let envelope = serde_json::from_slice(&closed).unwrap_or_default();
        self.unwrapped = is_list_of_records(path, &first, &envelope, self.request);
        if self.unwrapped {
            self.set_envelope(envelope)?;
        }
        Ok(self.unwrapped)
    }
}

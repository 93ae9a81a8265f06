//! JSON documents: an array of records, an object around such an array, or records printed over several lines.

use std::io::{self, BufRead, BufReader};

use serde_json::Value;

use super::jsonl::{filled_lines, parse};
use crate::{
    ingest::input::{
        bytes::{Bytes, HEAD_BYTES},
        columns, exports,
        records::Records,
        scanner::Scanner,
    },
    settings::{Format, Settings},
};

/// Where an object commonly keeps a list of plain rows.
const PLAIN_LISTS: [&str; 6] = ["data", "rows", "records", "results", "ratings", "items"];

fn lists() -> impl Iterator<Item = &'static str> {
    PLAIN_LISTS.into_iter().chain(exports::lists())
}

/// Whether the text is JSON, but not a record a line.
pub fn is_document(head: &[u8], claimed: Option<Format>, settings: &Settings) -> bool {
    let mut lines = filled_lines(head);
    let (Some(first), second) = (lines.next(), lines.next()) else { return false };
    let named_json = claimed == Some(Format::Json);
    let object_follows = second.is_some_and(|line| line.starts_with(b"{"));
    let value = parse(first);
    match (first[0], &value) {
        (b'[', Some(_)) if object_follows => false,
        (b'[', _) => named_json || matches!(head.trim_ascii_start()[1..].trim_ascii_start(), [] | [b'{' | b']', ..]),
        (b'{', Some(object)) => lists().any(|path| {
            let first = path.split('.').fold(object, |value, key| &value[key]).get(0);
            first.is_some_and(|first| is_list_of_records(path, first, object, settings))
        }),
        (b'{', None) if second.is_none() => named_json || (claimed.is_none() && head.len() == HEAD_BYTES),
        (b'{', None) => first.ends_with(b"[") || (!object_follows && (first.ends_with(b"{") || first.ends_with(b","))),
        _ => false,
    }
}

/// Tells a list of records from a list that is a field of one row.
fn is_list_of_records(path: &str, first: &Value, around: &Value, settings: &Settings) -> bool {
    let names_item =
        |value: &Value| value.as_object().is_some_and(|row| row.keys().any(|key| columns::is_item(key, settings)));
    let exported = exports::recognise(first, around, settings).is_some_and(|export| export.lists.contains(&path));
    exported || (PLAIN_LISTS.contains(&path) && first.is_object() && !names_item(around))
}

pub fn read(bytes: &mut Bytes, records: &mut Records) -> io::Result<()> {
    let mut document = Document { scanner: Scanner::new(BufReader::new(bytes)), records, unwrapped: false };
    while let Some(next) = document.scanner.peek()? {
        let line = document.scanner.line;
        document.scanner.kept.clear();
        document.unwrapped = next == b'[';
        document.records.envelope = Value::Null;
        match next {
            b'[' => document.array("")?,
            b'{' => document.object("")?,
            _ => return Err(document.scanner.fault("expected `[` or `{`")),
        }
        if !document.unwrapped {
            document.records.push(line, &document.scanner.kept)?;
        }
    }
    Ok(())
}

struct Document<'d, 'r, R> {
    scanner: Scanner<R>,
    records: &'d mut Records<'r>,
    /// Whether the current top-level value has turned out to hold records, and so is not one itself.
    unwrapped: bool,
}

impl<R: BufRead> Document<'_, '_, R> {
    /// Calls `each` for every member or element.
    fn sequence(
        &mut self,
        [open, close]: [u8; 2],
        mut each: impl FnMut(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        self.scanner.expect(open)?;
        if self.scanner.take(close)? {
            return Ok(());
        }
        loop {
            each(self)?;
            if !self.scanner.take(b',')? {
                return self.scanner.expect(close);
            }
        }
    }

    /// `prefix` is the object's dotted path, with its last dot.
    fn object(&mut self, prefix: &str) -> io::Result<()> {
        self.sequence(*b"{}", |this| {
            let start = this.scanner.value()?;
            let key: String = serde_json::from_slice(&this.scanner.kept[start..])
                .map_err(|_| this.scanner.fault("expected a key"))?;
            this.scanner.expect(b':')?;
            let path = format!("{prefix}{key}");
            let inside = format!("{path}.");
            match this.scanner.peek()? {
                Some(b'[') if lists().any(|list| list == path) => this.array(&path),
                _ if this.unwrapped => this.scanner.skip(),
                Some(b'{') if lists().any(|list| list.starts_with(&inside)) => this.object(&inside),
                _ => this.scanner.value().map(drop),
            }
        })
    }

    fn array(&mut self, path: &str) -> io::Result<()> {
        let mut holds_records = path.is_empty().then_some(true);
        self.sequence(*b"[]", |this| {
            this.scanner.peek()?;
            let line = this.scanner.line;
            let start = this.scanner.value()?;
            if *holds_records.get_or_insert_with(|| this.unwrap_if_records(path, start)) {
                this.records.push(line, &this.scanner.kept[start..])?;
                this.scanner.kept.clear();
            }
            Ok(())
        })
    }

    /// Judges the list at `path` by its first element, which starts at `start`.
    fn unwrap_if_records(&mut self, path: &str, start: usize) -> bool {
        let (before, first) = self.scanner.kept.split_at(start);
        let first = serde_json::from_slice(first).unwrap_or_default();
        if !self.unwrapped {
            let closed = [before, b"]", "}".repeat(path.split('.').count()).as_bytes()].concat();
            self.records.envelope = serde_json::from_slice(&closed).unwrap_or_default();
        }
        let found = is_list_of_records(path, &first, &self.records.envelope, self.records.settings);
        self.unwrapped |= found;
        found
    }
}

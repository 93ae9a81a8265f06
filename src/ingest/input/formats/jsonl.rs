//! One JSON object a line.

use std::io::{self, BufRead, BufReader, Read};

use serde_json::Value;

use crate::{
    ingest::input::{
        bytes::{Bytes, HEAD_BYTES},
        exports,
        records::Records,
        row_too_long, scanner,
    },
    limits,
    settings::Settings,
};

pub fn filled_lines(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

pub fn parse(line: &[u8]) -> Option<Value> {
    serde_json::from_slice(&scanner::strict(line)?).ok()
}

/// Whether the text starts with an object, or most of its first lines are objects.
pub fn looks_like(head: &[u8]) -> bool {
    let objects: Vec<_> = filled_lines(head).take(20).map(|line| line.starts_with(b"{")).collect();
    objects.first() == Some(&true) || 2 * objects.iter().filter(|&&object| object).count() >= objects.len()
}

/// Whether the lines can go to the row parser as they are, since they are no other tool's records.
pub fn holds_plain_rows(head: &[u8], settings: &Settings) -> bool {
    match filled_lines(head).find_map(|line| parse(line).filter(Value::is_object)) {
        Some(record) => exports::recognise(&record, &Value::Null, settings).is_none(),
        // The first record may be longer than the head.
        None => head.len() < HEAD_BYTES,
    }
}

pub fn read(bytes: &mut Bytes, records: &mut Records) -> io::Result<()> {
    let mut reader = BufReader::new(bytes);
    let mut text = Vec::new();
    for line in 1.. {
        text.clear();
        match reader.by_ref().take(limits::ROW_BYTES as u64 + 2).read_until(b'\n', &mut text)? {
            0 => break,
            length if length > limits::ROW_BYTES + 1 => return Err(row_too_long(line)),
            _ => {}
        }
        let text = text.trim_ascii();
        if !text.is_empty() {
            // What is wrong with a line is for the row parser to say.
            records.push(line, scanner::strict(text).as_deref().unwrap_or(text))?;
        }
    }
    Ok(())
}

//! One JSON object a line.

use std::io;

use super::blocks::{BlockReader, TextBlock};
use crate::ingest::{
    chunk::{Chunk, ChunkArena, Chunks, RawRecord, RecordPlace, RecordSink},
    input::{bytes::InputBytes, request::ReadRequest},
    notes::unreadable_line,
};

pub fn filled_lines(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// Whether the text starts with an object, or most of its first lines are objects.
pub fn looks_like(head: &[u8]) -> bool {
    let objects: Vec<_> = filled_lines(head).take(20).map(|line| line.starts_with(b"{")).collect();
    objects.first() == Some(&true) || 2 * objects.iter().filter(|&&object| object).count() >= objects.len()
}

pub fn open(bytes: InputBytes, _: ReadRequest) -> io::Result<Chunks> {
    let mut blocks = BlockReader::new(bytes);
    Ok(Box::new(std::iter::from_fn(move || {
        let block = blocks.next_block(|text| memchr::memrchr(b'\n', text).map(|newline| newline + 1)).transpose()?;
        Some(block.map(|block| Box::new(LinesChunk(block)) as _))
    })))
}

struct LinesChunk(TextBlock);

impl Chunk for LinesChunk {
    fn records<'a>(&'a self, _: &'a ChunkArena, sink: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        let bytes = self.0.bytes();
        let whole = simdutf8::basic::from_utf8(bytes).ok();
        let unended = (bytes.last() != Some(&b'\n')).then_some(bytes.len());
        let (mut start, mut line) = (0, 0);
        for end in memchr::memchr_iter(b'\n', bytes).chain(unended) {
            let span = std::mem::replace(&mut start, end + 1)..end;
            line += 1;
            let place = RecordPlace { offset: self.0.offset + span.start as u64, ..RecordPlace::on_line(line) };
            let text = match whole {
                Some(whole) => Some(&whole[span.clone()]),
                None => str::from_utf8(&bytes[span.clone()]).ok(),
            };
            match text {
                Some(text) if text.starts_with('{') => sink.record(place, RawRecord::Json(text))?,
                // Files that were joined keep a byte order mark at the start of each part.
                Some(text) => match text.trim_start_matches('\u{feff}') {
                    text if text.trim().is_empty() => sink.blank(),
                    text => sink.record(place, RawRecord::Json(text))?,
                },
                None => {
                    let why = || "it is not UTF-8 text; name its encoding with --encoding, or save it as UTF-8".into();
                    sink.malformed(line, unreadable_line(&bytes[span]), &why);
                }
            }
        }
        Ok(line)
    }

    fn size(&self) -> usize {
        self.0.bytes().len()
    }
}

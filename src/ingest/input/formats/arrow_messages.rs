//! Arrow's messages, looked at before they are decoded, since Arrow expands a buffer to any size that it declares.

use std::io::{self, Read, Seek, SeekFrom};

use arrow::ipc::{Message, RecordBatch, reader::read_footer_length, root_as_footer, root_as_message};

use crate::ingest::input::errors::{check_expansion, check_rows, damaged};

pub const WHAT: &str = "Arrow data";

/// Comes before a message's length, except in streams from before Arrow 0.15.
const MARKER: [u8; 4] = [0xff; 4];

/// What the messages of a stream have declared so far.
#[derive(Default)]
pub struct Messages {
    packed: u64,
    expanded: u64,
    rows: u64,
}

impl Messages {
    /// Reads and checks the next message, puts its body in `body`, and returns the rest. `None` is the end marker.
    ///
    /// Arrow takes the end of input for the end of a stream, which would hide a writer that died between batches.
    pub fn read(&mut self, stream: &mut impl Read, body: &mut Vec<u8>) -> io::Result<Option<Vec<u8>>> {
        let mut fill = |bytes: &mut Vec<u8>, start: usize, count: i64| {
            let cut_short = || damaged(WHAT, "the stream has no end marker");
            let end = usize::try_from(count).map_err(|_| cut_short())?.saturating_add(start);
            // The bytes that are there already are overwritten, and the rest grow only as input arrives.
            bytes.truncate(end);
            stream
                .read_exact(&mut bytes[start..])
                .map_err(|cause| if cause.kind() == io::ErrorKind::UnexpectedEof { cut_short() } else { cause })?;
            stream.by_ref().take((end - bytes.len()) as u64).read_to_end(bytes)?;
            if bytes.len() == end { Ok(()) } else { Err(cut_short()) }
        };
        let mut header = Vec::new();
        fill(&mut header, 0, 4)?;
        if header == MARKER {
            fill(&mut header, 4, 4)?;
        }
        let length = header.last_chunk().map_or(0, |bytes| i32::from_le_bytes(*bytes));
        let start = header.len();
        fill(&mut header, start, length.into())?;
        fill(body, 0, header_of(&header).map_or(0, |header| header.bodyLength()))?;
        self.packed += (header.len() + body.len()) as u64;
        self.expanded = self.expanded.saturating_add(declared_size(&header, body).unwrap_or(0));
        self.rows = self.rows.saturating_add(declared_rows(&header));
        check_expansion(self.packed, self.expanded)?;
        check_rows(self.packed, self.rows)?;
        Ok((length > 0).then_some(header))
    }
}

/// Holds every message that the file's footer lists to the limits on expansion and on rows.
pub fn check_file(file: &mut (impl Read + Seek)) -> io::Result<()> {
    let size = file.seek(SeekFrom::End(0))?;
    let mut read = |start: Option<u64>, length: u64| {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(start.ok_or_else(|| damaged(WHAT, "it points outside the file"))?))?;
        file.by_ref().take(length).read_to_end(&mut bytes).map(|_| bytes)
    };
    let tail = read(size.checked_sub(10), 10)?.try_into().unwrap_or_default();
    let length = read_footer_length(tail).map_err(|cause| damaged(WHAT, cause))? as u64;
    let footer = read(size.checked_sub(10 + length), length)?;
    let footer = root_as_footer(&footer).map_err(|cause| damaged(WHAT, cause.to_string()))?;
    let mut expanded = 0u64;
    let mut rows = 0u64;
    for block in [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten() {
        let (body, start) = (block.metaDataLength() as usize, u64::try_from(block.offset()).ok());
        let length = block.bodyLength().saturating_add(body as i64) as u64;
        let header = read(start, body as u64)?;
        rows = rows.saturating_add(declared_rows(&header));
        check_rows(size, rows)?;
        // Only a compressed body declares sizes, so a plain one need not be read.
        let is_plain = batch_of(&header).is_some_and(|batch| batch.compression().is_none());
        let declared =
            if is_plain { None } else { declared_size(&header, read(start, length)?.get(body..).unwrap_or_default()) };
        // Plain messages count too, since a footer can list the same bytes many times.
        expanded = expanded.saturating_add(declared.unwrap_or(0).max(length.min(size)));
        check_expansion(size, expanded)?;
    }
    Ok(())
}

/// What a message's buffers say that they expand to. `None` if they are not compressed, or if Arrow will refuse it anyway.
fn declared_size(header: &[u8], body: &[u8]) -> Option<u64> {
    let batch = batch_of(header).filter(|batch| batch.compression().is_some())?;
    let sizes = batch.buffers()?.iter().filter(|buffer| buffer.length() > 0).filter_map(|buffer| {
        u64::try_from(i64::from_le_bytes(*body.get(buffer.offset() as usize..)?.first_chunk()?)).ok()
    });
    Some(sizes.fold(0, u64::saturating_add))
}

fn declared_rows(message: &[u8]) -> u64 {
    let batch = header_of(message).and_then(|header| header.header_as_record_batch());
    batch.map_or(0, |batch| batch.length().max(0) as u64)
}

fn header_of(message: &[u8]) -> Option<Message<'_>> {
    root_as_message(message.get(if message.starts_with(&MARKER) { 8 } else { 4 }..)?).ok()
}

/// The description of the batch that a message holds, if it holds one.
fn batch_of(message: &[u8]) -> Option<RecordBatch<'_>> {
    let header = header_of(message)?;
    header.header_as_record_batch().or_else(|| header.header_as_dictionary_batch()?.data())
}

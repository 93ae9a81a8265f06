//! Cuts text into blocks of whole rows, which can be parsed apart.

use std::{
    io::{self, ErrorKind, Read},
    sync::{Arc, Mutex},
};

use crate::{
    ingest::input::{bytes::InputBytes, errors::row_too_long},
    limits,
};

/// Small enough to stay in a core's cache between being read and being parsed.
const BLOCK_BYTES: usize = 256 << 10;

/// Buffers that are done with. Reusing them saves the system clearing fresh pages.
type SpareBuffers = Arc<Mutex<Vec<Vec<u8>>>>;

pub struct TextBlock {
    /// Where the block starts in its input.
    pub offset: u64,
    buffer: Vec<u8>,
    length: usize,
    spares: SpareBuffers,
}

impl TextBlock {
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

impl Drop for TextBlock {
    fn drop(&mut self) {
        if let Ok(mut spares) = self.spares.lock()
            && self.buffer.len() == BLOCK_BYTES
        {
            spares.push(std::mem::take(&mut self.buffer));
        }
    }
}

pub struct BlockReader {
    text: InputBytes,
    offset: u64,
    /// The start of a row that the last block did not finish.
    unfinished: Vec<u8>,
    spares: SpareBuffers,
    has_ended: bool,
}

impl BlockReader {
    pub fn new(text: InputBytes) -> Self {
        Self { text, offset: 0, unfinished: Vec::new(), spares: SpareBuffers::default(), has_ended: false }
    }

    /// The next block. `whole_rows` is given text that starts with a row, and says where its last whole row ends.
    pub fn next_block(&mut self, whole_rows: impl Fn(&[u8]) -> Option<usize>) -> io::Result<Option<TextBlock>> {
        if self.has_ended {
            return Ok(None);
        }
        let mut buffer = self.spares.lock().ok().and_then(|mut spares| spares.pop()).unwrap_or_default();
        let mut filled = self.unfinished.len();
        // The head of a short input is all of it, so a folder of small files needs no large buffers.
        buffer.resize(BLOCK_BYTES.min(self.text.head().len() + 1).max(filled + 1), 0);
        buffer[..filled].copy_from_slice(&self.unfinished);
        let length = loop {
            match self.text.read(&mut buffer[filled..]) {
                Ok(0) => {
                    self.has_ended = true;
                    break filled;
                }
                Ok(count) => filled += count,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
            if filled == buffer.len() {
                match whole_rows(&buffer) {
                    Some(end) => break end,
                    // The line is counted from the start of the block, like that of any fault in a block.
                    None if filled > limits::ROW_BYTES => return Err(row_too_long(1)),
                    None => buffer.resize((2 * filled).min(limits::ROW_BYTES + 1), 0),
                }
            }
        };
        self.unfinished.clear();
        self.unfinished.extend_from_slice(&buffer[length..filled]);
        let block = TextBlock { offset: self.offset, buffer, length, spares: self.spares.clone() };
        self.offset += length as u64;
        Ok((length > 0).then_some(block))
    }
}

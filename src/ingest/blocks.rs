//! Inputs, cut into blocks of whole lines that can be parsed apart.

use std::{
    io::{ErrorKind, Read},
    path::PathBuf,
    sync::Mutex,
};

use super::{input::Lines, plan::PlannedInput};
use crate::{
    error::{Error, Result},
    limits,
    settings::Settings,
};

/// Small enough to stay in a core's cache between being read and being parsed.
const BLOCK_BYTES: usize = 256 << 10;

pub struct Block {
    /// The input's position in the plan.
    pub input: usize,
    /// Where the block starts, counted through all the inputs.
    pub place: u64,
    /// Whether its text can be read again from the input itself.
    pub verbatim: bool,
    /// Set on an input's last block.
    pub end: Option<End>,
    buffer: Vec<u8>,
    length: usize,
}

/// What is known of an input once it has all been read.
pub struct End {
    pub format: &'static str,
    pub digest: String,
    pub verbatim: Option<PathBuf>,
}

impl Block {
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

/// Buffers that are done with. Reusing them saves the system clearing fresh pages.
#[derive(Default)]
pub struct Spares(Mutex<Vec<Vec<u8>>>);

impl Spares {
    fn take(&self) -> Vec<u8> {
        self.0.lock().ok().and_then(|mut spares| spares.pop()).unwrap_or_else(|| vec![0; BLOCK_BYTES])
    }

    pub fn give(&self, block: Block) {
        if let Ok(mut spares) = self.0.lock()
            && block.buffer.len() == BLOCK_BYTES
        {
            spares.push(block.buffer);
        }
    }
}

pub struct Blocks<'a> {
    plan: &'a [PlannedInput],
    settings: &'a Settings,
    spares: &'a Spares,
    input: usize,
    open: Option<Lines>,
    place: u64,
    /// The start of a line that the last block did not finish.
    unfinished: Vec<u8>,
}

impl<'a> Blocks<'a> {
    pub fn new(plan: &'a [PlannedInput], settings: &'a Settings, spares: &'a Spares) -> Self {
        Self { plan, settings, spares, input: 0, open: None, place: 0, unfinished: Vec::new() }
    }

    fn read_block(&mut self, planned: &PlannedInput) -> Result<Block> {
        let mut lines = match self.open.take() {
            Some(lines) => lines,
            None => Lines::open(&planned.source, self.settings, planned.wide)?,
        };
        let mut buffer = self.spares.take();
        let mut filled = self.unfinished.len();
        buffer.resize(buffer.len().max(2 * filled), 0);
        buffer[..filled].copy_from_slice(&self.unfinished);
        let whole_lines = loop {
            match lines.read(&mut buffer[filled..]) {
                Ok(0) => break None,
                Ok(count) => filled += count,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(Error::reading(&planned.source.name, cause)),
            }
            if filled == buffer.len() {
                match memchr::memrchr(b'\n', &buffer) {
                    Some(newline) => break Some(newline + 1),
                    None if filled > limits::ROW_BYTES => return Err(row_too_long()),
                    None => buffer.resize((2 * filled).min(limits::ROW_BYTES + 1), 0),
                }
            }
        };
        let length = whole_lines.unwrap_or(filled);
        self.unfinished.clear();
        self.unfinished.extend_from_slice(&buffer[length..filled]);
        let mut block = Block {
            input: self.input,
            place: self.place,
            verbatim: lines.verbatim.is_some(),
            end: None,
            buffer,
            length,
        };
        self.place += length as u64;
        if whole_lines.is_some() {
            self.open = Some(lines);
        } else {
            block.end = Some(End { format: lines.format, verbatim: lines.verbatim.clone(), digest: lines.finish()? });
            self.input += 1;
            // Room for the newline that a last line may lack.
            self.place += 1;
        }
        Ok(block)
    }
}

/// Its line is counted from the start of the block, like that of any fault in a block.
fn row_too_long() -> Error {
    let message = format!("a row is longer than the limit of {} MiB", limits::ROW_BYTES >> 20);
    Error { line: Some(1), ..Error::limit(message, "Write one JSON object a line, and leave out attachments.") }
}

impl Iterator for Blocks<'_> {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        let block = self.read_block(self.plan.get(self.input)?);
        if block.is_err() {
            self.input = self.plan.len();
        }
        Some(block)
    }
}

//! Watches a table's bytes on their way to the parser, for what the parser forgives.
//!
//! A quote left open makes one cell of all the rows after it. The `csv` crate accepts that, at any length.

use std::{
    collections::VecDeque,
    io::{self, Read},
};

use crate::{
    error::Error,
    ingest::input::{on_line, row_too_long},
    limits,
};

#[derive(Clone, Copy, PartialEq)]
enum State {
    BetweenRows,
    CellStart,
    Bare,
    Quoted,
    AfterQuote,
}

pub struct Framing<R> {
    text: R,
    delimiter: u8,
    state: State,
    previous: u8,
    line: u64,
    /// The line of the latest opening quote.
    opened: u64,
    row_bytes: usize,
    /// The first line of each row that the parser has yet to return.
    starts: VecDeque<u64>,
    ended: bool,
}

impl<R> Framing<R> {
    pub fn new(text: R, delimiter: u8) -> Self {
        let (state, starts) = (State::BetweenRows, VecDeque::new());
        Self { text, delimiter, state, previous: 0, line: 1, opened: 1, row_bytes: 0, starts, ended: false }
    }

    pub fn next_start(&mut self) -> u64 {
        self.starts.pop_front().unwrap_or(self.line)
    }

    /// Whether the text has ended, with no line break after its last row.
    pub fn ended_within_row(&self) -> bool {
        self.ended && self.state != State::BetweenRows
    }

    fn step(&mut self, byte: u8) -> io::Result<()> {
        let line_break = matches!(byte, b'\r' | b'\n');
        if self.state == State::BetweenRows && !line_break {
            self.starts.push_back(self.line);
            (self.state, self.row_bytes) = (State::CellStart, 0);
        }
        self.state = match (self.state, byte) {
            (State::Quoted, b'"') => State::AfterQuote,
            (State::Quoted, _) | (State::AfterQuote, b'"') => State::Quoted,
            (State::CellStart, b'"') => {
                self.opened = self.line;
                State::Quoted
            }
            _ if line_break => State::BetweenRows,
            _ if byte == self.delimiter => State::CellStart,
            (State::AfterQuote, _) if self.opened < self.line => return Err(self.open_quote()),
            _ => State::Bare,
        };
        self.line += u64::from(byte == b'\r' || (byte == b'\n' && self.previous != b'\r'));
        self.previous = byte;
        self.row_bytes += usize::from(self.state != State::BetweenRows);
        Ok(())
    }

    fn open_quote(&self) -> io::Error {
        let fix = "Close it, and double each quote within a cell. If the file was cut short, export it again.";
        on_line(self.opened, Error::unreadable("a quote opens here and is not closed at the end of a cell", fix))
    }
}

impl<R: Read> Read for Framing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        buffer[..count].iter().try_for_each(|&byte| self.step(byte))?;
        self.ended = count == 0;
        if self.ended && self.state == State::Quoted {
            return Err(self.open_quote());
        }
        if self.row_bytes > limits::ROW_BYTES {
            return Err(row_too_long(self.starts.back().copied().unwrap_or(self.line)));
        }
        Ok(count)
    }
}

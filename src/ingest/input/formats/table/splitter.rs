//! Splits delimited text into rows and cells, by the rules of RFC 4180.
//!
//! The `csv` crate copies every cell, and takes a quote that is left open for one cell of all the rows after it.
//! This splitter borrows the cells, and refuses such a quote.

use std::io;

use crate::{
    error::Error,
    ingest::{bytewise::find_from, chunk::ChunkArena, input::errors::on_line},
};

/// Where the last whole row ends, in text that starts with a row.
pub fn end_of_whole_rows(text: &[u8], delimiter: u8) -> Option<usize> {
    // A `\r` at the very end may be the first half of `\r\n`.
    let text = text.strip_suffix(b"\r").unwrap_or(text);
    let mut quoted_cells = Vec::new();
    let mut quotes = memchr::memchr_iter(b'"', text);
    while let Some(open) = quotes.next() {
        if open == 0 || [delimiter, b'\n', b'\r'].contains(&text[open - 1]) {
            let close = loop {
                match quotes.next() {
                    Some(quote) if text.get(quote + 1) == Some(&b'"') => drop(quotes.next()),
                    quote => break quote.unwrap_or(text.len()),
                }
            };
            quoted_cells.push(open..close);
        }
    }
    let is_quoted = |at: &usize| {
        let cell = quoted_cells.get(quoted_cells.partition_point(|cell| cell.end <= *at));
        cell.is_some_and(|cell| cell.contains(at))
    };
    memchr::memchr2_iter(b'\n', b'\r', text).rev().find(|at| !is_quoted(at)).map(|line_break| line_break + 1)
}

/// How many lines end in `text`, whether by `\n`, `\r\n` or `\r`.
pub fn line_breaks(text: &[u8]) -> u64 {
    let breaks = memchr::memchr2_iter(b'\n', b'\r', text);
    breaks.filter(|&at| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n')).count() as u64
}

pub struct RowSplitter<'a> {
    text: &'a str,
    delimiter: u8,
    arena: &'a ChunkArena,
    /// Where the next row starts.
    pub position: usize,
    /// How many lines come before the next row.
    pub lines: u64,
    /// The last row ended with the text, and not with a line break.
    pub ended_within_row: bool,
}

impl<'a> RowSplitter<'a> {
    pub fn new(text: &'a str, delimiter: u8, arena: &'a ChunkArena) -> Self {
        Self { text, delimiter, arena, position: 0, lines: 0, ended_within_row: false }
    }

    /// Puts the next row in `cells`, and returns the line that it starts on. An empty line is one empty cell.
    #[inline(always)]
    pub fn next_row(&mut self, cells: &mut Vec<&'a str>) -> io::Result<Option<u64>> {
        let bytes = self.text.as_bytes();
        if self.position >= bytes.len() {
            return Ok(None);
        }
        let line = self.lines + 1;
        cells.clear();
        loop {
            let cell = if bytes.get(self.position) == Some(&b'"') { self.quoted_cell()? } else { self.bare_cell() };
            cells.push(cell);
            let separator = bytes.get(self.position).copied();
            self.position += usize::from(separator.is_some());
            if separator != Some(self.delimiter) {
                self.position += usize::from(separator == Some(b'\r') && bytes.get(self.position) == Some(&b'\n'));
                self.ended_within_row = separator.is_none();
                self.lines += 1;
                return Ok(Some(line));
            }
        }
    }

    /// The text up to the next delimiter or line break.
    #[inline(always)]
    fn bare_cell(&mut self) -> &'a str {
        let start = self.position;
        self.position += cell_length(&self.text.as_bytes()[start..], self.delimiter);
        &self.text[start..self.position]
    }

    fn quoted_cell(&mut self) -> io::Result<&'a str> {
        let (bytes, start) = (self.text.as_bytes(), self.position + 1);
        let (mut end, mut has_doubled_quotes, mut has_line_breaks) = (start, false, false);
        loop {
            end += memchr::memchr3(b'"', b'\n', b'\r', &bytes[end..]).ok_or_else(|| self.open_quote())?;
            match bytes[end..] {
                [b'"', b'"', ..] => (end, has_doubled_quotes) = (end + 2, true),
                [b'"', ..] => break,
                _ => (end, has_line_breaks) = (end + 1, true),
            }
        }
        self.position = end + 1;
        let (inside, after) = (&self.text[start..end], self.bare_cell());
        if has_line_breaks {
            // Text after the closing quote shows that this quote was meant to open a later cell.
            if !after.is_empty() {
                return Err(self.open_quote());
            }
            self.lines += line_breaks(inside.as_bytes());
        }
        if has_doubled_quotes || !after.is_empty() {
            return Ok(self.arena.text(&(inside.replace("\"\"", "\"") + after)));
        }
        Ok(inside)
    }

    #[cold]
    fn open_quote(&self) -> io::Error {
        let fix = "Close it, and double each quote within a cell. If the file was cut short, export it again.";
        on_line(self.lines + 1, Error::unreadable("a quote opens here and is not closed at the end of a cell", fix))
    }
}

#[inline(always)]
fn cell_length(bytes: &[u8], delimiter: u8) -> usize {
    find_from(bytes, 0, [delimiter, b'\n', b'\r']).unwrap_or(bytes.len())
}

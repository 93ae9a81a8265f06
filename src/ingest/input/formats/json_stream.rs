//! Cuts JSON text into values without holding it all.
//!
//! `serde_json` cannot do this alone: it refuses the bare `NaN` that Python writes, and sets no limit on a value.

use std::{
    fmt,
    io::{self, BufRead},
};

use serde::de::IgnoredAny;

use crate::{
    ingest::input::errors::{cut_short, not_utf8, on_line, row_too_long, too_deep},
    limits,
};

pub struct JsonStream<R> {
    reader: R,
    /// The line of the next byte.
    pub line: u64,
    /// What has been taken. A checked value is on one line, with `null` for what is not a finite number. The caller
    /// empties it.
    pub kept: Vec<u8>,
}

impl<R: BufRead> JsonStream<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, line: 1, kept: Vec::new() }
    }

    /// The next byte that is not white space.
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let blank = buffer.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
            if blank == 0 {
                return Ok(buffer.first().copied());
            }
            self.line += buffer[..blank].iter().filter(|&&byte| byte == b'\n').count() as u64;
            self.reader.consume(blank);
        }
    }

    /// Takes `byte` if it is next.
    pub fn take(&mut self, byte: u8) -> io::Result<bool> {
        let next = self.peek()? == Some(byte);
        if next {
            self.keep(1)?;
        }
        Ok(next)
    }

    pub fn expect(&mut self, byte: u8) -> io::Result<()> {
        if self.take(byte)? { Ok(()) } else { Err(self.fault(format_args!("expected `{}`", char::from(byte)))) }
    }

    /// Takes one valid value, and returns where it starts in `kept`.
    pub fn value(&mut self) -> io::Result<usize> {
        self.peek()?;
        let (start, line) = (self.kept.len(), self.line);
        self.tokens(|_| {})?;
        let text = simdutf8::basic::from_utf8(&self.kept[start..]).map_err(|_| not_utf8(line))?;
        match serde_json::from_str::<IgnoredAny>(text) {
            Ok(_) => Ok(start),
            Err(cause) => {
                // Drop serde's "at line … column …", which is a position in `kept` and not in the user's file.
                let cause = cause.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                Err(on_line(line, cut_short("JSON", format_args!("{cause}, in the value that starts here"))))
            }
        }
    }

    /// Takes the object that is next as it is written, and returns where it starts in `kept`.
    ///
    /// Only its end is sought, which is several times quicker than [`Self::value`], so whoever reads it has to check it.
    /// A brace counts unless an odd number of quotes comes before it.
    pub fn unchecked_object(&mut self) -> io::Result<usize> {
        let start = self.kept.len();
        let mut depth = 0usize;
        let mut quotes = 0;
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Err(self.fault("it ends in the middle of a value"));
            }
            let mark = memchr::memchr3(b'{', b'}', b'\\', buffer);
            let passed = &buffer[..mark.map_or(buffer.len(), |at| at + 1)];
            quotes += memchr::memchr_iter(b'"', passed).count();
            let (length, last) = (passed.len(), passed[passed.len() - 1]);
            self.keep(length)?;
            match last {
                b'\\' => self.keep(1)?,
                b'{' if quotes % 2 == 0 => depth += 1,
                b'}' if quotes % 2 == 0 => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                self.line += memchr::memchr_iter(b'\n', &self.kept[start..]).count() as u64;
                return Ok(start);
            }
        }
    }

    /// Passes over one value of any length.
    pub fn skip(&mut self) -> io::Result<()> {
        self.tokens(Vec::clear)
    }

    fn tokens(&mut self, after_each: impl Fn(&mut Vec<u8>)) -> io::Result<()> {
        let mut depth = 0;
        loop {
            match self.peek()? {
                None => return Err(self.fault("it ends in the middle of a value")),
                Some(b'"') => self.string()?,
                Some(b'{' | b'[') if depth == limits::NESTING => return Err(too_deep(self.line)),
                Some(b'}' | b']' | b',' | b':') if depth == 0 => return Err(self.fault("expected a value")),
                Some(mark @ (b'{' | b'[' | b'}' | b']' | b',' | b':')) => {
                    depth = depth + usize::from(matches!(mark, b'{' | b'[')) - usize::from(matches!(mark, b'}' | b']'));
                    self.keep(1)?;
                }
                Some(_) => self.word()?,
            }
            after_each(&mut self.kept);
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn string(&mut self) -> io::Result<()> {
        self.keep(1)?;
        loop {
            let buffer = self.reader.fill_buf()?;
            let (length, stop) = match memchr::memchr2(b'"', b'\\', buffer) {
                Some(at) => (at + 1, Some(buffer[at])),
                None if buffer.is_empty() => return Err(self.fault("it ends in the middle of a string")),
                None => (buffer.len(), None),
            };
            self.keep(length)?;
            match stop {
                Some(b'"') => return Ok(()),
                Some(_) => self.keep(1)?,
                None => {}
            }
        }
    }

    /// A number, or a word such as `true` or `NaN`.
    fn word(&mut self) -> io::Result<()> {
        let in_word = |byte: &u8| !byte.is_ascii_whitespace() && !b"\"{}[],:".contains(byte);
        if self.kept.last().is_some_and(in_word) {
            // `1 2` must not become `12`.
            self.kept.push(b' ');
        }
        let start = self.kept.len();
        while let length @ 1.. = self.reader.fill_buf()?.iter().take_while(|byte| in_word(byte)).count() {
            self.keep(length)?;
        }
        if matches!(&self.kept[start..], b"NaN" | b"Infinity" | b"-Infinity") {
            self.kept.splice(start.., *b"null");
        }
        Ok(())
    }

    fn keep(&mut self, length: usize) -> io::Result<()> {
        let buffer = self.reader.fill_buf()?;
        let length = length.min(buffer.len());
        self.kept.extend_from_slice(&buffer[..length]);
        self.reader.consume(length);
        if self.kept.len() > limits::ROW_BYTES { Err(row_too_long(self.line)) } else { Ok(()) }
    }

    pub fn fault(&self, cause: impl fmt::Display) -> io::Error {
        on_line(self.line, cut_short("JSON", cause))
    }
}

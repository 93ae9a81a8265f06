//! A JSON scanner that borrows every value.
//!
//! It exists because a general parser cannot read Python's bare `NaN`, and rounds ids of over 19 digits.

use std::borrow::Cow;

use crate::limits;

/// A JSON value as it was written. Text is without its quotes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Value<'a> {
    pub kind: Kind,
    pub raw: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Null,
    Flag,
    Number,
    Text,
    EscapedText,
    Object,
    Array,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Syntax,
    TooDeep,
}

impl<'a> Value<'a> {
    pub const NULL: Self = Self { kind: Kind::Null, raw: "" };

    /// Text with its escapes undone; anything else as it was written.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        if self.kind == Kind::EscapedText { unescape(self.raw).into() } else { self.raw.into() }
    }

    /// Visits an object's members under their keys, or an array's elements.
    pub fn children(self, mut visit: impl FnMut(Option<Self>, Self)) {
        // The value was scanned whole when it was made, so this cannot fail.
        let _ = Scanner::new(self.raw).container(0, &mut visit);
    }
}

pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The next byte that is not white space.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\r' | b'\n' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<(), Fault> {
        if self.eat(byte) { Ok(()) } else { Err(Fault::Syntax) }
    }

    #[inline]
    pub fn eat_literal(&mut self, literal: &str) -> bool {
        let found = self.rest().get(..literal.len()).is_some_and(|next| same_bytes(next, literal.as_bytes()));
        self.at += if found { literal.len() } else { 0 };
        found
    }

    pub fn expect_end(&mut self) -> Result<(), Fault> {
        self.peek().map_or(Ok(()), |_| Err(Fault::Syntax))
    }

    /// A member's key, and all that was written up to and including its colon.
    pub fn key(&mut self) -> Result<(Value<'a>, &'a str), Fault> {
        let start = self.at;
        self.expect(b'"')?;
        let key = self.string()?;
        self.expect(b':')?;
        Ok((key, &self.text[start..self.at]))
    }

    #[inline(always)]
    pub fn value(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        match self.peek() {
            Some(b'"') => {
                self.at += 1;
                self.string()
            }
            Some(b'0'..=b'9') => self.number(),
            _ => self.rare_value(depth),
        }
    }

    fn rare_value(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let start = self.at;
        let kind = if matches!(self.peek(), Some(b'{' | b'[')) {
            self.container(depth, &mut |_, _| ())?
        } else if self.eat_literal("true") || self.eat_literal("false") {
            Kind::Flag
        } else if ["null", "NaN", "Infinity", "-Infinity"].iter().any(|word| self.eat_literal(word)) {
            return Ok(Value::NULL);
        } else {
            return self.number();
        };
        Ok(Value { kind, raw: &self.text[start..self.at] })
    }

    fn container(&mut self, depth: usize, visit: &mut dyn FnMut(Option<Value<'a>>, Value<'a>)) -> Result<Kind, Fault> {
        if depth >= limits::NESTING {
            return Err(Fault::TooDeep);
        }
        let (kind, close) =
            if self.eat(b'{') { (Kind::Object, b'}') } else { (self.expect(b'[').map(|()| Kind::Array)?, b']') };
        if self.eat(close) {
            return Ok(kind);
        }
        loop {
            let key = if kind == Kind::Object { Some(self.key()?.0) } else { None };
            visit(key, self.value(depth + 1)?);
            if !self.eat(b',') {
                return self.expect(close).map(|()| kind);
            }
        }
    }

    #[inline(always)]
    fn number(&mut self) -> Result<Value<'a>, Fault> {
        let bytes = self.rest();
        let digits = |from: usize| match bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count() {
            0 => Err(Fault::Syntax),
            count => Ok(from + count),
        };
        let sign = usize::from(bytes.first() == Some(&b'-'));
        let mut end = if bytes.get(sign) == Some(&b'0') { sign + 1 } else { digits(sign)? };
        if bytes.get(end) == Some(&b'.') {
            end = digits(end + 1)?;
        }
        if matches!(bytes.get(end), Some(b'e' | b'E')) {
            end = digits(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))))?;
        }
        self.at += end;
        Ok(Value { kind: Kind::Number, raw: &self.text[self.at - end..self.at] })
    }

    /// The rest of a string whose opening quote has been read.
    #[inline(always)]
    fn string(&mut self) -> Result<Value<'a>, Fault> {
        let (start, mut kind) = (self.at, Kind::Text);
        loop {
            self.at += quote_or_backslash(self.rest()).ok_or(Fault::Syntax)?;
            self.at += match self.rest() {
                [b'"', ..] => break,
                [_, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [_, b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) => 6,
                _ => return Err(Fault::Syntax),
            };
            kind = Kind::EscapedText;
        }
        self.at += 1;
        Ok(Value { kind, raw: &self.text[start..self.at - 1] })
    }
}

/// Most strings are short, and for those a call to `memchr` costs more than the search.
#[inline(always)]
fn quote_or_backslash(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let first_equal = |word: u64, byte: u8| {
        let difference = word ^ (ONES * u64::from(byte));
        difference.wrapping_sub(ONES) & !difference & (ONES << 7)
    };
    let mut searched = 0;
    while searched < 32
        && let Some(word) = bytes[searched..].first_chunk().copied().map(u64::from_le_bytes)
    {
        let hits = first_equal(word, b'"') | first_equal(word, b'\\');
        if hits != 0 {
            return Some(searched + hits.trailing_zeros() as usize / 8);
        }
        searched += 8;
    }
    memchr::memchr2(b'"', b'\\', &bytes[searched..]).map(|found| searched + found)
}

/// `a == b`, without a call to `memcmp` for the lengths that keys and names have.
#[inline(always)]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            0 => true,
            1 => a[0] == b[0],
            2..4 => ends::<2>(a, b),
            4..8 => ends::<4>(a, b),
            8..16 => ends::<8>(a, b),
            16..=32 => ends::<16>(a, b),
            _ => a == b,
        }
}

/// Half of a surrogate pair, which a cut string leaves behind, becomes U+FFFD.
fn unescape(raw: &str) -> String {
    let mut units = Vec::with_capacity(raw.len());
    let mut rest = raw;
    while let Some((before, escape)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let (unit, length) = match escape.as_bytes()[0] {
            b'u' => (u16::from_str_radix(&escape[1..5], 16).unwrap_or(0xfffd), 5),
            b'b' => (8, 1),
            b'f' => (12, 1),
            b'n' => (10, 1),
            b'r' => (13, 1),
            b't' => (9, 1),
            itself => (itself.into(), 1),
        };
        units.push(unit);
        rest = &escape[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}

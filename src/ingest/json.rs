//! A JSON scanner that borrows every value.
//!
//! It exists because a general parser cannot read Python's bare `NaN`, and rounds ids of over 19 digits.

use serde_json::Value;

use super::{
    bytewise::{BLOCK, positions_of, same_bytes},
    value::FieldValue,
};
use crate::limits;

/// The bytes that end a run of plain text in a string.
const QUOTE_AND_BACKSLASH: [u8; 2] = *b"\"\\";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JsonFault {
    Syntax,
    TooDeep,
}

/// The one JSON value that `text` holds.
pub fn parse(text: &str) -> Result<FieldValue<'_>, JsonFault> {
    let mut scanner = JsonScanner::new(text);
    let value = scanner.value(0)?;
    scanner.expect_end().map(|()| value)
}

/// pandas saves a list or a dict in a cell as Python prints it. This is its JSON.
pub fn from_python(text: &str) -> Option<String> {
    let mut json = String::with_capacity(text.len());
    let mut rest = Some(text).filter(|text| text.starts_with(['[', '{']))?;
    loop {
        let (outside, string) = rest.split_at(rest.find(['\'', '"']).unwrap_or(rest.len()));
        let words = [("True", "true"), ("False", "false"), ("None", "null"), ("nan", "null")];
        json += &words.iter().fold(outside.to_owned(), |text, (python, word)| text.replace(python, word));
        if string.is_empty() {
            return parse(&json).is_ok().then_some(json);
        }
        rest = copy_python_string(string, &mut json)?;
    }
}

/// Writes the string that `text` starts with as JSON, and returns the text after it.
fn copy_python_string<'t>(text: &'t str, json: &mut String) -> Option<&'t str> {
    let mut letters = text.chars();
    let quote = letters.next()?;
    json.push('"');
    loop {
        match letters.next()? {
            '\\' => match letters.next()? {
                '\'' => json.push('\''),
                'x' => json.push_str("\\u00"),
                escaped => json.extend(['\\', escaped]),
            },
            letter if letter == quote => break,
            '"' => json.push_str("\\\""),
            letter => json.push(letter),
        }
    }
    json.push('"');
    Some(letters.as_str())
}

impl<'a> FieldValue<'a> {
    /// Visits an object's members under their keys, or a list's elements under no key. A scalar has neither.
    pub fn children(self, mut visit: impl FnMut(Option<Self>, Self)) {
        match self {
            // The text was scanned whole when the value was made, so this cannot fail.
            Self::Json(text) => drop(JsonScanner::new(text).container(0, &mut visit)),
            Self::Tree(Value::Array(elements)) => elements.iter().for_each(|element| visit(None, element.into())),
            Self::Tree(Value::Object(members)) => {
                members.iter().for_each(|(key, value)| visit(Some(Self::Text(key)), value.into()));
            }
            _ => {}
        }
    }

    /// An owned copy, for the readers of other tools' exports.
    pub fn to_tree(self) -> Value {
        match self {
            Self::Json(_) => {
                let (mut members, mut elements) = (serde_json::Map::new(), Vec::new());
                self.children(|key, child| match key {
                    Some(key) => drop(members.insert(key.text().into_owned(), child.to_tree())),
                    None => elements.push(child.to_tree()),
                });
                if self.is_object() { members.into() } else { elements.into() }
            }
            Self::Tree(tree) => tree.clone(),
            Self::Digits(digits) => digits.parse().map_or(Value::Null, Value::Number),
            Self::Integer(number) => number.into(),
            Self::Unsigned(number) => number.into(),
            Self::Float(number) => number.into(),
            Self::Flag(flag) => flag.into(),
            Self::Null => Value::Null,
            Self::Text(_) | Self::EscapedText(_) | Self::Instant(_) => self.text().into(),
        }
    }
}

#[derive(Clone)]
pub struct JsonScanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> JsonScanner<'a> {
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
    fn expect(&mut self, byte: u8) -> Result<(), JsonFault> {
        if self.eat(byte) { Ok(()) } else { Err(JsonFault::Syntax) }
    }

    #[inline]
    pub fn eat_literal(&mut self, literal: &str) -> bool {
        let found = self.rest().get(..literal.len()).is_some_and(|next| same_bytes(next, literal.as_bytes()));
        self.at += if found { literal.len() } else { 0 };
        found
    }

    pub fn expect_end(&mut self) -> Result<(), JsonFault> {
        self.peek().map_or(Ok(()), |_| Err(JsonFault::Syntax))
    }

    /// Reads from the start of an object, or from the end of one of its values, up to and including the next colon.
    /// Returns the key and all that was read, or `None` for an object that is empty.
    #[cold]
    pub fn next_key(&mut self, is_first: bool) -> Result<Option<(FieldValue<'a>, &'a str)>, JsonFault> {
        let start = self.at;
        self.expect(if is_first { b'{' } else { b',' })?;
        if is_first && self.eat(b'}') {
            return Ok(None);
        }
        Ok(Some((self.key()?, &self.text[start..self.at])))
    }

    fn key(&mut self) -> Result<FieldValue<'a>, JsonFault> {
        self.expect(b'"')?;
        let key = self.string()?;
        self.expect(b':').map(|()| key)
    }

    pub fn value(&mut self, depth: usize) -> Result<FieldValue<'a>, JsonFault> {
        match self.peek() {
            Some(b'"') => {
                self.at += 1;
                self.string()
            }
            Some(b'0'..=b'9') => self.number(),
            _ => self.rare_value(depth),
        }
    }

    /// The next value, if it is a short string without escapes.
    ///
    /// This and [`Self::plain_digits`] cover most values. They return two words, which stay in registers, whereas a
    /// `FieldValue` that may be of any kind goes through memory and stalls the processor.
    #[inline(always)]
    pub fn plain_text(&mut self) -> Option<&'a str> {
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        bytes.get(self.at).filter(|&&first| first == b'"')?;
        let end = start + positions_of(bytes, start, QUOTE_AND_BACKSLASH).trailing_zeros() as usize;
        bytes.get(end).filter(|&&last| last == b'"')?;
        self.at = end + 1;
        Some(&self.text[start..end])
    }

    /// The next value, if it is a number without a sign.
    #[inline(always)]
    pub fn plain_digits(&mut self) -> Option<&'a str> {
        self.rest().first().filter(|first| first.is_ascii_digit())?;
        self.digits()
    }

    /// Moves past white space.
    #[inline(always)]
    pub fn skip_space(&mut self) {
        self.peek();
    }

    fn rare_value(&mut self, depth: usize) -> Result<FieldValue<'a>, JsonFault> {
        let start = self.at;
        if matches!(self.peek(), Some(b'{' | b'[')) {
            self.container(depth, &mut |_, _| ())?;
            Ok(FieldValue::Json(&self.text[start..self.at]))
        } else if self.eat_literal("true") {
            Ok(FieldValue::Flag(true))
        } else if self.eat_literal("false") {
            Ok(FieldValue::Flag(false))
        } else if ["null", "NaN", "Infinity", "-Infinity"].iter().any(|word| self.eat_literal(word)) {
            Ok(FieldValue::Null)
        } else {
            self.number()
        }
    }

    fn container(
        &mut self,
        depth: usize,
        visit: &mut dyn FnMut(Option<FieldValue<'a>>, FieldValue<'a>),
    ) -> Result<(), JsonFault> {
        if depth >= limits::NESTING {
            return Err(JsonFault::TooDeep);
        }
        let is_object = self.eat(b'{');
        if !is_object {
            self.expect(b'[')?;
        }
        let close = if is_object { b'}' } else { b']' };
        if self.eat(close) {
            return Ok(());
        }
        loop {
            let key = if is_object { Some(self.key()?) } else { None };
            visit(key, self.value(depth + 1)?);
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
    }

    #[inline(always)]
    fn number(&mut self) -> Result<FieldValue<'a>, JsonFault> {
        self.digits().map(FieldValue::Digits).ok_or(JsonFault::Syntax)
    }

    /// The next number, as it is written.
    #[inline(always)]
    fn digits(&mut self) -> Option<&'a str> {
        let bytes = self.rest();
        let digits = |from: usize| match bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count() {
            0 => None,
            count => Some(from + count),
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
        Some(&self.text[self.at - end..self.at])
    }

    /// The rest of a string whose opening quote has been read.
    fn string(&mut self) -> Result<FieldValue<'a>, JsonFault> {
        let (bytes, start, mut has_escapes) = (self.text.as_bytes(), self.at, false);
        let mut block = start;
        while block < bytes.len() {
            let (mut positions, mut next_block) = (positions_of(bytes, block, QUOTE_AND_BACKSLASH), block + BLOCK);
            while positions != 0 {
                let at = block + positions.trailing_zeros() as usize;
                match &bytes[at..] {
                    [b'"', ..] => {
                        self.at = at + 1;
                        let text = &self.text[start..at];
                        return Ok(if has_escapes { FieldValue::EscapedText(text) } else { FieldValue::Text(text) });
                    }
                    [_, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => {}
                    [_, b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) => {}
                    _ => return Err(JsonFault::Syntax),
                }
                has_escapes = true;
                // The byte after a backslash is passed over too, even if it is the first of the next block.
                positions &= !0b11 << positions.trailing_zeros();
                next_block = next_block.max(at + 2);
            }
            block = next_block;
        }
        Err(JsonFault::Syntax)
    }
}

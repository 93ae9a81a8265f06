//! The typed value of one field, which every format hands to the row builder.

use std::{
    borrow::Cow,
    hash::{Hash, Hasher},
};

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::bytewise::same_bytes;
use crate::settings::fold;

/// A double holds every whole number below this one exactly.
const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

/// A field's value, borrowed from the input wherever it can be.
#[derive(Debug, Clone, Copy, PartialEq)]
// With a tag of a whole word, a value is copied in whole words, which the processor can read back at once.
#[repr(u64)]
pub enum FieldValue<'a> {
    Text(&'a str),
    /// A number as it was written, so that a long id keeps every digit.
    Digits(&'a str),
    /// The inside of a JSON string that has escapes. They are undone only if the text is needed.
    EscapedText(&'a str),
    /// A JSON object or array, as it was written.
    Json(&'a str),
    /// An object or array that is already parsed.
    Tree(&'a Value),
    Integer(i64),
    Unsigned(u64),
    /// Always finite: see [`FieldValue::float`].
    Float(f64),
    /// Microseconds since 1970.
    Instant(i64),
    Flag(bool),
    Null,
}

/// Why a value cannot be an item's id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BadId {
    NotScalar,
    LostDigits,
}

impl<'a> FieldValue<'a> {
    /// NaN and the infinities are how data frames write a missing number.
    pub fn float(number: f64) -> Self {
        if number.is_finite() { Self::Float(number) } else { Self::Null }
    }

    /// Text with its escapes undone. Any other value is written as JSON would write it.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) | Self::Digits(text) | Self::Json(text) => text.into(),
            Self::EscapedText(text) => unescape(text).into(),
            Self::Tree(tree) => tree.to_string().into(),
            Self::Integer(number) => number.to_string().into(),
            Self::Unsigned(number) => number.to_string().into(),
            Self::Float(number) => Value::from(number).to_string().into(),
            Self::Instant(micros) => {
                jiff::Timestamp::from_microsecond(micros).map(|time| time.to_string()).unwrap_or_default().into()
            }
            Self::Flag(flag) => if flag { "true" } else { "false" }.into(),
            Self::Null => "".into(),
        }
    }

    /// The value as it stands in its file, for a message.
    pub fn as_written(self) -> Cow<'a, str> {
        if let Self::EscapedText(text) = self { text.into() } else { self.text() }
    }

    /// Whether the value is null, or text with nothing but white space.
    #[inline(always)]
    pub fn is_blank(self) -> bool {
        match self {
            Self::Text(text) => {
                text.as_bytes().first().is_none_or(|first| !first.is_ascii_graphic() && text.trim().is_empty())
            }
            Self::Null => true,
            _ => false,
        }
    }

    /// Whether the value is an object or a list.
    #[inline(always)]
    pub fn is_container(self) -> bool {
        matches!(self, Self::Json(_) | Self::Tree(_))
    }

    pub fn is_object(self) -> bool {
        match self {
            Self::Json(text) => text.starts_with('{'),
            Self::Tree(tree) => tree.is_object(),
            _ => false,
        }
    }

    /// What sort of value this is, for a message.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Text(_) | Self::EscapedText(_) => "text",
            Self::Digits(_) | Self::Integer(_) | Self::Unsigned(_) | Self::Float(_) => "a number",
            Self::Json(_) | Self::Tree(_) if self.is_object() => "an object",
            Self::Json(_) | Self::Tree(_) => "a list",
            Self::Instant(_) => "a time",
            Self::Flag(_) => "true or false",
            Self::Null => "null",
        }
    }

    /// About how many bytes the value takes, for the limit on expansion.
    pub fn size(self) -> usize {
        match self {
            Self::Text(text) | Self::Digits(text) | Self::EscapedText(text) | Self::Json(text) => text.len(),
            Self::Tree(tree) => tree_size(tree),
            _ => 8,
        }
    }

    /// The value as an item's id. `7`, `7.0` and `"7"` are one id, and `"007"` is another.
    #[inline]
    pub fn id(self) -> Result<Cow<'a, str>, BadId> {
        let exact = |number: Option<f64>| match number {
            Some(number) if number.abs() < EXACT_INTEGERS => Ok(number.to_string().into()),
            _ => Err(BadId::LostDigits),
        };
        match self {
            Self::Text(text) if is_spreadsheet_rounding(text) => Err(BadId::LostDigits),
            Self::Text(text) if text.is_ascii() => Ok(text.trim().into()),
            Self::Text(_) | Self::EscapedText(_) => Ok(self.text().trim().nfc().collect()),
            Self::Digits(digits) if digits.contains(['e', 'E']) => exact(self.number()),
            Self::Digits(digits) if digits.contains('.') => {
                Ok(digits.trim_end_matches('0').trim_end_matches('.').into())
            }
            Self::Float(number) => exact(Some(number)),
            Self::Json(_) | Self::Tree(_) | Self::Null => Err(BadId::NotScalar),
            _ => Ok(self.text()),
        }
    }

    /// A finite number, or text that holds one.
    #[inline(always)]
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Text(text) | Self::Digits(text) => match *text.as_bytes() {
                [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
                [b'A'..=b'z', ..] => None,
                _ => parse_number(text),
            },
            Self::Integer(number) => Some(number as f64),
            Self::Unsigned(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_true(self) -> bool {
        let text = self.as_written();
        ["true", "yes", "t", "y"].iter().any(|word| text.trim().eq_ignore_ascii_case(word))
            || self.number().is_some_and(|number| number != 0.0)
    }

    /// Whether an `error` field holds anything. Loggers write "no error" in many ways.
    pub fn holds_error(self) -> bool {
        let text = self.as_written();
        let no_error = ["false", "0", "0.0", "{}", "[]", "null", "none", "nan", "na", "n/a"];
        !no_error.iter().any(|word| text.trim().eq_ignore_ascii_case(word))
    }

    /// `self == other`, made quick for the short text that most fields hold.
    #[inline(always)]
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => same_bytes(a.as_bytes(), b.as_bytes()),
            (Self::Null, Self::Null) => true,
            _ => self == other,
        }
    }
}

impl<'a> From<&'a Value> for FieldValue<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Flag(*flag),
            Value::String(text) => Self::Text(text),
            Value::Number(number) if let Some(integer) = number.as_i64() => Self::Integer(integer),
            Value::Number(number) if let Some(integer) = number.as_u64() => Self::Unsigned(integer),
            Value::Number(number) => number.as_f64().map_or(Self::Null, Self::float),
            Value::Array(_) | Value::Object(_) => Self::Tree(value),
        }
    }
}

impl Hash for FieldValue<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Text(text) | Self::Digits(text) | Self::EscapedText(text) | Self::Json(text) => text.hash(state),
            Self::Tree(tree) => tree.hash(state),
            Self::Integer(number) | Self::Instant(number) => number.hash(state),
            Self::Unsigned(number) => number.hash(state),
            Self::Float(number) => number.to_bits().hash(state),
            Self::Flag(flag) => flag.hash(state),
            Self::Null => {}
        }
    }
}

fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn tree_size(tree: &Value) -> usize {
    match tree {
        Value::String(text) => 2 + text.len(),
        Value::Array(elements) => 2 + elements.iter().map(tree_size).sum::<usize>(),
        Value::Object(members) => 2 + members.iter().map(|(key, value)| key.len() + tree_size(value)).sum::<usize>(),
        _ => 8,
    }
}

/// A spreadsheet shows and saves a long id as `1.23457E+18`.
fn is_spreadsheet_rounding(text: &str) -> bool {
    text.as_bytes().get(1) == Some(&b'.') && text.contains("E+") && text.parse::<f64>().is_ok()
}

/// Stands for a name that is compared but never shown. It is never 0, which columns keep for "absent".
pub fn name_hash(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(fold(name).as_bytes()).max(1)
}

/// Undoes the escapes of a JSON string that has been scanned. Half of a surrogate pair, which a cut string leaves
/// behind, becomes U+FFFD.
fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some((before, escape)) = rest.split_once('\\') {
        text.push_str(before);
        rest = &rest[before.len()..];
        // A character may take two `\u` escapes, so a run of them is decoded together.
        let units = std::iter::from_fn(|| {
            let digits;
            (digits, rest) = rest.strip_prefix("\\u")?.split_at(4);
            u16::from_str_radix(digits, 16).ok()
        });
        let letter = match escape.as_bytes()[0] {
            b'u' => {
                text.extend(char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)));
                continue;
            }
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            itself => itself.into(),
        };
        text.push(letter);
        rest = &escape[1..];
    }
    text + rest
}

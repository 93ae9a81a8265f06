//! What a JSON value means as an id, a number, a flag or a name.

use std::borrow::Cow;

use super::json::{Kind, Value};
use crate::settings::fold;

/// Doubles hold every whole number up to here.
const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

/// Why a value cannot be an item's id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BadId {
    NotScalar,
    LostDigits,
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn is_blank(self) -> bool {
        self.raw.as_bytes().first().is_none_or(|&first| !first.is_ascii_graphic() && self.raw.trim().is_empty())
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        !matches!(self.kind, Kind::Object | Kind::Array | Kind::Null)
    }

    /// `7`, `7.0` and `"7"` are one id. `"007"` is another.
    pub fn id(self) -> Result<Cow<'a, str>, BadId> {
        match self.kind {
            Kind::Object | Kind::Array | Kind::Null => Err(BadId::NotScalar),
            Kind::EscapedText => Ok(self.text().trim().to_owned().into()),
            Kind::Number if self.raw.contains(['e', 'E']) => match self.number() {
                Some(number) if number.abs() < EXACT_INTEGERS => Ok(number.to_string().into()),
                _ => Err(BadId::LostDigits),
            },
            Kind::Number if self.raw.contains('.') => Ok(self.raw.trim_end_matches('0').trim_end_matches('.').into()),
            Kind::Text if is_spreadsheet_rounding(self.raw) => Err(BadId::LostDigits),
            _ => Ok(self.raw.trim().into()),
        }
    }

    /// A finite number, or text that holds one.
    #[inline]
    pub fn number(self) -> Option<f64> {
        match self.raw.as_bytes() {
            [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
            [b'A'..=b'z', ..] => None,
            _ => self.raw.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    pub fn is_true(self) -> bool {
        ["true", "yes", "t", "y"].iter().any(|word| self.raw.trim().eq_ignore_ascii_case(word))
            || self.number().is_some_and(|number| number != 0.0)
    }

    /// Whether an `error` field holds anything. Loggers write "no error" in many ways.
    pub fn holds_error(self) -> bool {
        let nothing = ["false", "0", "0.0", "{}", "[]", "null", "none", "nan", "na", "n/a"];
        !nothing.iter().any(|word| self.raw.trim().eq_ignore_ascii_case(word))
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

//! The answers that a scale allows, and how a person gives one.

use serde_json::Value;

use crate::{
    ingest::RowKind,
    ratings::Scale,
    report::{Kind, Role},
    settings::{fold, fold_label},
};

/// The keys that mean something else on the screen.
const COMMAND_KEYS: &str = "snuqjk";

#[derive(Clone, Copy)]
pub struct Choices<'a>(pub &'a Scale);

impl<'a> Choices<'a> {
    pub fn are_scores(self) -> bool {
        self.0.kind == Kind::Scores
    }

    /// Whether the scale was worked out from the ratings, and so may lack answers that a person needs.
    pub fn are_assumed(self) -> bool {
        if self.are_scores() { self.0.range_assumed } else { self.0.open_ended }
    }

    /// The scale in words, such as `1 to 10`.
    pub fn describe(self) -> String {
        if self.are_scores() {
            return format!("{} to {}", self.0.range.low, self.0.range.high);
        }
        self.names().collect::<Vec<_>>().join(" | ")
    }

    fn names(self) -> impl Iterator<Item = &'a str> {
        let mut names: Vec<&str> = self.0.names.iter().map(|name| &**name).collect();
        if self.0.kind == Kind::PassFail {
            names.reverse();
        }
        names.into_iter().filter(move |name| self.read(name).is_some())
    }

    /// A key for each answer. It is empty if there are too many, or if a digit would give another number than its own.
    pub fn keys(self) -> Vec<(char, &'a str)> {
        let names: Vec<_> = self.names().collect();
        let has_zero = names.contains(&"0");
        let is_tenths = self.are_scores() && self.0.range.high == 1.0 && self.0.range.step == 0.1;
        let own_digit = |name: &str| match name.as_bytes() {
            [b'1'] if is_tenths => Some('t'),
            [b'0', b'.', digit] if is_tenths => Some(char::from(*digit)),
            [b'1', b'0'] => Some(if has_zero { 't' } else { '0' }),
            [digit @ b'0'..=b'9'] => Some(char::from(*digit)),
            _ => None,
        };
        let initial = |name: &str| {
            fold(name).chars().next().filter(|first| first.is_ascii_lowercase() && !COMMAND_KEYS.contains(*first))
        };
        let each = |key: &dyn Fn(&str) -> Option<char>| {
            let keys: Vec<_> = names.iter().map(|&name| Some((key(name)?, name))).collect::<Option<_>>()?;
            let distinct: std::collections::BTreeSet<_> = keys.iter().map(|(key, _)| key).collect();
            (distinct.len() == keys.len()).then_some(keys)
        };
        let numbered = || (names.len() <= 9).then(|| ('1'..='9').zip(names.iter().copied()).collect());
        if names.iter().any(|name| name.parse::<f64>().is_ok()) {
            each(&|name| own_digit(name).or_else(|| initial(name))).unwrap_or_default()
        } else {
            each(&initial).or_else(numbered).unwrap_or_default()
        }
    }

    /// The labels that hold `text`, those that start with it first.
    pub fn matching(self, text: &str) -> Vec<&'a str> {
        let text = fold(text);
        let mut found: Vec<_> = self.names().filter(|name| !self.are_scores() && fold(name).contains(&text)).collect();
        found.sort_by_key(|name| !fold(name).starts_with(&text));
        found
    }

    /// The value to write for what was typed, if it would be read back as a rating.
    pub fn read(self, typed: &str) -> Option<Value> {
        let (scale, typed) = (self.0, typed.trim());
        let number = typed.replace(',', ".").parse::<f64>().ok();
        if self.are_scores() {
            let reader = scale.reader(&RowKind { role: Role::Gold, has_score: true, ..RowKind::default() });
            return number.filter(|&score| scale.read(reader, Some(score)).is_ok()).map(json_number);
        }
        let label = fold_label(typed);
        let known = scale.names.iter().map(|name| &**name).find(|name| fold_label(name) == label);
        let is_word = number.is_none() && !["", "n/a", "na", "#n/a", "null"].contains(&label.as_str());
        known.or((scale.open_ended && is_word).then_some(typed)).map(Value::from)
    }
}

/// A whole number is written without a point.
pub fn json_number(score: f64) -> Value {
    if score.fract() == 0.0 && score.abs() < 1e15 { (score as i64).into() } else { score.into() }
}

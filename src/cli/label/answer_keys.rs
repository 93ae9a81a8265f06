//! The key that gives each answer at a single press.

use std::collections::BTreeSet;

use crate::{labelling::Choices, settings::fold};

/// The keys that mean something else on the screen.
const COMMAND_KEYS: &str = "snuqjk";

/// A key for each answer. It is empty if there are too many, or if a digit would give another number than its own.
pub fn answer_keys(choices: &Choices) -> Vec<(char, &str)> {
    let names: Vec<_> = choices.names.iter().map(String::as_str).collect();
    let keys = if names.iter().any(|name| name.parse::<f64>().is_ok()) {
        let has_zero = names.contains(&"0");
        let is_tenths = choices.range.is_some_and(|[_, high]| high == 1.0) && names.contains(&"0.9");
        distinct_keys(&names, |name| digit(name, has_zero, is_tenths).or_else(|| initial(name)))
    } else {
        let numbered = || (names.len() <= 9).then(|| ('1'..='9').zip(names.iter().copied()).collect());
        distinct_keys(&names, initial).or_else(numbered)
    };
    keys.unwrap_or_default()
}

/// Each name with its key, unless a name has none or two share one.
fn distinct_keys<'a>(names: &[&'a str], key: impl Fn(&str) -> Option<char>) -> Option<Vec<(char, &'a str)>> {
    let keys: Vec<_> = names.iter().map(|&name| Some((key(name)?, name))).collect::<Option<_>>()?;
    let distinct: BTreeSet<_> = keys.iter().map(|(key, _)| key).collect();
    (distinct.len() == keys.len()).then_some(keys)
}

/// The digit that a number is typed by. `t` stands for the top of a scale whose digits are all in use.
fn digit(name: &str, has_zero: bool, is_tenths: bool) -> Option<char> {
    match name.as_bytes() {
        [b'1'] if is_tenths => Some('t'),
        [b'0', b'.', digit] if is_tenths => Some(char::from(*digit)),
        [b'1', b'0'] => Some(if has_zero { 't' } else { '0' }),
        [digit @ b'0'..=b'9'] => Some(char::from(*digit)),
        _ => None,
    }
}

fn initial(name: &str) -> Option<char> {
    fold(name).chars().next().filter(|first| first.is_ascii_lowercase() && !COMMAND_KEYS.contains(*first))
}

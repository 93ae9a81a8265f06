//! The key that gives each answer at a single press.

use std::collections::BTreeSet;

use crate::{labelling::team::ShownQuestion, settings::fold};

/// The keys that mean something else on the screen.
const COMMAND_KEYS: &str = "snuqjk";

/// A key for each answer: its initial, or else its position. It is empty if the answer has to be typed.
pub fn answer_keys(question: &ShownQuestion) -> Vec<(char, &str)> {
    let names = question.choices.names.iter().map(String::as_str);
    if question.is_typed {
        return Vec::new();
    }
    let initials: Vec<_> = names.clone().filter_map(|name| Some((initial(name)?, name))).collect();
    let distinct: BTreeSet<_> = initials.iter().map(|(key, _)| key).collect();
    match names.len() {
        count if count == distinct.len() => initials,
        ..=9 => ('1'..='9').zip(names).collect(),
        _ => Vec::new(),
    }
}

fn initial(name: &str) -> Option<char> {
    fold(name).chars().next().filter(|first| first.is_ascii_lowercase() && !COMMAND_KEYS.contains(*first))
}

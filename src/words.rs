//! Numbers and lists as people write them in a sentence.

use std::{cmp::Reverse, collections::BTreeMap, fmt::Display};

/// `12345` as `12,345`.
pub fn number(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1000), count % 1000),
    }
}

/// `1 item`, `2 items`.
pub fn count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// `3 of 40 items`.
pub fn of(part: u64, whole: u64, noun: &str) -> String {
    format!("{} of {}", number(part), count(whole, noun))
}

/// A sum of item weights, as a whole number of items.
pub fn whole(items: f64) -> u64 {
    items.round() as u64
}

/// Stands where a figure is undefined.
pub const NO_FIGURE: &str = "–";

/// A figure to so many decimal places, and never a negative zero.
pub fn rounded(value: f64, places: usize) -> String {
    if !value.is_finite() {
        return NO_FIGURE.into();
    }
    if value.abs() >= 1e7 {
        return format!("{value:.2e}");
    }
    // The nudge sends an exact half the same way on machines that disagree in the last bit.
    let digits = format!("{:.places$}", value.abs() + 1e-11);
    if value < 0.0 && digits.contains(|c| ('1'..='9').contains(&c)) { format!("-{digits}") } else { digits }
}

pub fn figure(value: f64) -> String {
    rounded(value, 2)
}

/// Only all is 100%, and only none is 0%.
pub fn percent(share: f64) -> String {
    let near_an_end = (share > 0.99 && share < 1.0 - 1e-9) || (share > 1e-9 && share < 0.01);
    if near_an_end { rounded(100.0 * share.clamp(0.001, 0.999), 1) + "%" } else { rounded(100.0 * share, 0) + "%" }
}

/// The first few, and how many more there are.
pub fn list<T: Display>(entries: impl IntoIterator<Item = T>) -> String {
    list_of(3, entries)
}

pub fn list_of<T: Display>(most: usize, entries: impl IntoIterator<Item = T>) -> String {
    let mut entries = entries.into_iter();
    let shown: Vec<_> = entries.by_ref().take(most).map(|entry| entry.to_string()).collect();
    let separator = if shown.iter().any(|entry| entry.contains(", ") || entry.contains(" · ")) { "; " } else { ", " };
    match entries.count() {
        0 if shown.is_empty() => "none".into(),
        0 => shown.join(separator),
        more => format!("{}{separator}and {} more", shown.join(separator), number(more as u64)),
    }
}

/// Each name with the sum of its counts, as `name: 12`, largest first.
pub fn largest_first<'a>(counts: impl IntoIterator<Item = (&'a str, u64)>) -> impl Iterator<Item = String> {
    let mut sums = BTreeMap::<_, u64>::new();
    counts.into_iter().for_each(|(name, count)| *sums.entry(name).or_default() += count);
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|&(_, sum)| Reverse(sum));
    sums.into_iter().map(|(name, sum)| format!("{name}: {}", number(sum)))
}

/// The sentences as one text. An empty one leaves no gap.
pub fn sentences(sentences: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(sentences.into_iter().map(|it| it.to_string()).filter(|it| !it.is_empty())).join(" ")
}

/// How alike two names are: the length of the longest run of letters that both have, whatever the case.
pub fn likeness(one: &str, other: &str) -> usize {
    const LONGEST_NAME: usize = 64;
    let letters = |name: &str| Vec::from_iter(name.to_lowercase().chars().take(LONGEST_NAME));
    let (one, other) = (letters(one), letters(other));
    let run = |from: usize, other_from: usize| {
        one[from..].iter().zip(&other[other_from..]).take_while(|(a, b)| a == b && a.is_alphabetic()).count()
    };
    (0..one.len()).flat_map(|from| (0..other.len()).map(move |other_from| run(from, other_from))).max().unwrap_or(0)
}

/// An id without its case and its leading zeros, which is how it may come back from a spreadsheet. It serves hints only.
pub fn loose_id(id: &str) -> String {
    id.split_inclusive('/').map(|part| part.trim_start_matches('0').to_lowercase()).collect()
}

/// A word as a shell takes it, so that a command in a message works as typed.
pub fn shell_word(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "@%+=:,./-_".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn nearly_all_is_not_all() {
        let shown = [0.0, 0.00001, 0.5, 0.995, 0.99999, 1.0].map(super::percent);
        assert_eq!(shown, ["0%", "0.1%", "50%", "99.5%", "99.9%", "100%"]);
    }
}

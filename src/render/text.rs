//! Keeps users' text inert, and makes it fit.

use std::{borrow::Cow, fmt};

use askama::filters::{Escaper, Html};

/// Characters that move a cursor, reorder their neighbours, or are not allowed in XML.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// The text with its control and bidirectional characters written as escapes.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_active(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// The escaper of every template, as `askama.toml` declares.
#[derive(Clone, Copy)]
pub struct Markup;

impl Escaper for Markup {
    fn write_escaped_str<W: fmt::Write>(&self, out: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(out, &visible(text))
    }
}

/// The text made visible, less its end if it has over `most` characters.
pub fn clip(text: &str, most: usize) -> String {
    let head = |text: &str, length| text.char_indices().nth(length).map_or(text.len(), |(at, _)| at);
    let shown = visible(&text[..head(text, most + 1)]);
    if head(&shown, most) == shown.len() { shown.into() } else { format!("{}…", &shown[..head(&shown, most - 1)]) }
}

/// The text made visible, less its middle if it is wider than `room`. Long names tend to differ at their ends.
pub fn fit(text: &str, room: usize, width: impl Fn(char) -> usize) -> String {
    let text = visible(text);
    // Every character counts for something, or a pile of combining marks would always fit.
    let width = |c| width(c).max(1);
    let bytes_within = |characters: &mut dyn Iterator<Item = char>, room: usize| -> usize {
        let mut used = 0;
        let fits = |&c: &char| {
            used += width(c);
            used <= room
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    };
    if bytes_within(&mut text.chars(), room) == text.len() {
        return text.into();
    }
    let room = room.saturating_sub(width('…'));
    let head = &text[..bytes_within(&mut text.chars(), room.div_ceil(2))];
    let tail = &text[text.len() - bytes_within(&mut text.chars().rev(), room / 2)..];
    format!("{head}…{tail}")
}

/// Advice in pieces, each with whether it stood between backticks. Backticks that do not pair up stay as they are.
pub fn code_spans(advice: &str) -> Vec<(&str, bool)> {
    let pieces: Vec<_> = advice.split('`').zip([false, true].into_iter().cycle()).collect();
    let pairs_up = pieces.len() % 2 == 1 && !advice.contains("``");
    if pairs_up { pieces } else { vec![(advice, false)] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_bidirectional_characters_are_spelled_out() {
        assert_eq!(visible("a\u{1b}[2J\n\u{202e}\u{9b}é"), r"a\u{1b}[2J\n\u{202e}\u{9b}é");
    }

    #[test]
    fn long_text_loses_its_end_and_long_names_their_middle() {
        assert_eq!([clip("äbcd", 4), clip("äbcde", 4)], ["äbcd", "äbc…"]);
        assert_eq!([fit("judge-v2", 8, |_| 1), fit("judge-v2", 6, |_| 1)], ["judge-v2", "jud…v2"]);
    }
}

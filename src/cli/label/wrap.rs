//! Users' text as lines that fit the screen and cannot move its cursor.

use unicode_width::UnicodeWidthChar;

use crate::render::terminal::plain;

/// Breaks after a space where it can, and keeps indentation, since the content is often code.
pub fn wrap(text: &str, width: u16) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines().map(|line| plain(&line.replace('\t', "    "))) {
        let mut rest = line.trim_end();
        loop {
            let (head, tail) = rest.split_at(fitting(rest, width.into()));
            lines.push(head.trim_end().to_owned());
            rest = tail.trim_start_matches(' ');
            if rest.is_empty() {
                break;
            }
        }
    }
    lines
}

/// The bytes that go on one line: at least a character.
fn fitting(text: &str, width: usize) -> usize {
    let (mut used, mut last_space, mut has_word) = (0, None, false);
    for (at, c) in text.char_indices() {
        last_space = if c == ' ' && has_word { Some(at) } else { last_space };
        has_word |= c != ' ';
        // A variation selector may widen the character before it.
        used += if c == '\u{fe0f}' { 1 } else { c.width().unwrap_or(0) };
        if used > width && at > 0 {
            return last_space.unwrap_or(at);
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_keep_indentation_and_count_wide_characters() {
        assert_eq!(wrap("one two three\r\n\n\tx", 7), ["one two", "three", "", "    x"]);
        assert_eq!(wrap("日本語です", 5), ["日本", "語で", "す"]);
        assert_eq!(wrap("\u{1b}[2J", 20), [r"\u{1b}[2J"]);
    }
}

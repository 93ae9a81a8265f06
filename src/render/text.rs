//! Keeps users' text from acting on whatever shows it, and shortens it to fit.

use std::{borrow::Cow, fmt};

use askama::filters::{Escaper, Html};

use super::order;

/// Characters that move a cursor, reorder their neighbours, or are not allowed in XML.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// The text with its control and bidirectional characters written as escapes.
pub fn visible(text: &str) -> Cow<'_, str> {
    escape_where(text, is_active)
}

/// The text as [`visible`] gives it, but with its line breaks and tabs, which a quoted cell of a table may hold.
pub fn without_controls(text: &str) -> Cow<'_, str> {
    escape_where(text, |c| is_active(c) && !matches!(c, '\n' | '\t'))
}

/// The text as a cell of a CSV file: without controls, and with an apostrophe before what a spreadsheet would run.
/// A number such as -2 is left as it is.
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    let shown = without_controls(text);
    if is_formula(text) { format!("'{shown}").into() } else { shown }
}

fn is_formula(text: &str) -> bool {
    let has_sign = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    (has_sign || text.starts_with(['\t', '\r'])) && !text.parse().is_ok_and(f64::is_finite)
}

fn escape_where(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    // Most text is printable ASCII, so only the other bytes are decoded.
    let is_suspect = |&(_, byte): &(usize, u8)| !matches!(byte, b' '..=b'~');
    let mut suspects = text.bytes().enumerate().filter(is_suspect).filter_map(|(at, _)| text.get(at..)?.chars().next());
    if !suspects.any(&needs_escape) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if needs_escape(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// Lines for standard error, with a backslash in whatever a build server would take for a command to itself.
///
/// GitHub Actions obeys `::error::` at the start of a line. It, Azure Pipelines and TeamCity obey `##[error]`,
/// `##vso[...]` and `##teamcity[...]` anywhere. Call this last, since wrapping decides what starts a line.
pub fn for_build_log(lines: &str) -> String {
    let mut inert = String::with_capacity(lines.len());
    for line in lines.split_inclusive('\n') {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        inert.extend([indent, if rest.starts_with("::") { "\\" } else { "" }, rest]);
    }
    break_hash_commands(&inert, r"\#")
}

/// One line of JSON that has the same value, and that neither a build server nor a terminal would obey.
pub fn json_for_build_log(json: &str) -> String {
    let mut inert = String::with_capacity(json.len());
    for c in json.chars() {
        if is_active(c) { inert.push_str(&format!("\\u{:04x}", u32::from(c))) } else { inert.push(c) }
    }
    break_hash_commands(&inert, r"\u0023")
}

/// Writes `escaped` in the place of the second `#` of each `##[` or `##word[`.
fn break_hash_commands(text: &str, escaped: &str) -> String {
    let mut broken = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let starts_command = c == '#'
            && text[..at].ends_with('#')
            && text[at + 1..].trim_start_matches(|c: char| c.is_ascii_alphabetic()).starts_with('[');
        if starts_command { broken.push_str(escaped) } else { broken.push(c) }
    }
    broken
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

/// The text made visible, as lines of at most `width` columns. Indentation is kept, since the text is often code.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    // A break at a hyphen would split a flag or a file's name.
    let options = textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let mut lines = Vec::new();
    for line in text.lines() {
        // A variation selector may widen the character before it, and so push the end of a line off the screen.
        let line = line.replace('\t', "    ").replace('\u{fe0f}', "");
        lines.extend(textwrap::wrap(&visible(&line), &options).into_iter().map(Cow::into_owned));
    }
    lines
}

/// Like [`fit`] for each name, but names that differ stay apart: those that would read alike lose what they share.
pub fn fit_apart(names: &[impl AsRef<str>], room: usize, width: &dyn Fn(char) -> usize) -> Vec<String> {
    /// The shared characters that are kept on each side of a difference.
    const CONTEXT: usize = 3;
    let mut fitted = Vec::from_iter(names.iter().map(|name| fit(name.as_ref(), room, width)));
    for alike in order::grouped(0..names.len(), |&at| fitted[at].clone()) {
        let letters = Vec::from_iter(alike.iter().map(|&at| Vec::from_iter(names[at].as_ref().chars())));
        let shortest = letters.iter().map(Vec::len).min().unwrap_or(0);
        let head = (0..shortest).take_while(|&at| letters.iter().all(|name| name[at] == letters[0][at])).count();
        let from_end = |name: &[char], at: usize| name[name.len() - 1 - at];
        let is_shared = |&at: &usize| letters.iter().all(|name| from_end(name, at) == from_end(&letters[0], at));
        let tail = (0..shortest - head).take_while(is_shared).count();
        // Dropping a single character for an ellipsis would gain nothing.
        let [head, tail] =
            [head, tail].map(|shared| Some(shared.saturating_sub(CONTEXT)).filter(|&cut| cut > 1).unwrap_or(0));
        if head + tail == 0 || letters.iter().all(|name| *name == letters[0]) {
            continue;
        }
        let mark = |cut: usize| if cut > 0 { "…" } else { "" };
        let core = |name: &Vec<char>| {
            format!("{}{}{}", mark(head), String::from_iter(&name[head..name.len() - tail]), mark(tail))
        };
        let cores = fit_apart(&Vec::from_iter(letters.iter().map(core)), room, width);
        alike.into_iter().zip(cores).for_each(|(at, core)| fitted[at] = core);
    }
    fitted
}

pub fn is_command(code: &str) -> bool {
    code.starts_with("quis ")
}

/// Advice in pieces, each with whether it is code: it stood between backticks, or is a command that ends the advice after
/// a colon. Backticks that do not pair up stay as they are.
pub fn code_spans(advice: &str) -> Vec<(&str, bool)> {
    let mut pieces: Vec<_> = advice.split('`').zip([false, true].into_iter().cycle()).collect();
    if pieces.len() % 2 == 0 || advice.contains("``") {
        return vec![(advice, false)];
    }
    let last = pieces[pieces.len() - 1].0;
    let ending = last.rfind(": quis ").map(|colon| last.split_at(colon + 2));
    if let Some((before, command)) = ending.filter(|(_, command)| !command.ends_with('.') && !command.contains(". ")) {
        pieces.pop();
        pieces.extend([(before, false), (command, true)]);
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_bidirectional_characters_are_spelled_out() {
        assert_eq!(visible("a\u{1b}[2J\n\u{202e}\u{9b}é"), r"a\u{1b}[2J\n\u{202e}\u{9b}é");
    }

    #[test]
    fn a_table_s_cell_is_no_formula_and_keeps_only_its_line_breaks_and_tabs() {
        assert_eq!(["-2", "-2+3", " =A1", "-inf", "＝1"].map(csv_cell), ["-2", "'-2+3", "' =A1", "'-inf", "'＝1"]);
        assert_eq!(csv_cell("a\u{1b}[2J\r\n\tb"), "a\\u{1b}[2J\\r\n\tb");
    }

    #[test]
    fn a_build_server_finds_no_command_in_the_log() {
        let log = "  ::error::z\nx ###[error]y ##vso[task.complete]\nstd::io, ## a heading\n";
        assert_eq!(
            for_build_log(log),
            "  \\::error::z\nx ##\\#[error]y #\\#vso[task.complete]\nstd::io, ## a heading\n"
        );
    }

    #[test]
    fn json_keeps_its_value_and_loses_its_commands() {
        let value = serde_json::json!({"reviewer": "\\##[error] ##teamcity[x] \u{9b}2J \u{202e}"});
        let inert = json_for_build_log(&value.to_string());
        assert!(inert.is_ascii() && !inert.contains("##"), "{inert}");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&inert).unwrap(), value);
    }

    #[test]
    fn lines_break_at_spaces_keep_indentation_and_count_wide_characters() {
        assert_eq!(wrap("one two three\r\n\n\tx", 7), ["one two", "three", "", "    x"]);
        assert_eq!(wrap("run --as-of", 9), ["run", "--as-of"]);
        assert_eq!(wrap("日本語です", 5), ["日本", "語で", "す"]);
        assert_eq!(wrap("\u{1b}[2J", 20), [r"\u{1b}[2J"]);
    }

    #[test]
    fn names_that_differ_only_in_the_middle_stay_apart() {
        let names = ["vendor/large-model-7b-instruct-2025", "vendor/large-model-70b-instruct-2025", "other"];
        assert_eq!(fit(names[0], 12, |_| 1), fit(names[1], 12, |_| 1));
        assert_eq!(fit_apart(&names, 12, &|_| 1), ["…l-7b-i…", "…l-70b-i…", "other"]);
        assert_eq!(fit_apart(&[names[0], names[0]], 6, &|_| 1), ["ven…25", "ven…25"]);
    }

    #[test]
    fn a_command_that_ends_the_advice_is_code() {
        assert_eq!(code_spans("Label more: quis label"), [("Label more: ", false), ("quis label", true)]);
        assert_eq!(code_spans("It stopped: quis could not run."), [("It stopped: quis could not run.", false)]);
    }

    #[test]
    fn long_text_loses_its_end_and_long_names_their_middle() {
        assert_eq!([clip("äbcd", 4), clip("äbcde", 4)], ["äbcd", "äbc…"]);
        assert_eq!([fit("judge-v2", 8, |_| 1), fit("judge-v2", 6, |_| 1)], ["judge-v2", "jud…v2"]);
    }
}

//! Lines with a word in the margin, wrapped to the terminal.

use anstyle::AnsiColor;
use unicode_width::UnicodeWidthStr;

use crate::render::{document::Badge, text};

const FAINT: anstyle::Style = anstyle::Style::new().dimmed();

/// What the terminal can show.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub colour: bool,
    pub width: usize,
}

pub struct Screen {
    style: Style,
    /// The column at which the text beside the margin starts.
    indent: usize,
    lines: Vec<String>,
}

impl Screen {
    /// A screen whose margin has room for each of the badges.
    pub fn new<'a>(style: Style, badges: impl Iterator<Item = &'a Badge>) -> Self {
        let margin = badges.map(|badge| badge.word.width()).fold("BLOCKED".len(), usize::max);
        // Prose is hard to follow on a very wide screen.
        Self { style: Style { width: style.width.clamp(40, 120), ..style }, indent: margin + 2, lines: Vec::new() }
    }

    /// The columns beside the margin.
    pub fn room(&self) -> usize {
        self.style.width.saturating_sub(self.indent).max(20)
    }

    fn paint(&self, words: &str, style: anstyle::Style) -> String {
        if self.style.colour && !words.is_empty() { format!("{style}{words}{style:#}") } else { words.into() }
    }

    /// One line that the caller has made safe and made to fit.
    pub fn row(&mut self, badge: Option<&Badge>, line: &str) {
        let word = badge.map_or("", |badge| &badge.word);
        let style = match badge.map(|badge| badge.tone) {
            Some("good") => AnsiColor::Green.on_default().bold(),
            Some("bad") => AnsiColor::Red.on_default().bold(),
            Some("unsure") => AnsiColor::Yellow.on_default().bold(),
            _ => anstyle::Style::new().bold(),
        };
        let pad = " ".repeat(self.indent.saturating_sub(word.width()));
        self.lines.push(format!("{}{pad}{line}", self.paint(word, style)).trim_end().into());
    }

    /// The heads of a table's columns.
    pub fn heads(&mut self, line: &str) {
        self.row(None, &self.paint(line.trim_end(), FAINT));
    }

    pub fn entry(&mut self, badge: &Badge, prose: &str) {
        for (at, line) in flow(prose, self.room()).iter().enumerate() {
            self.row((at == 0).then_some(badge), line);
        }
    }

    pub fn prose(&mut self, prose: &str) {
        flow(prose, self.room()).iter().for_each(|line| self.row(None, line));
    }

    pub fn note(&mut self, prose: &str) {
        for line in flow(prose, self.room()) {
            self.lines.push(self.paint(&format!("{}{line}", " ".repeat(self.indent)), FAINT));
        }
    }

    /// Users' text with its own line breaks, behind a rule so that no line of it can pass for one of quis's.
    pub fn quote(&mut self, words: &str) {
        for (at, line) in text::wrap(words, self.room() - 2).iter().enumerate() {
            self.row(None, &format!("{} {line}", self.paint(if at == 0 { "├" } else { "│" }, FAINT)));
        }
    }

    /// A blank line, unless there is nothing to set apart.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|line| !line.is_empty()) {
            self.lines.push(String::new());
        }
    }

    pub fn finish(self) -> String {
        self.lines.into_iter().map(|line| line + "\n").collect()
    }
}

/// Wraps prose, but never a command, since that is to be copied. One that follows a colon stands bare and ends its line.
fn flow(prose: &str, room: usize) -> Vec<String> {
    let (mut lines, mut waiting) = (Vec::new(), String::new());
    let wrapped = |words: &str| text::wrap(words.trim(), room);
    let mut follows_step = false;
    for (piece, is_code) in text::code_spans(prose) {
        if !is_code || !text::is_command(piece) {
            let piece = if std::mem::take(&mut follows_step) { piece.trim_start_matches('.') } else { piece };
            waiting += &if is_code { format!("`{piece}`") } else { piece.into() };
            continue;
        }
        let ends_line = waiting.ends_with(": ");
        let command = if ends_line { text::visible(piece).into() } else { format!("`{}`", text::visible(piece)) };
        let gap = if waiting.ends_with(' ') { " " } else { "" };
        let mut before = wrapped(&std::mem::take(&mut waiting));
        // Two columns are kept for the punctuation that follows.
        let beside = before.pop_if(|last| last.width() + gap.len() + command.width() + 2 <= room);
        let line = beside.map_or(command.clone(), |last| format!("{last}{gap}{command}"));
        lines.extend(before);
        follows_step = ends_line;
        if ends_line || line.width() + 2 > room { lines.push(line) } else { waiting = line }
    }
    lines.extend(wrapped(&waiting));
    lines
}

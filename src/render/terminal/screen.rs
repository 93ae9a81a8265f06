//! Lines with a word in the margin, wrapped to the terminal.

use anstyle::AnsiColor;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::{
    render::{text, words},
    report::{Severity, Verdict},
};

/// The most cells, comparisons or loops that a command about them lists.
pub const MOST_LISTED: usize = 20;

/// What the terminal can show.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub colour: bool,
    pub width: usize,
}

#[derive(Clone, Copy)]
pub enum Tone {
    Of(Verdict),
    Severity(Severity),
    Strong,
    Faint,
}

impl Tone {
    fn style(self) -> anstyle::Style {
        match self {
            Self::Of(Verdict::Pass) => AnsiColor::Green.on_default().bold(),
            Self::Of(Verdict::Fail) | Self::Severity(Severity::Blocker) => AnsiColor::Red.on_default().bold(),
            Self::Of(Verdict::Blocked) | Self::Severity(Severity::Major) => AnsiColor::Yellow.on_default().bold(),
            Self::Strong => anstyle::Style::new().bold(),
            Self::Faint | Self::Severity(Severity::Minor) => anstyle::Style::new().dimmed(),
        }
    }
}

pub struct Screen {
    style: Style,
    /// The column at which the text beside a margin word starts.
    indent: usize,
    lines: Vec<String>,
}

impl Screen {
    pub fn new(style: Style) -> Self {
        // Prose is hard to follow on a very wide screen.
        let style = Style { width: style.width.clamp(40, 120), ..style };
        Self { style, indent: 0, lines: Vec::new() }.with_margin("BLOCKED".len())
    }

    pub fn with_margin(self, longest_word: usize) -> Self {
        Self { indent: longest_word + 2, ..self }
    }

    /// The columns beside the margin.
    pub fn room(&self) -> usize {
        self.style.width - self.indent
    }

    fn paint(&self, words: &str, tone: Tone) -> String {
        if self.style.colour && !words.is_empty() {
            format!("{style}{words}{style:#}", style = tone.style())
        } else {
            words.into()
        }
    }

    /// One line that the caller has made safe and made to fit.
    pub fn row(&mut self, word: &str, tone: Tone, line: &str) {
        let pad = " ".repeat(self.indent.saturating_sub(word.len()));
        self.lines.push(format!("{}{pad}{line}", self.paint(word, tone)).trim_end().into());
    }

    pub fn entry(&mut self, word: &str, tone: Tone, prose: &str) {
        for (at, line) in wrap(prose, self.room()).iter().enumerate() {
            self.row(if at == 0 { word } else { "" }, tone, line);
        }
    }

    /// Rows of a margin word, its tone, a name and figures, with the names padded so that the figures line up.
    pub fn columns(&mut self, rows: Vec<(String, Tone, String, String)>) {
        const SHORTEST_NAME: usize = 16;
        let figures = rows.iter().map(|(.., figures)| figures.width()).max().unwrap_or(0);
        let room = self.room().saturating_sub(figures + 2);
        if room < SHORTEST_NAME {
            return rows
                .iter()
                .for_each(|(word, tone, name, figures)| self.entry(word, *tone, &format!("{name}: {figures}")));
        }
        let names: Vec<_> = rows.iter().map(|(_, _, name, _)| shorten(name, room)).collect();
        let column = names.iter().map(|name| name.width()).max().unwrap_or(0);
        for ((word, tone, _, figures), name) in rows.iter().zip(names) {
            self.row(word, *tone, &format!("{name}{}  {figures}", " ".repeat(column - name.width())));
        }
    }

    /// Quieter text under an entry.
    pub fn detail(&mut self, prose: &str) {
        for line in wrap(prose, self.room()).iter().filter(|line| !line.is_empty()) {
            self.row("", Tone::Faint, &self.paint(line, Tone::Faint));
        }
    }

    /// Says that a list was cut, if it was, and what is in the rest.
    pub fn more(&mut self, all: usize, shown: usize, rest: &str) {
        if all > shown {
            let colon = if rest.is_empty() { "" } else { ": " };
            self.detail(&format!("… and {} more{colon}{rest}", words::count(all - shown)));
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

pub fn shorten(name: &str, columns: usize) -> String {
    text::fit(name, columns, |c| c.width().unwrap_or(0))
}

fn wrap(prose: &str, room: usize) -> Vec<String> {
    text::wrap(text::clip(prose, 1200).trim_start(), room)
}

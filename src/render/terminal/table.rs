//! A table in a terminal: a first badge in the margin, names and figures in columns, and prose under its row.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::screen::Screen;
use crate::render::{
    document::{Badge, PageTable, TableCell},
    text,
};

const GUTTER: usize = 2;

/// Names are not shortened to fewer columns than this.
const SHORTEST_NAME: usize = 16;

struct Column {
    /// The head, and then each row's text.
    texts: Vec<String>,
    is_numeric: bool,
}

impl Column {
    fn width(&self) -> usize {
        self.texts.iter().map(|text| text.width()).max().unwrap_or(0)
    }

    fn padded(&self, line: usize) -> String {
        let (text, pad) = (&self.texts[line], " ".repeat(self.width() - self.texts[line].width()));
        if self.is_numeric { format!("{pad}{text}") } else { format!("{text}{pad}") }
    }
}

pub fn draw(screen: &mut Screen, table: &PageTable) {
    let has_margin = table.rows.iter().any(|row| row[0].badge.is_some());
    let is_prose = |at: usize| table.rows.iter().any(|row| row[at].is_prose());
    let words = |entry: &TableCell| entry.badge.as_ref().map_or(&entry.text, |badge| &badge.word).clone();
    let column = |at: usize| Column {
        texts: [table.columns[at].head.clone()]
            .into_iter()
            .chain(table.rows.iter().map(|row| words(&row[at])))
            .collect(),
        is_numeric: table.columns[at].numeric,
    };
    let mut columns =
        Vec::from_iter((usize::from(has_margin)..table.columns.len()).filter(|&at| !is_prose(at)).map(column));
    let fits = shorten(&mut columns, screen.room());
    let line = |line: usize| Vec::from_iter(columns.iter().map(|column| column.padded(line))).join(&" ".repeat(GUTTER));
    if fits {
        screen.heads(&line(0));
    }
    for (row, at) in table.rows.iter().zip(1..) {
        let badge = row[0].badge.as_ref();
        if fits {
            screen.row(badge, &line(at));
        } else {
            screen.entry(badge.unwrap_or(&Badge::plain("")), &in_words(&columns, at));
        }
        row.iter().filter(|entry| entry.is_prose()).for_each(|entry| screen.prose(&entry.text));
    }
}

/// Shortens the widest column of names so that the table fits in `room`, and says whether it then does.
fn shorten(columns: &mut [Column], room: usize) -> bool {
    let excess = columns.iter().map(|column| column.width() + GUTTER).sum::<usize>().saturating_sub(room + GUTTER);
    let names = columns.iter_mut().filter(|column| !column.is_numeric).max_by_key(|column| column.width());
    match names {
        _ if excess == 0 => true,
        Some(names) if names.width() >= SHORTEST_NAME + excess => {
            names.texts = text::fit_apart(&names.texts, names.width() - excess, &|c| c.width().unwrap_or(0));
            true
        }
        _ => false,
    }
}

/// One row of a table that is too wide for the screen.
fn in_words(columns: &[Column], line: usize) -> String {
    let filled = columns.iter().filter(|column| !column.texts[line].is_empty());
    let words = |(at, column): (usize, &Column)| match at {
        0 => column.texts[line].clone(),
        _ => format!("{} {}", column.texts[0].to_lowercase(), column.texts[line]),
    };
    Vec::from_iter(filled.enumerate().map(words)).join("; ")
}

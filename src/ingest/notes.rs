//! Trouble met while reading: how often, and the first case.

use std::collections::BTreeMap;

use crate::settings::Field;

/// Ends a line whose writer was stopped. Gold is never rewritten, so such lines must not add up to a blocker.
pub const TORN_MARK: &str = " <torn>";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadProblem {
    /// The line is not a row.
    Malformed,
    /// The line is half a row, which `quis label` has closed with [`TORN_MARK`].
    Torn,
    /// Two candidates for the field disagree.
    Ambiguous(Field),
    /// The field's value cannot be understood.
    Unreadable(Field),
}

/// Which problem a line has that cannot be read as a record.
pub fn unreadable_line(line: &[u8]) -> ReadProblem {
    if line.trim_ascii_end().ends_with(TORN_MARK.as_bytes()) { ReadProblem::Torn } else { ReadProblem::Malformed }
}

#[derive(Debug, Clone)]
pub struct Note {
    pub count: u64,
    /// The line of the first case, counted from 1.
    pub line: u64,
    /// What was there.
    pub example: String,
}

#[derive(Debug, Clone, Default)]
pub struct Notes(BTreeMap<ReadProblem, Note>);

impl Notes {
    #[cold]
    pub fn add(&mut self, problem: ReadProblem, line: u64, example: impl FnOnce() -> String) {
        self.0.entry(problem).or_insert_with(|| Note { count: 0, line, example: example() }).count += 1;
    }

    /// Adds the notes of a chunk that starts after `lines_before` lines.
    pub fn append(&mut self, later: Self, lines_before: u64) {
        for (problem, note) in later.0 {
            let count = note.count;
            self.0.entry(problem).or_insert(Note { count: 0, line: note.line + lines_before, ..note }).count += count;
        }
    }

    pub fn get(&self, problem: ReadProblem) -> Option<&Note> {
        self.0.get(&problem)
    }

    pub fn all(&self) -> impl Iterator<Item = (ReadProblem, &Note)> {
        self.0.iter().map(|(problem, note)| (*problem, note))
    }
}

/// The first `most` characters of `text`, marked if that is not all of it.
pub fn excerpt(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

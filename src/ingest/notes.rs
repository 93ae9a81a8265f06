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
pub struct Notes {
    problems: BTreeMap<ReadProblem, Note>,
    /// Each kind of thing that was not read, with how often it was met and the line of the first.
    pub passed_over: BTreeMap<String, (u64, u64)>,
    /// The files that were not read in the folder that this input is the first of.
    pub files_passed_over: Vec<String>,
}

impl Notes {
    #[cold]
    pub fn add(&mut self, problem: ReadProblem, line: u64, example: impl FnOnce() -> String) {
        self.problems.entry(problem).or_insert_with(|| Note { count: 0, line, example: example() }).count += 1;
    }

    pub fn pass_over(&mut self, kind: &str, line: u64) {
        self.passed_over.entry(excerpt(kind, 100)).or_insert((0, line)).0 += 1;
    }

    /// Adds the notes of a chunk that starts after `lines_before` lines.
    pub fn append(&mut self, later: Self, lines_before: u64) {
        for (problem, note) in later.problems {
            let count = note.count;
            let first = Note { count: 0, line: note.line + lines_before, ..note };
            self.problems.entry(problem).or_insert(first).count += count;
        }
        for (kind, (count, line)) in later.passed_over {
            self.passed_over.entry(kind).or_insert((0, line + lines_before)).0 += count;
        }
    }

    pub fn get(&self, problem: ReadProblem) -> Option<&Note> {
        self.problems.get(&problem)
    }

    pub fn all(&self) -> impl Iterator<Item = (ReadProblem, &Note)> {
        self.problems.iter().map(|(problem, note)| (*problem, note))
    }
}

/// The first `most` characters of `text`, marked if that is not all of it.
pub fn excerpt(text: &str, most: usize) -> String {
    match (text.len() > most).then(|| text.char_indices().nth(most)).flatten() {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

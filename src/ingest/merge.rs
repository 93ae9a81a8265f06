//! Joins the batches of all inputs into one set of rows.

use std::{collections::BTreeSet, io, sync::Arc};

use xxhash_rust::xxh3::Xxh3;

use super::{
    batch::Batch,
    input::InputEnd,
    notes::{Notes, ReadProblem},
    plan::PlannedInput,
    rows::{InputRead, ItemRun, Rows},
    text_store::TextStore,
};
use crate::{
    error::Error,
    limits,
    settings::{Settings, fold},
    words,
};

const COLUMNS_LISTED: usize = 50;

/// How far the reading has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    /// The position in the plan of the input being read.
    pub input: usize,
    /// How many of its bytes have been read, if it has bytes.
    pub bytes: Option<u64>,
    pub rows: usize,
}

pub struct BuiltChunk {
    pub batch: Batch,
    /// How far the lines of the next chunk are counted on from this one's.
    pub lines: u64,
    /// `None` for an input that has no bytes, such as Arrow batches in memory.
    pub bytes_read: Option<u64>,
}

/// What has been merged of the input that is being read.
#[derive(Default)]
struct InputSoFar {
    rows: usize,
    lines: u64,
    junk_lines: u64,
    notes: Notes,
    wide_columns: BTreeSet<String>,
    /// The digest of the ratings, which stands in for that of the bytes if there are none.
    digest: Xxh3,
}

pub struct Merger {
    rows: Rows,
    runs: Vec<ItemRun>,
    input: InputSoFar,
    /// The columns of all the wide tables so far.
    wide_columns: BTreeSet<String>,
}

impl Merger {
    /// `runs` are those of the rows that are already there.
    pub fn new(rows: Rows, runs: Vec<ItemRun>) -> Self {
        Self { rows, runs, input: InputSoFar::default(), wide_columns: BTreeSet::new() }
    }

    pub fn text_store(&self) -> Arc<TextStore> {
        self.rows.text_store.clone()
    }

    /// Adds the next chunk of the input that has `position` in the plan.
    pub fn add(&mut self, built: BuiltChunk, position: usize) -> io::Result<Progress> {
        let (rows, input, batch) = (&mut self.rows, &mut self.input, built.batch);
        let first_row = rows.columns.len();
        if first_row + batch.columns.len() > limits::ROWS {
            let message = format!("there are over {} rows", limits::ROWS);
            return Err(Error::limit(message, "Split the run, for example by dimension.").into());
        }
        if built.bytes_read.is_none() {
            batch.add_to_digest(&mut input.digest);
        }
        for (run, start) in batch.run_starts.iter().enumerate() {
            let item = rows.items.intern(batch.run_items.get(run));
            self.runs.push(ItemRun { item, start: first_row as u32 + start });
        }
        rows.columns.append(&batch.columns, &rows.vocabulary.adopt(&batch.vocabulary));
        for (hash, name) in batch.slice_names {
            rows.slice_names.entry(hash).or_insert(name);
        }
        rows.slots_seen = std::array::from_fn(|role| rows.slots_seen[role] | batch.slots_seen[role]);
        rows.listed_keys_seen.iter_mut().zip(batch.listed_keys_seen).for_each(|(all, more)| all.extend(more));

        input.notes.append(batch.notes, input.lines);
        input.wide_columns.extend(batch.wide_columns);
        input.rows += batch.columns.len();
        input.lines += built.lines;
        input.junk_lines += batch.junk_lines;
        input.check_for_junk()?;
        Ok(Progress { input: position, bytes: built.bytes_read, rows: rows.columns.len() })
    }

    pub fn end_input(&mut self, planned: &PlannedInput, end: InputEnd, settings: &Settings) -> io::Result<()> {
        let mut input = std::mem::take(&mut self.input);
        input.notes.files_passed_over.clone_from(&planned.source.files_passed_over);
        if planned.wide {
            // People's columns may be in one table and the reviewers' in another. A table with people's has the whole of
            // each side that it has a part of, while a log without them may be from the current version alone.
            let has = |name: &String| input.wide_columns.iter().any(|column| fold(column) == fold(name));
            let sides = [&settings.human_columns, &settings.judge_columns];
            let has_none = !settings.rater_columns().any(has);
            let has_people = settings.human_columns.iter().any(has);
            let expected = sides.into_iter().filter(|side| has_none || (has_people && side.iter().any(has)));
            require_columns(&input.wide_columns, expected.flatten())?;
            self.wide_columns.append(&mut input.wide_columns);
        }
        let last_row = self.rows.columns.len();
        self.rows.inputs.push(InputRead {
            name: planned.source.name.clone(),
            role: planned.role,
            format: end.format,
            digest: format!("xxh3:{:016x}", end.digest.unwrap_or_else(|| input.digest.digest())),
            rows: last_row - input.rows..last_row,
            notes: input.notes,
            verbatim: end.verbatim,
        });
        Ok(())
    }

    /// Fails unless each rater that the settings name has a column in one of the wide tables, once all have been read.
    pub fn check_raters(&self, plan: &[PlannedInput], settings: &Settings) -> Result<(), Error> {
        let Some(last) = plan.iter().rfind(|planned| planned.wide) else { return Ok(()) };
        require_columns(&self.wide_columns, settings.rater_columns()).map_err(|error| error.at(&last.source.name, None))
    }

    /// Names the file in an error, and counts its line from the start of the file instead of its chunk.
    pub fn locate(&self, cause: io::Error, file: &str) -> Error {
        match cause.downcast::<Error>() {
            Ok(error) => {
                let line = error.line.map(|line| line + self.input.lines);
                error.at(file, line)
            }
            Err(cause) => Error::reading(file, cause),
        }
    }

    pub fn finish(mut self) -> Rows {
        self.rows.finish(&self.runs);
        self.rows
    }
}

impl InputSoFar {
    /// A small archive can expand to hundreds of millions of lines, so an input of next to nothing but junk is
    /// refused early.
    fn check_for_junk(&self) -> io::Result<()> {
        if self.junk_lines <= limits::JUNK_LINES.max(limits::JUNK_LINES_PER_ROW * self.rows as u64) {
            return Ok(());
        }
        let first = self.notes.get(ReadProblem::Malformed);
        let example = first.map(|note| format!(". On line {}, {}", note.line, note.example)).unwrap_or_default();
        let message = format!(
            "over {} lines are blank or are not rows, and next to none are rows{example}",
            words::number(limits::JUNK_LINES)
        );
        Err(Error::limit(message, "Check that this is the right file, and that it holds one JSON object a line.")
            .into())
    }
}

fn require_columns<'a>(columns: &BTreeSet<String>, mut named: impl Iterator<Item = &'a String>) -> Result<(), Error> {
    let Some(absent) = named.find(|name| !columns.iter().any(|column| fold(column) == fold(name))) else {
        return Ok(());
    };
    let listed: Vec<_> = columns.iter().take(COLUMNS_LISTED).map(String::as_str).collect();
    let listed = if listed.is_empty() { "none".into() } else { listed.join(", ") };
    let message = format!("there is no column `{absent}`. Its columns are: {listed}");
    Err(Error::usage(message, "Name one of them with --human-column or --judge-column."))
}

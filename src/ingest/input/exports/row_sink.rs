//! Takes all that a reader makes of one record, and holds the rules by which every reader fails closed.
//!
//! A rating becomes a row, or is named by [`RowSink::pass_over`]. A review that is missing is added by
//! [`RowSink::require`], and [`RowSink::program`] keeps evaluators apart.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::{census::Census, value::number};
use crate::{
    error::{Error, Result},
    limits,
    settings::fold,
};

/// The bytes that each value is charged beside its text, for the memory that holds it.
const VALUE_BYTES: usize = 32;

/// More ids than this on one dimension are those of single ratings, and not of evaluators.
const MOST_EVALUATORS: usize = 50;

/// Which of the two passes over a tool's records this is.
pub enum Pass<'c> {
    Counting(&'c mut Census),
    Reading(&'c Census),
}

/// What one record came to.
#[derive(Default)]
pub struct RecordRows {
    pub rows: Vec<Value>,
    /// The kind of each thing in it that might be taken for a rating, and is not read.
    pub passed_over: Vec<String>,
    /// Why the record is not understood, in which case it gives no rows.
    pub fault: Option<String>,
}

/// A method that returns `None` tells the reader to stop.
pub struct RowSink<'c> {
    pass: Pass<'c>,
    record: RecordRows,
    /// The reviewer and the dimension of each row so far.
    delivered: HashSet<[Value; 2]>,
    /// The bytes that may still be added. Each row repeats what its record says of the item, so a long text beside a
    /// long list would multiply without a limit.
    room: usize,
    error: Option<Error>,
}

impl<'c> RowSink<'c> {
    pub fn new(pass: Pass<'c>, record_bytes: usize) -> Self {
        let room = (record_bytes as u64).saturating_mul(limits::EXPANSION_RATIO).min(limits::EXPANSION_FLOOR);
        Self { pass, record: RecordRows::default(), delivered: HashSet::new(), room: room as usize, error: None }
    }

    /// Adds one row with the members of all the objects in `parts`, less the nulls. A later part wins over an earlier
    /// one.
    #[must_use]
    pub fn add(&mut self, parts: &[&Value]) -> Option<()> {
        let Some(room) = parts.iter().try_fold(self.room, |room, part| room_after(part, room)) else {
            return self.stop(too_many_rows());
        };
        self.room = room;
        if let Pass::Reading(_) = self.pass {
            let members = parts.iter().filter_map(|part| part.as_object()).flatten();
            let filled = members.filter(|(_, value)| !value.is_null());
            let mut row = Value::Object(filled.map(|(key, value)| (key.clone(), value.clone())).collect::<Map<_, _>>());
            // A table's reader cannot know which of a tool's columns hold scores, and leaves them as text.
            if let Some(score) = number(&row["score"]).filter(|_| row["score"].is_string()) {
                row["score"] = score.into();
            }
            self.delivered.insert(review_of(&row));
            self.record.rows.push(row);
        }
        Some(())
    }

    /// Adds a failed review of `item`, unless the record has delivered the one that `review` names.
    #[must_use]
    pub fn require(&mut self, item: &Value, review: &Value) -> Option<()> {
        if self.delivered.contains(&review_of(review)) {
            return Some(());
        }
        self.add(&[item, review, &json!({"is_error": true})])
    }

    /// Counts something that is not read. `kind` is a plural, such as "rejected annotations".
    pub fn pass_over(&mut self, kind: impl Into<String>) {
        self.record.passed_over.push(kind.into());
    }

    /// Calls the record malformed, for a reason that the user can act on.
    #[must_use]
    pub fn refuse<T>(&mut self, why: impl Into<String>) -> Option<T> {
        self.record.fault = Some(why.into());
        None
    }

    /// Ends the command, since no verdict can rest on this input.
    #[must_use]
    pub fn stop(&mut self, error: Error) -> Option<()> {
        self.error = Some(error);
        None
    }

    /// Puts `value` into the census under `key`.
    pub fn tally(&mut self, key: &[&str], value: &str) {
        if let Pass::Counting(census) = &mut self.pass {
            census.add(key, value);
        }
    }

    /// What all the tool's records put under `key`, in ascending order. It is empty in the first pass.
    pub fn tallied(&self, key: &[&str]) -> &'c [String] {
        match self.pass {
            Pass::Counting(_) => &[],
            Pass::Reading(census) => census.get(key),
        }
    }

    /// The reviewer and the source of a program's row. It is named for its `kind`, and never for the user whose key
    /// it ran under, who may well label too. Where several rate one dimension, each has its `id` added.
    pub fn program(&mut self, kind: &str, id: Option<&str>, dimension: &str) -> Value {
        let key = ["evaluators", kind, &fold(dimension)];
        self.tally(&key, id.unwrap_or_default());
        let reviewer = match (id, self.tallied(&key).len()) {
            (Some(id), 2..=MOST_EVALUATORS) => format!("{kind}/{id}"),
            _ => kind.into(),
        };
        json!({"reviewer": reviewer, "source": kind})
    }

    /// `outcome` is what the reader of `tool` returned.
    pub fn finish(self, outcome: Option<()>, tool: &str) -> Result<RecordRows> {
        match (self.error, outcome) {
            (Some(error), _) => Err(error),
            (None, Some(())) => Ok(self.record),
            (None, None) => Ok(RecordRows::not_understood(self.record.fault, tool)),
        }
    }
}

impl RecordRows {
    pub fn not_understood(why: Option<String>, tool: &str) -> Self {
        let why = why.unwrap_or_else(|| format!("it is not a record as {tool} writes them"));
        Self { fault: Some(why), ..Self::default() }
    }
}

fn review_of(row: &Value) -> [Value; 2] {
    [row["reviewer"].clone(), row["dimension"].clone()]
}

fn too_many_rows() -> Error {
    let message = format!(
        "the rows of one record come to more than the limit of {} times its size, or {} MiB",
        limits::EXPANSION_RATIO,
        limits::EXPANSION_FLOOR >> 20
    );
    Error::limit(message, "Each rating repeats the record's text and metadata. Export it without the long fields.")
}

/// What is left of `room` bytes once `value` has taken its share, or `None` as soon as it proves too large.
pub fn room_after(value: &Value, room: usize) -> Option<usize> {
    let room = room.checked_sub(VALUE_BYTES)?;
    match value {
        Value::String(text) => room.checked_sub(text.len()),
        Value::Array(elements) => elements.iter().try_fold(room, |room, element| room_after(element, room)),
        Value::Object(members) => {
            members.iter().try_fold(room, |room, (key, member)| room_after(member, room.checked_sub(key.len())?))
        }
        _ => Some(room),
    }
}

//! Collects the rows of one record, within a limit.
//!
//! Each row repeats what its record says of the item, so a long text beside a long list would multiply without one.

use serde_json::{Map, Value};

use crate::{
    error::{Error, Result},
    limits,
};

/// The bytes that each value is charged beside its text, for the memory that holds it.
const VALUE_BYTES: usize = 32;

pub struct RowSink {
    rows: Vec<Value>,
    /// The bytes that may still be added, or `None` once a row did not fit.
    room: Option<usize>,
}

impl RowSink {
    pub fn for_record(record_bytes: usize) -> Self {
        let room = (record_bytes as u64).saturating_mul(limits::EXPANSION_RATIO).min(limits::EXPANSION_FLOOR);
        Self { rows: Vec::new(), room: Some(room as usize) }
    }

    /// Adds one row with the members of all the objects in `parts`, less the nulls. A later part wins over an earlier
    /// one. The result is `None` if the row does not fit, and the reader should then stop.
    #[must_use]
    pub fn add(&mut self, parts: &[&Value]) -> Option<()> {
        self.room = parts.iter().try_fold(self.room?, |room, part| room_after(part, room));
        self.room?;
        let members = parts.iter().filter_map(|part| part.as_object()).flatten();
        let filled = members.filter(|(_, value)| !value.is_null());
        self.rows.push(Value::Object(filled.map(|(key, value)| (key.clone(), value.clone())).collect::<Map<_, _>>()));
        Some(())
    }

    pub fn finish(self) -> Result<Vec<Value>> {
        if self.room.is_some() {
            return Ok(self.rows);
        }
        let message = format!(
            "the rows of one record come to more than the limit of {} times its size, or {} MiB",
            limits::EXPANSION_RATIO,
            limits::EXPANSION_FLOOR >> 20
        );
        Err(Error::limit(
            message,
            "Each rating repeats the record's text and metadata. Export it without the long fields.",
        ))
    }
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

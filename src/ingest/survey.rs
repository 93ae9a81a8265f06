//! The keys that an input's first rows have, and the field that each would be read as.

use serde_json::Value;

use super::{
    chunk::RecordSample,
    input::{OpenInput, ReadRequest, Source, errors::catching_panics},
    notes::excerpt,
    value::FieldValue,
};
use crate::{
    error::{Error, Result},
    limits,
    settings::{Field, Settings, fold},
};

const ROWS_LOOKED_AT: usize = 2000;
const MOST_KEYS: usize = 200;

pub struct KeySeen {
    /// Dotted, if it is nested.
    pub path: String,
    pub example: String,
    /// The field that has the key's last part among its usual keys.
    pub field: Option<Field>,
}

impl KeySeen {
    /// Only a key at the top of a row is read without a mapping.
    pub fn is_nested(&self) -> bool {
        self.path.contains('.')
    }
}

/// At most `most` of the input's first records, as they are before `[fields]` is applied. A table's rows are objects
/// without their empty cells, and an export's records have already become rows.
pub fn records(source: &Source, settings: &Settings, most: usize) -> Result<Vec<Value>> {
    let read = || {
        let mut input = OpenInput::open(source, ReadRequest::new(settings))?;
        let (mut sample, mut size) = (RecordSample::of_at_most(most), 0);
        while !sample.is_full()
            && size < limits::ROW_BYTES
            && let Some(chunk) = input.next_chunk()?
        {
            sample.add(&*chunk);
            size += chunk.size();
        }
        Ok(sample.records)
    };
    catching_panics(read).map_err(|cause| Error::reading(&source.name, cause))
}

/// In the order first seen.
pub fn keys(source: &Source, settings: &Settings) -> Result<Vec<KeySeen>> {
    let mut seen = Vec::new();
    records(source, settings, ROWS_LOOKED_AT)?.iter().for_each(|record| collect(record.into(), "", &mut seen));
    Ok(seen)
}

fn collect(object: FieldValue, prefix: &str, seen: &mut Vec<KeySeen>) {
    object.children(|key, value| {
        let Some(key) = key.filter(|_| !value.is_blank()).map(FieldValue::text) else { return };
        let (path, name) = (format!("{prefix}{}", key.trim()), fold(key.rsplit('.').next().unwrap_or_default()));
        let field = Field::ALL.iter().copied().find(|field| field.candidates().contains(&name.as_str()));
        if value.is_object() && !matches!(field, Some(Field::Scores | Field::Content | Field::Error)) {
            collect(value, &format!("{path}."), seen);
        } else if seen.len() < MOST_KEYS && seen.iter().all(|key| key.path != path) {
            seen.push(KeySeen { path, example: excerpt(&value.text(), 32), field });
        }
    });
}

//! The keys that an input's first rows have, and the field that each would be read as.

use std::io::{BufRead, BufReader, Read};

use super::{
    batch::without_mark,
    input::{Lines, Source},
    json::{Kind, Scanner, Value},
    notes::excerpt,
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

/// In the order first seen.
pub fn keys(source: &Source, settings: &Settings) -> Result<Vec<KeySeen>> {
    let lines = BufReader::new(Lines::open(source, settings, false)?.take(limits::ROW_BYTES as u64));
    let mut seen = Vec::new();
    for line in lines.split(b'\n').take(ROWS_LOOKED_AT) {
        let line = line.map_err(|cause| Error::reading(&source.name, cause))?;
        if let Ok(row) = Scanner::new(without_mark(&String::from_utf8_lossy(&line)).trim()).value(0) {
            collect(row, "", &mut seen);
        }
    }
    Ok(seen)
}

fn collect(object: Value, prefix: &str, seen: &mut Vec<KeySeen>) {
    object.children(|key, value| {
        let Some(key) = key.filter(|_| !value.is_blank()).map(Value::text) else { return };
        let (path, name) = (format!("{prefix}{}", key.trim()), fold(key.rsplit('.').next().unwrap_or_default()));
        let field = Field::ALL.iter().copied().find(|field| field.candidates().contains(&name.as_str()));
        if value.kind == Kind::Object && !matches!(field, Some(Field::Scores | Field::Content | Field::Error)) {
            collect(value, &format!("{path}."), seen);
        } else if seen.len() < MOST_KEYS && seen.iter().all(|key| key.path != path) {
            seen.push(KeySeen { path, example: excerpt(&value.text(), 32), field });
        }
    });
}

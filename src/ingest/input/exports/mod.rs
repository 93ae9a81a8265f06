//! Other tools' records, in whichever format they come. To add a tool, write its `EXPORT` and list it in [`EXPORTS`].

mod inspect;
mod label_studio;
mod langfuse;
mod mlflow;
mod phoenix;
mod promptfoo;
mod value;

use serde_json::Value;

use crate::settings::{Format, Settings};

const EXPORTS: &[Export] =
    &[promptfoo::EXPORT, inspect::EXPORT, label_studio::EXPORT, mlflow::EXPORT, phoenix::EXPORT, langfuse::EXPORT];

/// How one tool's records are known and read. Each function takes a record, and the document around it.
pub struct Export {
    format: Format,
    pub name: &'static str,
    /// The dotted paths at which the tool's documents keep their records.
    pub lists: &'static [&'static str],
    /// Whether the record can only be this tool's.
    recognises: fn(&Value, &Value) -> bool,
    /// A row for each rating in the record. `None` if the record is not understood.
    pub rows: fn(&Value, &Value) -> Option<Vec<Value>>,
}

pub fn lists() -> impl Iterator<Item = &'static str> {
    EXPORTS.iter().flat_map(|export| export.lists).copied()
}

/// The tool that the record is from: by its shape, else the one that the settings name, if it understands it.
pub fn recognise(record: &Value, envelope: &Value, settings: &Settings) -> Option<&'static Export> {
    if record.get("item").is_some() {
        return None;
    }
    let named = |export: &&Export| Some(export.format) == settings.format && (export.rows)(record, envelope).is_some();
    EXPORTS.iter().find(|export| (export.recognises)(record, envelope)).or_else(|| EXPORTS.iter().find(named))
}

//! Readers for other tools' exports. Each turns a tool's records into plain rows, whatever file format held them.
//!
//! To add a tool, write a file with its `EXPORT`, and name the file in `readers!` below.

mod opc_review;
mod opc_run;
mod pairwise;
mod row_sink;
mod value;

use std::path::Path;

use serde_json::Value;

pub use self::opc_run::{by_path, files_of_run, is_hidden_session};
use self::{row_sink::RowSink, value::elements};
use crate::{
    error::Result,
    settings::{Field, Settings, fold},
};

macro_rules! readers {
    ($($tool:ident,)*) => {
        $(mod $tool;)*
        /// The first reader that recognises a record reads the whole file.
        const EXPORTS: &[Export] = &[$($tool::EXPORT),*];
    };
}

readers! {
    promptfoo,
    inspect,
    label_studio,
    mlflow,
    phoenix,
    langfuse,
    langsmith,
    braintrust,
    opik,
    deepeval,
    opentelemetry,
    argilla,
    mt_bench,
    arena_hard,
    opc,
    ragas,
}

/// How one tool's records are recognised and read.
pub struct Export {
    /// The tool's name in reports, which is also its value for `--format` if it has one.
    pub name: &'static str,
    /// The dotted paths at which the tool's documents keep their records.
    pub lists: &'static [&'static str],
    /// Whether the settings may describe the tool's records themselves, in which case the reader stands aside.
    /// Otherwise `[fields]` always applies to the reader's rows.
    yields_to_settings: bool,
    /// Whether a record, with the document around it, can only be this tool's.
    recognises: fn(&Value, &Value) -> bool,
    /// Adds a row for each rating in the record. It returns `None` if the record is not understood or the sink is full.
    add_rows: fn(&Value, Surroundings, &mut RowSink) -> Option<()>,
}

/// What a reader may know of the file around a record.
#[derive(Clone, Copy)]
struct Surroundings<'a> {
    /// The part of the document that comes before the records. For a table it is `{"columns": [NAME, ...]}`.
    envelope: &'a Value,
    /// The record's position in its file, from 0.
    number: u64,
}

/// How a file is read whose item, round and reviewer are only in its path.
pub struct FileExport {
    /// The tool's name in reports.
    pub name: &'static str,
    /// The rows of the file with this path and text, or `None` if the text is not understood.
    pub rows: fn(&Path, &str) -> Option<Vec<Value>>,
}

impl Export {
    /// A row for each rating in a record that was `record_bytes` long, or `None` if the record is not understood.
    /// A record whose rows are out of all proportion to it is an error.
    pub fn read(
        &self,
        record: &Value,
        record_bytes: usize,
        envelope: &Value,
        number: u64,
    ) -> Result<Option<Vec<Value>>> {
        let mut sink = RowSink::for_record(record_bytes);
        let understood = (self.add_rows)(record, Surroundings { envelope, number }, &mut sink);
        let rows = sink.finish()?;
        Ok(understood.map(|()| rows))
    }

    fn is_named_by(&self, settings: &Settings) -> bool {
        serde_json::to_value(settings.format).is_ok_and(|name| name == self.name)
    }

    /// Reads a record to learn about it. One past the limit counts as understood, so that reading it gives the error.
    fn try_out(&self, record: &Value, envelope: &Value) -> Option<Vec<Value>> {
        self.read(record, record.to_string().len(), envelope, 0).unwrap_or(Some(Vec::new()))
    }

    /// Whether the settings take the item or a rating from a field that the record has and the reader would not keep.
    fn is_overridden(&self, record: &Value, envelope: &Value, settings: &Settings) -> bool {
        if !self.yields_to_settings {
            return false;
        }
        let mut raters = settings.human_columns.iter().chain(&settings.judge_columns);
        if raters.any(|column| has_field(record, envelope, column)) {
            return true;
        }
        let is_essential = |field| matches!(field, Field::Item | Field::Label | Field::Score | Field::Scores);
        let mapped = settings.fields.mappings().filter(|(field, _)| is_essential(*field));
        let in_record: Vec<_> = mapped.map(|(_, path)| path).filter(|path| has_field(record, envelope, path)).collect();
        if in_record.is_empty() || self.is_named_by(settings) {
            return false;
        }
        let rows = self.try_out(record, envelope).unwrap_or_default();
        let is_lost = |path: &&str| rows.iter().all(|row| !has_field(row, &Value::Null, path));
        in_record.iter().any(|path| !rows.is_empty() && is_lost(path))
    }
}

/// Whether the record, or the table that it is a row of, has the field that `path` starts in.
fn has_field(record: &Value, envelope: &Value, path: &str) -> bool {
    let wanted = [fold(path), fold(path.split(['.', '[']).next().unwrap_or(path))];
    let keys = record.as_object().into_iter().flat_map(|members| members.keys().map(String::as_str));
    let columns = elements(&envelope["columns"]).iter().filter_map(Value::as_str);
    keys.chain(columns).any(|name| wanted.contains(&fold(name)))
}

/// The dotted paths at which any tool's documents keep their records.
pub fn lists() -> impl Iterator<Item = &'static str> {
    EXPORTS.iter().flat_map(|export| export.lists).copied()
}

/// The reader for a file that starts with `record`: the one that recognises it, or else the one that the settings
/// name, if that one understands it.
pub fn recognise(record: &Value, envelope: &Value, settings: &Settings) -> Option<&'static Export> {
    if record.get("item").is_some() {
        return None;
    }
    let recognised = EXPORTS.iter().find(|export| (export.recognises)(record, envelope));
    let named = || {
        let export = EXPORTS.iter().find(|export| export.is_named_by(settings))?;
        export.try_out(record, envelope).map(|_| export)
    };
    recognised.or_else(named).filter(|export| !export.is_overridden(record, envelope, settings))
}

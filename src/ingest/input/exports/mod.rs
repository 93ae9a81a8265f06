//! Readers for other tools' exports. Each turns a tool's records into plain rows, whatever file format held them.
//!
//! To add a tool, write a file with its `EXPORT`, and name the file in `readers!` below.

mod census;
mod content;
mod opc_review;
mod opc_run;
mod pairwise;
mod row_sink;
mod value;

use std::path::Path;

use serde_json::Value;

pub use self::{
    census::Census,
    opc_run::{by_path, files_of_run, is_hidden_session},
    row_sink::{Pass, RecordRows},
};
use self::{
    row_sink::RowSink,
    value::{elements, first, has, members},
};
use super::column_names;
use crate::{
    error::Result,
    ingest::value::FieldValue,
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

/// Parts of the names under which tools keep ratings. A list or an object under such a name is read, or is named.
const RATING_WORDS: [&str; 9] =
    ["score", "metric", "feedback", "classification", "annotation", "assessment", "rating", "evaluation", "judgment"];

/// The reader of a file that holds only empty pages, which could be any tool's. The other readers start from it.
const BASE: Export = Export {
    name: "json",
    lists: &[],
    rating_keys: &[],
    yields_to_settings: false,
    needs_census: false,
    recognises: |_, _| false,
    add_rows: |page, _, _| has_only_empty_lists(page).then_some(()),
};

/// How one tool's records are recognised and read.
pub struct Export {
    /// The tool's name in reports, which is also its value for `--format` if it has one.
    pub name: &'static str,
    /// The dotted paths at which the tool's documents keep their records.
    pub lists: &'static [&'static str],
    /// The keys of a record that have one of the [`RATING_WORDS`], and that the reader accounts for.
    rating_keys: &'static [&'static str],
    /// Whether the settings may describe the tool's records themselves, in which case the reader stands aside.
    /// Otherwise `[fields]` always applies to the reader's rows.
    yields_to_settings: bool,
    /// Whether the reader asks the [`Census`], and so has to see every record twice.
    pub needs_census: bool,
    /// Whether a record, with the document around it, can only be this tool's.
    recognises: fn(&Value, &Value) -> bool,
    /// Adds a row for each rating in the record. It returns `None` if the record is not understood or the sink says to stop.
    add_rows: fn(&Value, Surroundings, &mut RowSink) -> Option<()>,
}

/// What a reader may know of the file around a record.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The name of the input.
    pub file: &'a str,
    /// The part of the document that comes before the records. For a table it is `{"columns": [NAME, ...]}`.
    pub envelope: &'a Value,
    /// The record's position in its file, from 0.
    pub number: u64,
}

/// How a file is read whose item, round and reviewer are only in its path.
pub struct FileExport {
    /// The tool's name in reports.
    pub name: &'static str,
    /// The rows of the file with this path and text, or `None` if the text is not understood.
    pub rows: fn(&Path, &str) -> Option<Vec<Value>>,
}

impl Export {
    /// The records that a value stands for, each with the document around it: those of a page, or else itself.
    pub fn records_in<'v>(&self, value: &'v Value, envelope: &'v Value) -> Vec<(&'v Value, &'v Value)> {
        let lists = self.lists.iter().filter_map(|path| first(value, &[path]).as_array());
        if lists.clone().next().is_none() || (self.recognises)(value, envelope) {
            return vec![(value, envelope)];
        }
        lists.flatten().map(|record| (record, value)).collect()
    }

    /// What the record comes to. One whose rows are out of all proportion to it is an error.
    pub fn read(&self, record: &Value, around: Surroundings, pass: Pass) -> Result<RecordRows> {
        let mut sink = RowSink::new(pass, FieldValue::from(record).size());
        for (key, value) in members(record).filter(|(key, _)| !self.rating_keys.contains(&key.as_str())) {
            let is_filled = !elements(value).is_empty() || members(value).next().is_some();
            if is_filled && RATING_WORDS.iter().any(|word| key.to_lowercase().contains(word)) {
                sink.pass_over(format!("records' `{key}`"));
            }
        }
        let outcome = (self.add_rows)(record, around, &mut sink);
        sink.finish(outcome, self.name)
    }

    fn is_named_by(&self, settings: &Settings) -> bool {
        serde_json::to_value(settings.format).is_ok_and(|name| name == self.name)
    }

    /// Reads a record to learn about it. One past the limit counts as understood, so that reading it gives the error.
    fn try_out(&self, record: &Value, envelope: &Value) -> Option<Vec<Value>> {
        let around = Surroundings { file: "", envelope, number: 0 };
        let read = self.read(record, around, Pass::Reading(&Census::default())).unwrap_or_default();
        read.fault.is_none().then_some(read.rows)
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
        let in_record = essential_paths_in(record, envelope, settings);
        if in_record.is_empty() || self.is_named_by(settings) {
            return false;
        }
        let rows = self.try_out(record, envelope).unwrap_or_default();
        let is_lost = |path: &&str| rows.iter().all(|row| !has_field(row, &Value::Null, path));
        in_record.iter().any(|path| !rows.is_empty() && is_lost(path))
    }
}

/// The paths that the settings give for the item or a rating, and that start in a field of the record.
fn essential_paths_in<'s>(record: &Value, envelope: &Value, settings: &'s Settings) -> Vec<&'s str> {
    let is_essential = |field| matches!(field, Field::Item | Field::Label | Field::Score | Field::Scores);
    let mapped = settings.fields.mappings().filter(|(field, _)| is_essential(*field));
    mapped.map(|(_, path)| path).filter(|path| has_field(record, envelope, path)).collect()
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

fn has_only_empty_lists(page: &Value) -> bool {
    let lists: Vec<_> = lists().filter_map(|path| first(page, &[path]).as_array()).collect();
    !lists.is_empty() && lists.iter().all(|list| list.is_empty()) && !has(page, &["error"])
}

/// Whether the value is a page without records, such as the last that an API gives, and cannot be a row itself.
pub fn is_empty_page(value: &Value, settings: &Settings) -> bool {
    let is_of_row = |(key, member): (&String, &Value)| {
        column_names::is_item(key, settings) || (column_names::holds_rating(key, settings) && !member.is_array())
    };
    has_only_empty_lists(value) && !members(value).any(is_of_row)
}

/// The reader for a file that starts with `record`: the one that recognises it or the records on it, or else the one
/// that the settings name, if that one understands it.
pub fn recognise(record: &Value, envelope: &Value, settings: &Settings) -> Option<&'static Export> {
    if record.get("item").is_some() {
        return None;
    }
    let recognised = EXPORTS.iter().find(|export| (export.recognises)(record, envelope));
    let of_page = || {
        let knows = |export: &&Export| {
            let records = export.records_in(record, envelope);
            records.first().is_some_and(|(record, page)| (export.recognises)(record, page))
        };
        EXPORTS.iter().find(knows).filter(|_| essential_paths_in(record, envelope, settings).is_empty())
    };
    let named = || {
        let export = EXPORTS.iter().find(|export| export.is_named_by(settings))?;
        export.try_out(record, envelope).map(|_| export)
    };
    let found = recognised.or_else(of_page).or_else(named);
    let found = found.or_else(|| is_empty_page(record, settings).then_some(&BASE));
    found.filter(|export| !export.is_overridden(record, envelope, settings))
}

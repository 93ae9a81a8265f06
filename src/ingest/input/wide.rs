//! Tables with a row for each item and a column for each rater.

use std::{collections::BTreeMap, io, path::Path};

use serde_json::{Value, value::RawValue};

use super::{Source, columns};
use crate::{
    error::{Error, Result},
    settings::{Field, Settings, fold},
};

/// The fields that a rater's column settles. No other column may speak for them.
const SETTLED: [Field; 5] = [Field::Reviewer, Field::Source, Field::Label, Field::Score, Field::Scores];

/// What pandas calls its index, in CSV, in Parquet and Arrow, and after `reset_index`.
const INDEX_COLUMNS: [&str; 3] = ["unnamed: 0", "__index_level_0__", "index"];

const COLUMNS_LISTED: usize = 50;

enum Column {
    /// The reviewer and the source, as JSON members.
    Rater(String),
    /// The JSON key that the column is carried along under.
    Carried(String),
}

pub struct Wide {
    settings: Settings,
    columns: BTreeMap<String, Column>,
    /// The JSON keys that a rating is written under.
    label_keys: Vec<String>,
    has_item: bool,
    index_column: Option<String>,
    /// Keeps apart the rows of several files that have no ids.
    id_prefix: String,
    rows_without_id: u64,
}

impl Wide {
    pub fn new(source: &Source, settings: &Settings) -> Result<Self> {
        let is_judge = |name: &&String| settings.judge_columns.iter().any(|judge| fold(judge) == fold(name));
        if let Some(name) = settings.human_columns.iter().find(is_judge) {
            let message = format!("the column `{name}` is named as both a person's and a reviewer's");
            return Err(Error::usage(message, "Give it to --human-column or to --judge-column."));
        }
        let alone = settings.ratings.iter().all(|place| place == Path::new(&source.name));
        Ok(Self {
            settings: settings.clone(),
            columns: BTreeMap::new(),
            label_keys: keys(Field::Label, settings),
            has_item: false,
            index_column: None,
            id_prefix: if alone { String::new() } else { format!("{}:", source.name) },
            rows_without_id: 0,
        })
    }

    pub fn note_column(&mut self, name: &str) {
        if self.columns.contains_key(name) {
            return;
        }
        let settings = &self.settings;
        let fields = [columns::field_of(name, settings), columns::usual_field_of(name)];
        let column = if columns::is_rater(name, settings) {
            let human = settings.human_columns.iter().any(|human| fold(human) == fold(name));
            let members = |field, value: &str| {
                keys(field, settings).iter().map(|key| format!("{key}:{}", Value::from(value))).collect::<Vec<_>>()
            };
            let source = members(Field::Source, if human { "human" } else { "judge" });
            Column::Rater([members(Field::Reviewer, name.trim()), source].concat().join(","))
        } else if fields.iter().flatten().any(|field| SETTLED.contains(field)) {
            Column::Carried(Value::from(format!("table_{}", name.trim())).to_string())
        } else {
            self.has_item |= columns::is_item(name, settings);
            if INDEX_COLUMNS.contains(&fold(name).as_str()) {
                self.index_column.get_or_insert_with(|| name.into());
            }
            Column::Carried(Value::from(name).to_string())
        };
        self.columns.insert(name.into(), column);
    }

    /// Fails unless every rater's column has been seen.
    pub fn check_columns(&self) -> io::Result<()> {
        let mut named = self.settings.human_columns.iter().chain(&self.settings.judge_columns);
        let Some(absent) = named.find(|name| !self.columns.keys().any(|column| fold(column) == fold(name))) else {
            return Ok(());
        };
        let listed: Vec<_> = self.columns.keys().take(COLUMNS_LISTED).map(String::as_str).collect();
        let listed = if listed.is_empty() { "none".into() } else { listed.join(", ") };
        let message = format!("there is no column `{absent}`. Its columns are: {listed}");
        Err(Error::usage(message, "Name one of them with --human-column or --judge-column.").into())
    }

    /// A row for each rater's cell that is not empty. `None` if `row` is not an object.
    pub fn ratings(&mut self, row: &[u8]) -> Result<Option<Vec<String>>> {
        let Ok(cells) = serde_json::from_slice::<BTreeMap<String, &RawValue>>(row) else { return Ok(None) };
        cells.keys().for_each(|name| self.note_column(name));
        let mut carried = self.made_up_id(&cells)?.map_or_else(String::new, |id| format!(",\"item\":{id}"));
        let mut rated = Vec::new();
        for (name, cell) in &cells {
            match &self.columns[name] {
                Column::Carried(key) => carried.extend([",", key, ":", cell.get()]),
                Column::Rater(_) if cell.get() == "null" || cell.get().trim_matches('"').trim().is_empty() => {}
                Column::Rater(members) => rated.push((members, cell.get())),
            }
        }
        let rating = |(members, value)| {
            let labels: String = self.label_keys.iter().flat_map(|key| [",", key, ":", value]).collect();
            format!("{{{members}{labels}{carried}}}")
        };
        Ok(Some(rated.into_iter().map(rating).collect()))
    }

    /// The index or the row's number, for a table with no column of ids.
    fn made_up_id(&mut self, cells: &BTreeMap<String, &RawValue>) -> Result<Option<Value>> {
        match (self.has_item, self.rows_without_id) {
            (true, 0) => return Ok(None),
            (true, _) => {
                return Err(Error::unreadable(
                    "this row has an id, and those above it have none",
                    "Give every row an id.",
                ));
            }
            (false, _) => self.rows_without_id += 1,
        }
        let id = match &self.index_column {
            Some(index) => cells.get(index).map(|cell| cell.get().trim_matches('"').to_string()),
            // From 0, as the index would be had pandas saved it.
            None => Some((self.rows_without_id - 1).to_string()),
        };
        Ok(id.map(|id| Value::from(format!("{}{id}", self.id_prefix))))
    }
}

/// The JSON keys that the row parser may look for `field` under, given that `[fields]` serves other inputs too.
fn keys(field: Field, settings: &Settings) -> Vec<String> {
    let mapped = settings.fields.mappings().filter(|(other, _)| *other == field).map(|(_, path)| path);
    let mut keys: Vec<_> = mapped.chain([field.name()]).map(|key| Value::from(key).to_string()).collect();
    keys.sort();
    keys.dedup();
    keys
}

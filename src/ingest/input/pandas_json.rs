//! The layouts in which one object holds a whole table: those of pandas' `to_json`, and lists side by side.

use std::io;

use serde_json::{Map, Value};

use super::column_names;
use crate::{
    ingest::{
        chunk::{Chunk, ChunkArena, RawRecord, RecordPlace, RecordSink},
        notes::ReadProblem,
        value::FieldValue,
    },
    settings::{Settings, fold},
};

/// The column that a frame's index becomes, as after `reset_index`.
const INDEX: &str = "index";

/// Shorter lists are more likely the fields of one row.
const FEWEST_ROWS: usize = 10;

#[derive(Clone, Copy)]
pub enum FrameLayout {
    /// `{"label": {"0": "pass"}}`, which is pandas' default, or `{"label": ["pass"]}`.
    Columns,
    /// `{"columns": ["label"], "index": [0], "data": [["pass"]]}`.
    Split,
    /// `{"0": {"label": "pass"}}`.
    Index,
    /// `{"run": 3, "human": [1, 0], "judges": {"small": [1, 1]}}`: the longest lists, at any depth.
    Lists,
}

impl FrameLayout {
    /// The layout of an object that cannot be a row itself, since its item would be a list or an object.
    pub fn of(object: &Map<String, Value>, settings: &Settings) -> Option<Self> {
        let has_lists = || {
            let is_of_a_row = |(key, value): (&String, &Value)| {
                let is_read = column_names::is_item(key, settings) || column_names::holds_rating(key, settings);
                is_read && (column_names::is_nested(key, settings) || !(value.is_array() || value.is_object()))
            };
            !object.iter().any(is_of_a_row) && lists_in(object).len() > 1
        };
        Self::of_pandas(object, settings).or_else(|| has_lists().then_some(Self::Lists))
    }

    fn of_pandas(object: &Map<String, Value>, settings: &Settings) -> Option<Self> {
        let is_list = |key: &str| object.get(key).is_some_and(Value::is_array);
        if is_list("columns") && is_list("data") && object.len() == 2 + usize::from(is_list(INDEX)) {
            return Some(Self::Split);
        }
        let first = object.values().next()?;
        let is_like_first = |value: &Value| match (value, first) {
            (Value::Array(cells), Value::Array(first)) => cells.len() == first.len(),
            (Value::Object(cells), Value::Object(first)) => cells.keys().eq(first.keys()),
            _ => false,
        };
        let holds_rating = |name: &String| column_names::holds_rating(name, settings);
        let leads_into = |name: &String| {
            settings
                .fields
                .mappings()
                .any(|(_, path)| path.split_once('.').is_some_and(|(key, _)| fold(key) == fold(name)))
        };
        let has_index_for_ids =
            !settings.judge_columns.is_empty() || settings.fields.mappings().any(|(_, path)| path == INDEX);
        let names_item = object.keys().any(|name| column_names::is_item(name, settings) && !leads_into(name));
        if object.len() < 2 || !object.values().all(is_like_first) {
            None
        } else if names_item || (has_index_for_ids && object.keys().any(holds_rating)) {
            Some(Self::Columns)
        } else {
            let has_field = object.keys().any(|name| column_names::is_used(name, settings));
            (!has_field && first.as_object()?.keys().any(holds_rating)).then_some(Self::Index)
        }
    }

    /// The names of the frame's own columns.
    pub fn columns(self, object: &Map<String, Value>) -> Vec<String> {
        match self {
            Self::Columns => object.keys().cloned().collect(),
            Self::Lists => lists_in(object).into_iter().map(|(path, _)| path).collect(),
            Self::Split => {
                children(FieldValue::from(&object["columns"])).iter().map(|(_, name)| name.text().into()).collect()
            }
            Self::Index => object.values().take(1).filter_map(Value::as_object).flat_map(Map::keys).cloned().collect(),
        }
    }

    /// Takes a frame apart. `None` if the record is not a frame in this layout.
    fn read<'a>(self, record: RawRecord<'_, 'a>, arena: &'a ChunkArena) -> Option<Frame<'a>> {
        let mut members = Vec::new();
        record.members(|key, value| members.push((key, value))).ok()?;
        let keys = |pairs: &[(FieldValue<'a>, FieldValue<'a>)]| pairs.iter().map(|pair| pair.0).collect::<Vec<_>>();
        let values = |container| children(container).iter().map(|pair| pair.1).collect::<Vec<_>>();
        match self {
            Self::Columns => {
                let index = keys(&children(members.first()?.1));
                let mut rows = vec![Vec::new(); index.len()];
                for (_, column) in &members {
                    let cells = Some(children(*column)).filter(|cells| keys(cells) == index)?;
                    rows.iter_mut().zip(cells).for_each(|(row, (_, cell))| row.push(cell));
                }
                Some(Frame { columns: keys(&members), index, rows })
            }
            Self::Lists => {
                let lists = longest_lists(members);
                let length = lists.first()?.1.len();
                Some(Frame {
                    columns: lists.iter().map(|(path, _)| FieldValue::Text(arena.text(path))).collect(),
                    index: (0..length as u64).map(FieldValue::Unsigned).collect(),
                    rows: (0..length).map(|row| lists.iter().map(|(_, cells)| cells[row]).collect()).collect(),
                })
            }
            Self::Split => {
                let member = |name: &str| members.iter().find(|(key, _)| key.text() == name).map(|pair| pair.1);
                let data = children(member("data")?);
                let index = member(INDEX).map_or_else(|| keys(&data), values);
                let rows = data.iter().map(|(_, row)| values(*row)).collect();
                (index.len() == data.len()).then_some(Frame { columns: values(member("columns")?), index, rows })
            }
            Self::Index => {
                let columns = keys(&children(members.first()?.1));
                let cells = |row| (keys(&children(row)) == columns).then(|| values(row));
                let rows = members.iter().map(|(_, row)| cells(*row)).collect::<Option<_>>()?;
                Some(Frame { columns, index: keys(&members), rows })
            }
        }
    }
}

type Members<'a> = Vec<(FieldValue<'a>, FieldValue<'a>)>;

fn lists_in(object: &Map<String, Value>) -> Vec<(String, Vec<FieldValue<'_>>)> {
    longest_lists(object.iter().map(|(key, value)| (FieldValue::Text(key), value.into())).collect())
}

/// The longest lists of plain values, each under its dotted path. An object keyed by 0, 1, 2 is such a list too.
fn longest_lists(members: Members<'_>) -> Vec<(String, Vec<FieldValue<'_>>)> {
    fn collect<'a>(members: Members<'a>, prefix: &str, lists: &mut Vec<(String, Vec<FieldValue<'a>>)>) {
        for (key, value) in members.into_iter().filter(|(_, value)| value.is_container()) {
            let path = format!("{prefix}{}", key.text());
            let cells = children(value);
            if !cells.iter().enumerate().all(|(at, (key, _))| key.text() == at.to_string()) {
                collect(cells, &format!("{path}."), lists);
            } else if cells.len() >= FEWEST_ROWS && !cells.iter().any(|(_, cell)| cell.is_container()) {
                lists.push((path, cells.into_iter().map(|(_, cell)| cell).collect()));
            }
        }
    }
    let mut lists = Vec::new();
    collect(members, "", &mut lists);
    let longest = lists.iter().map(|(_, cells)| cells.len()).max();
    lists.retain(|(_, cells)| Some(cells.len()) == longest);
    lists
}

/// An object's members under their keys, or a list's elements under their positions.
fn children(container: FieldValue<'_>) -> Vec<(FieldValue<'_>, FieldValue<'_>)> {
    let mut found = Vec::new();
    container.children(|key, child| found.push((key.unwrap_or(FieldValue::Unsigned(found.len() as u64)), child)));
    found
}

struct Frame<'a> {
    columns: Vec<FieldValue<'a>>,
    index: Vec<FieldValue<'a>>,
    rows: Vec<Vec<FieldValue<'a>>>,
}

/// A chunk each of whose records is a whole data frame.
pub struct FrameChunk {
    pub frames: Box<dyn Chunk>,
    pub layout: FrameLayout,
}

impl Chunk for FrameChunk {
    fn records<'a>(&'a self, arena: &'a ChunkArena, rows: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        self.frames.records(arena, &mut FrameSink { layout: self.layout, arena, rows })
    }

    fn size(&self) -> usize {
        self.frames.size()
    }
}

/// Takes frames, and passes on their rows.
struct FrameSink<'s, 'a> {
    layout: FrameLayout,
    arena: &'a ChunkArena,
    rows: &'s mut dyn RecordSink<'a>,
}

impl<'a> RecordSink<'a> for FrameSink<'_, 'a> {
    fn record(&mut self, place: RecordPlace, record: RawRecord<'_, 'a>) -> io::Result<()> {
        let Some(frame) = self.layout.read(record, self.arena) else {
            self.malformed(place.line, ReadProblem::Malformed, &|| "it is not a data frame like the first".into());
            return Ok(());
        };
        let mut names: Vec<String> = frame.columns.iter().map(|name| name.text().into()).collect();
        if !names.iter().any(|name| fold(name) == INDEX) {
            names.push(INDEX.into());
        }
        let names = self.arena.hold(names);
        self.rows.header(names);
        for (mut values, label) in frame.rows.into_iter().zip(frame.index) {
            if values.len() == frame.columns.len() {
                values.resize(names.len(), label);
                self.rows.record(place, RawRecord::Cells { names, values: &values })?;
            } else {
                let why = || format!("it has {} values for {} columns", values.len(), frame.columns.len());
                self.malformed(place.line, ReadProblem::Malformed, &why);
            }
        }
        Ok(())
    }

    fn malformed(&mut self, line: u64, problem: ReadProblem, why: &dyn Fn() -> String) {
        self.rows.malformed(line, problem, why);
    }

    fn blank(&mut self) {
        self.rows.blank();
    }
}

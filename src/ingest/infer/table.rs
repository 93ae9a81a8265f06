//! The rows of a sample, found within any lists, as columns.

use foldhash::HashMap;
use serde_json::Value;

use super::{NAMES_SHOWN, column::Column, hints};
use crate::{
    ingest::{input::column_names::usual_field_of, survey::InputSample},
    settings::{Field, RATING_FIELDS, fold},
    words::list_of,
};

const MOST_ROWS: usize = 5000;
const MOST_COLUMNS: usize = 500;

/// The most lists that rows are looked for within.
const DEEPEST: usize = 4;

/// What the document around a list of rows may say of all of them.
const SHARED_FIELDS: [Field; 4] = [Field::Reviewer, Field::RubricVersion, Field::Dimension, Field::Model];

/// A value at a dotted path.
type Member<'v> = (String, &'v Value);

#[derive(Default)]
pub struct Table {
    /// The value for `fields.rows`.
    pub rows: Option<String>,
    /// In the order first seen.
    pub columns: Vec<Column>,
    pub length: usize,
}

impl Table {
    /// The sample's own records, with every column of its header.
    pub fn of_records(sample: &InputSample) -> Self {
        Self::within(&sample.records, &[], &sample.columns)
    }

    /// Each set of rows of which `holds` is true. Records may have a list of reviews and a list of people's labels.
    pub fn search(sample: &InputSample, holds: &dyn Fn(&Self) -> bool) -> Vec<Self> {
        search(&sample.records, Vec::new(), &sample.columns, holds)
    }

    /// The sets of rows that hold ratings, or else the sample's own records.
    pub fn with_ratings(sample: &InputSample) -> Vec<Self> {
        let is_rating = |column: &Column| {
            let is_named_so = hints::names_rating(&column.path) || hints::names_person(&column.path);
            is_named_so && (column.may_hold_ratings() || column.is_prose())
        };
        let holds = |table: &Self| table.usual_ratings().next().is_some() || table.columns.iter().any(is_rating);
        let found = match in_envelope(sample) {
            _ if sample.is_export => Vec::new(),
            Some(document) => search(&[document], Vec::new(), &[], &holds),
            None => Self::search(sample, &holds),
        };
        if found.is_empty() { vec![Self::of_records(sample)] } else { found }
    }

    /// The rows are the elements of the nested `lists`.
    fn within(records: &[Value], lists: &[String], header: &[String]) -> Self {
        let mut rows = Vec::new();
        records.iter().for_each(|record| unnest(record, Vec::new(), (lists, 0), &mut rows));
        let length = rows.len();
        let mut positions = HashMap::default();
        let mut columns: Vec<(String, Vec<Option<Value>>)> = Vec::new();
        let titles = header.iter().map(|title| (title.trim().to_owned(), None));
        let cells = rows.into_iter().enumerate().flat_map(|(at, row)| {
            row.into_iter().map(move |(path, value)| (path, Some((at, value)).filter(|_| !is_blank(value))))
        });
        for (path, cell) in titles.chain(cells) {
            if !positions.contains_key(&path) && columns.len() < MOST_COLUMNS {
                positions.insert(path.clone(), columns.len());
                columns.push((path.clone(), vec![None; length]));
            }
            if let Some((&position, (row, value))) = positions.get(&path).zip(cell) {
                columns[position].1[row] = Some(value.clone());
            }
        }
        let columns = columns.into_iter().map(|(path, cells)| Column::new(path, cells)).collect();
        Self { rows: (!lists.is_empty()).then(|| rows_path(lists)), columns, length }
    }

    /// The names of its columns, for a message.
    pub fn column_names(&self) -> String {
        list_of(4 * NAMES_SHOWN, self.columns.iter().map(|column| &column.path))
    }

    /// The columns that have a value.
    pub fn filled(&self) -> impl Iterator<Item = &Column> + Clone {
        self.columns.iter().filter(|column| column.values().next().is_some())
    }

    pub fn with_field(&self, field: Field) -> impl Iterator<Item = &Column> {
        self.filled().filter(move |column| column.field == Some(field))
    }

    /// The column that the field is read from if no mapping names one.
    pub fn usual(&self, field: Field) -> Option<&Column> {
        field.candidates().iter().find_map(|key| self.with_field(field).find(|column| column.is(key)))
    }

    pub fn named(&self, path: &str) -> Option<&Column> {
        let path = fold(path);
        self.columns.iter().find(|column| fold(&column.path) == path)
    }

    /// The columns that have a usual key of a rating, even if they are still empty.
    pub fn usual_ratings(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.field.is_some_and(|field| RATING_FIELDS.contains(&field)))
    }
}

fn search(records: &[Value], lists: Vec<String>, header: &[String], holds: &dyn Fn(&Table) -> bool) -> Vec<Table> {
    let table = Table::within(records, &lists, header);
    let holds_objects = |column: &&Column| column.field.is_none() && column.values().any(|value| value[0].is_object());
    let inner_lists = table.columns.iter().filter(holds_objects).filter(|_| lists.len() < DEEPEST);
    let deeper = |list: &Column| search(records, [&lists[..], std::slice::from_ref(&list.path)].concat(), &[], holds);
    let inner: Vec<_> = inner_lists.flat_map(deeper).collect();
    // A rating under a usual key is read as it stands, and a summary under another name gives way to the rows below it.
    let stands = table.usual_ratings().any(Column::is_at_top) || inner.is_empty();
    if stands && holds(&table) { vec![table] } else { inner }
}

/// The document that held the records, with them in it, if it says something of them all.
fn in_envelope(sample: &InputSample) -> Option<Value> {
    let mut members = sample.envelope.as_object()?.clone();
    members.keys().filter_map(|key| usual_field_of(key)).find(|field| SHARED_FIELDS.contains(field))?;
    *members.values_mut().next_back().filter(|list| list.is_array())? = sample.records.clone().into();
    Some(members.into())
}

fn rows_path(lists: &[String]) -> String {
    Vec::from_iter(lists.iter().map(|list| format!("{list}[]"))).join(".")
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// Adds the rows under `object`, which lies within the first `depth` lists, each with what it inherits.
fn unnest<'v>(
    object: &'v Value,
    mut row: Vec<Member<'v>>,
    (lists, depth): (&[String], usize),
    rows: &mut Vec<Vec<Member<'v>>>,
) {
    let mut own = Vec::new();
    flatten(object, "", &mut own);
    let is_own = |path: &String| own.iter().any(|(other, value)| other == path && !is_blank(value));
    // A key that the row has too can still be reached through the lists that lead to it.
    for (path, _) in row.iter_mut().filter(|(path, _)| depth > 1 && is_own(path)) {
        *path = format!("{}.{path}", rows_path(&lists[..depth - 1]));
    }
    row.retain(|(path, _)| !is_own(path));
    let Some(list) = lists.get(depth) else { return rows.push([row, own].concat()) };
    let elements = own.iter().find(|(path, _)| path == list).and_then(|(_, value)| value.as_array());
    let is_inherited = |(path, value): &&Member| {
        let field = usual_field_of(path.rsplit('.').next().unwrap_or_default());
        !value[0].is_object() && field.is_none_or(|field| !RATING_FIELDS.contains(&field))
    };
    row.extend(own.iter().filter(is_inherited).cloned());
    for element in elements.into_iter().flatten() {
        if rows.len() < MOST_ROWS {
            unnest(element, row.clone(), (lists, depth + 1), rows);
        }
    }
}

fn flatten<'v>(object: &'v Value, prefix: &str, members: &mut Vec<Member<'v>>) {
    for (key, value) in object.as_object().into_iter().flatten().take(MOST_COLUMNS) {
        let path = format!("{prefix}{}", key.trim());
        let field = usual_field_of(key);
        let is_whole = !value.is_object() || matches!(field, Some(Field::Content | Field::Error));
        if is_whole || field == Some(Field::Scores) {
            members.push((path.clone(), value));
        }
        if !is_whole {
            flatten(value, &format!("{path}."), members);
        }
    }
}

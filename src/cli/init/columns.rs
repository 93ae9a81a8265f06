//! The rows of a sample, found within any lists, as columns of values.

use std::collections::BTreeSet;

use serde_json::Value;

use super::hints::Hint;
use crate::{
    ingest::survey::{self, InputSample, MOST_KEYS},
    ratings::{is_phrase, likely_verdict},
    settings::{Field, fold, fold_label},
};

const MOST_ROWS: usize = 5000;

/// The most lists that rows are looked for within.
const DEEPEST: usize = 4;

/// A column with more different words than this holds no labels.
const MOST_LABELS: usize = 12;

/// What the document around a list of rows may say of all of them.
const SHARED_FIELDS: [Field; 4] = [Field::Reviewer, Field::RubricVersion, Field::Dimension, Field::Model];

/// A value at a dotted path.
type FieldSample<'v> = (String, &'v Value);

pub struct Column {
    pub path: String,
    /// The field that has the path's last part among its usual keys.
    pub field: Option<Field>,
    /// Those that are not blank.
    pub values: Vec<Value>,
    /// The values as they would be read as ratings.
    ratings: Vec<String>,
}

#[derive(Default)]
pub struct SampledColumns {
    /// The value for `fields.rows`.
    pub rows: Option<String>,
    /// In the order first seen.
    pub all: Vec<Column>,
}

impl Column {
    fn new(path: String, values: Vec<Value>) -> Self {
        Self { field: field_of(&path), ratings: survey::as_ratings(&values), path, values }
    }

    /// Whether it is read without a mapping.
    pub fn is_at_top(&self) -> bool {
        !self.path.contains('.')
    }

    pub fn distinct(&self) -> BTreeSet<String> {
        self.values.iter().map(|value| fold(&text(value))).collect()
    }

    /// Whether the test holds for nine values in ten, as they would be read.
    fn is_mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        !self.ratings.is_empty()
            && 10 * self.ratings.iter().filter(|rating| test(rating)).count() >= 9 * self.values.len()
    }

    /// Whether most values are sentences, or those of one reviewer are while the others give plain verdicts.
    pub fn is_prose(&self) -> bool {
        let phrases = self.ratings.iter().filter(|rating| is_phrase(rating)).count();
        let are_verdicts_otherwise = || self.is_mostly(|rating| is_phrase(rating) || likely_verdict(rating).is_some());
        2 * phrases > self.values.len() || (10 * phrases > self.values.len() && are_verdicts_otherwise())
    }

    /// The last part of the path, which says what the column holds. The rest says whose it is.
    pub fn own_name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    /// Whether the column says which aspect was rated, as `metric` and `grader.rubric` do.
    pub fn names_dimensions(&self) -> bool {
        let is_version = |name: &String| name.contains(|letter: char| letter.is_ascii_digit());
        let is_word = |name: &String| !is_version(name) && !is_phrase(name) && likely_verdict(name).is_none();
        let names = || Some(self.distinct()).filter(|names| (2..=MOST_LABELS).contains(&names.len()));
        (Hint::DIMENSION.fits(self.own_name()) || fold(self.own_name()) == "rubric")
            && names().is_some_and(|names| names.iter().all(is_word))
    }

    /// Whether each value is a list of several people's ratings. In a set of labels none would occur twice.
    pub fn holds_votes(&self) -> bool {
        let mut lists =
            self.values.iter().filter_map(Value::as_array).filter(|list| !list.iter().any(Value::is_object));
        lists.any(|list| list.iter().take(MOST_LABELS).enumerate().any(|(at, vote)| list[..at].contains(vote)))
    }

    /// Whether the name and the values suggest a rating. Without a hint in the name, the values have to be verdicts or
    /// small numbers.
    pub fn may_hold_ratings(&self) -> bool {
        let is_hinted = [Hint::RATING, Hint::HUMAN, Hint::JUDGE].iter().any(|hint| hint.fits(&self.path));
        if self.field.is_some() || Hint::ID.fits(&self.path) || Hint::MEASURE.fits(&self.path) {
            return false;
        }
        if self.names_raters() || self.names_dimensions() {
            return false;
        }
        let highest = if is_hinted { 100.0 } else { 10.0 };
        let is_small_number = |rating: &str| rating.parse().is_ok_and(|number: f64| (-1.0..=highest).contains(&number));
        let is_verdict = |rating: &str| likely_verdict(rating).is_some();
        let has_few_labels =
            || BTreeSet::from_iter(self.ratings.iter().map(|rating| fold(rating))).len() <= MOST_LABELS;
        self.is_mostly(|rating| is_small_number(rating) || is_verdict(rating))
            || (is_hinted && (self.holds_votes() || (has_few_labels() && self.is_mostly(|rating| !is_phrase(rating)))))
    }

    /// Whether the column says who rated, as `judge_model` and `worker_id` do and `judge_score` does not.
    pub fn names_raters(&self) -> bool {
        let words = super::hints::words(&self.path);
        let ends_in_name = words.last().is_some_and(|last| ["id", "name", "model", "email"].contains(&last.as_str()));
        let is_bare =
            words.len() == 1 && !self.is_mostly(|rating| matches!(fold_label(rating).as_str(), "pass" | "fail"));
        let says_by_whom = matches!(&words[..], [.., verb, by] if by == "by" && Hint::RATED.fits(verb));
        says_by_whom || (Hint::RATER.fits(&self.path) && (ends_in_name || is_bare))
    }
}

impl SampledColumns {
    /// With `lists`, the rows are the elements of those nested lists.
    pub fn of(records: &[Value], lists: &[String]) -> Self {
        let mut rows = Vec::new();
        records.iter().for_each(|record| unnest(record, Vec::new(), (lists, 0), &mut rows));
        let mut columns: Vec<(String, Vec<Value>)> = Vec::new();
        for (path, value) in rows.into_iter().flatten() {
            match columns.iter().position(|(known, _)| *known == path) {
                Some(at) => columns[at].1.push(value.clone()),
                None if columns.len() < MOST_KEYS => columns.push((path, vec![value.clone()])),
                None => {}
            }
        }
        let all = columns.into_iter().map(|(path, values)| Column::new(path, values)).collect();
        Self { rows: (!lists.is_empty()).then(|| rows_path(lists)), all }
    }

    /// The columns of each set of rows that holds ratings. Records may have a list of reviews and a list of people's labels.
    pub fn of_sample(sample: InputSample) -> Vec<Self> {
        let records = with_envelope(sample.records, sample.envelope);
        let found = if sample.is_export { Vec::new() } else { rated_lists(&records, Vec::new()) };
        if found.is_empty() { vec![Self::of(&records, &[])] } else { found }
    }

    pub fn with_field(&self, field: Field) -> impl Iterator<Item = &Column> {
        self.all.iter().filter(move |column| column.field == Some(field))
    }

    pub fn named(&self, path: &str) -> Option<&Column> {
        self.all.iter().find(|column| column.path == path)
    }

    /// The columns that a rating is read from by its usual key.
    pub fn usual_ratings(&self) -> impl Iterator<Item = &Column> {
        [Field::Label, Field::Score, Field::Scores].into_iter().flat_map(|field| self.with_field(field))
    }

    fn has_rating(&self) -> bool {
        let is_named_so =
            |column: &Column| Hint::RATING.fits(&column.path) && (column.may_hold_ratings() || column.is_prose());
        self.usual_ratings().next().is_some() || self.all.iter().any(is_named_so)
    }
}

/// The sets of rows with ratings, at the level that `lists` lead to or else within it.
fn rated_lists(records: &[Value], lists: Vec<String>) -> Vec<SampledColumns> {
    let columns = SampledColumns::of(records, &lists);
    let holds_objects =
        |column: &&Column| column.field.is_none() && column.values.iter().any(|value| value[0].is_object());
    let within = columns.all.iter().filter(holds_objects).filter(|_| lists.len() < DEEPEST);
    let inner: Vec<_> =
        within.flat_map(|list| rated_lists(records, [&lists[..], std::slice::from_ref(&list.path)].concat())).collect();
    // A rating under a usual key is read as it stands, and a summary under another name gives way to the rows below it.
    let stands = columns.usual_ratings().any(Column::is_at_top) || inner.is_empty();
    if stands && columns.has_rating() { vec![columns] } else { inner }
}

/// Puts the records back into the document that held them, if that says something of all of them.
fn with_envelope(records: Vec<Value>, mut envelope: Value) -> Vec<Value> {
    let Some(members) = envelope.as_object_mut() else { return records };
    let says_something = members.keys().any(|key| field_of(key).is_some_and(|field| SHARED_FIELDS.contains(&field)));
    match members.values_mut().next_back().filter(|list| says_something && list.is_array()) {
        Some(list) => *list = records.into(),
        None => return records,
    }
    vec![envelope]
}

fn rows_path(lists: &[String]) -> String {
    Vec::from_iter(lists.iter().map(|list| format!("{list}[]"))).join(".")
}

/// Adds the rows under `object`, which lies within the first `depth` lists, each with what it inherits.
fn unnest<'v>(
    object: &'v Value,
    mut row: Vec<FieldSample<'v>>,
    (lists, depth): (&[String], usize),
    rows: &mut Vec<Vec<FieldSample<'v>>>,
) {
    let mut own = Vec::new();
    flatten(object, "", &mut own);
    // A key that the row has too can still be reached through the lists that lead to it.
    for (path, _) in row.iter_mut().filter(|(path, _)| depth > 1 && own.iter().any(|(other, _)| other == path)) {
        *path = format!("{}.{path}", rows_path(&lists[..depth - 1]));
    }
    row.retain(|(path, _)| own.iter().all(|(other, _)| other != path));
    let Some(list) = lists.get(depth) else { return rows.push([row, own].concat()) };
    let elements = own.iter().find(|(path, _)| path == list).and_then(|(_, value)| value.as_array());
    let is_inherited = |(path, value): &FieldSample| {
        !value[0].is_object() && !matches!(field_of(path), Some(Field::Label | Field::Score | Field::Scores))
    };
    row.extend(own.iter().filter(|member| is_inherited(member)).cloned());
    for element in elements.into_iter().flatten() {
        if rows.len() < MOST_ROWS {
            unnest(element, row.clone(), (lists, depth + 1), rows);
        }
    }
}

fn flatten<'v>(object: &'v Value, prefix: &str, members: &mut Vec<FieldSample<'v>>) {
    for (key, value) in object.as_object().into_iter().flatten().take(MOST_KEYS) {
        let path = format!("{prefix}{}", key.trim());
        match value {
            Value::Object(_) if !matches!(field_of(&path), Some(Field::Scores | Field::Content | Field::Error)) => {
                flatten(value, &format!("{path}."), members);
            }
            _ if value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty()) => {}
            _ => members.push((path, value)),
        }
    }
}

fn field_of(path: &str) -> Option<Field> {
    let name = fold(path.rsplit('.').next().unwrap_or_default());
    Field::ALL.iter().copied().find(|field| field.candidates().contains(&name.as_str()))
}

/// A string as it is, and anything else as JSON.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

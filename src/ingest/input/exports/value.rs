//! Helpers for reading other tools' JSON, and for writing the fields of rows.

use std::{borrow::Cow, collections::BTreeSet};

use serde_json::{Value, json};

use crate::ingest::json;

/// The source of a row that is marked as a person's but was posted through an API, as a program may also do.
const API_ANNOTATION: &str = "api-annotation";

/// The source of a person's row that was made with a model's answer in view.
pub const HUMAN_PREFILLED: &str = "human-prefilled";

/// The reviewer and the source of a row that a tool credits to a person. It is gold only on a `sign` that the person
/// made it in the tool's own editor, since most tools let a program post under a person's name.
pub fn person(name: Option<String>, sign: bool) -> Value {
    json!({"reviewer": name, "source": if sign { "human" } else { API_ANNOTATION }})
}

/// The value at the first of the dotted `paths` that holds something, or null. A table has such a path as one key.
pub fn first<'v>(value: &'v Value, paths: &[&str]) -> &'v Value {
    let at = |path: &&str| value.get(path).unwrap_or_else(|| path.split('.').fold(value, |value, key| &value[key]));
    paths.iter().map(at).find(|found| !found.is_null() && *found != "").unwrap_or(&Value::Null)
}

/// Whether any of the dotted `paths` holds something.
pub fn has(value: &Value, paths: &[&str]) -> bool {
    !first(value, paths).is_null()
}

/// Whether all of the dotted `paths` hold something.
pub fn has_all(value: &Value, paths: &[&str]) -> bool {
    paths.iter().all(|path| has(value, &[path]))
}

/// A string as it is, and anything else but null as JSON.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

pub fn text_at(value: &Value, paths: &[&str]) -> Option<String> {
    text(first(value, paths))
}

/// A value as part of an id. A data frame with a gap in a column writes the id 7 as `7.0`.
pub fn id_at(value: &Value, paths: &[&str]) -> Option<String> {
    let found = first(value, paths);
    let id = text(found)?;
    Some(id.strip_suffix(".0").filter(|_| found.is_number()).map_or_else(|| id.clone(), String::from))
}

/// A score or a time, which a table holds as text. Neither is written with a thousands mark, so a comma is decimal.
pub fn number(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().replace(',', ".").parse().ok())
        .filter(|number: &f64| number.is_finite())
}

/// The elements of an array. Anything else has none.
pub fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The members of an object. Anything else has none.
pub fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The object or array that a table, or the tool itself, has stored as a string, in JSON or as Python prints it.
/// Anything else stays as it is.
pub fn unpacked(value: &Value) -> Cow<'_, Value> {
    let parse = |text: &str| Some(json::parse(text).ok()?.to_tree());
    let text = value.as_str().filter(|text| text.starts_with(['{', '[']));
    let parsed = text.and_then(|text| parse(text).or_else(|| parse(&json::from_python(text)?)));
    parsed.map_or(Cow::Borrowed(value), Cow::Owned)
}

/// The fields of a row that hold `value`: a number is a score, and a word, a truth value or a list is a label.
pub fn rating(value: &Value) -> Value {
    match value {
        Value::Number(_) => json!({"score": value}),
        Value::String(_) | Value::Bool(_) => json!({"label": value}),
        Value::Array(several) => json!({"label": one_label(several.iter().filter_map(text))}),
        Value::Null | Value::Object(_) => Value::Null,
    }
}

/// Several choices as one label, which two raters share only if they made the same choices.
pub fn one_label(choices: impl Iterator<Item = String>) -> Option<String> {
    let choices: BTreeSet<_> = choices.collect();
    (!choices.is_empty()).then(|| Vec::from_iter(choices).join(" + "))
}

/// A model's score for its own answer, if it can be a probability.
pub fn confidence(score: &Value) -> Option<f64> {
    number(score).filter(|score| (0.0..=1.0).contains(score))
}

/// A short name for a value that is too long to serve as an id itself.
pub fn digest(value: &Value) -> Option<String> {
    text(value).map(|text| format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes())))
}

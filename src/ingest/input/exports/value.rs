//! Ways into other tools' JSON, and out of it into rows.

use serde_json::Value;

/// The first of the dotted `paths` that holds something, or null. A table has such a path as one key.
pub fn first<'v>(value: &'v Value, paths: &[&str]) -> &'v Value {
    let at = |path: &&str| value.get(path).unwrap_or_else(|| path.split('.').fold(value, |value, key| &value[key]));
    paths.iter().map(at).find(|found| !found.is_null() && *found != "").unwrap_or(&Value::Null)
}

pub fn has(value: &Value, paths: &[&str]) -> bool {
    !first(value, paths).is_null()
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

pub fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An object or array that a table, or the tool itself, has stored as a string.
pub fn unpacked(value: &Value) -> Value {
    let parsed = value.as_str().filter(|text| text.starts_with(['{', '['])).map(serde_json::from_str);
    parsed.and_then(Result::ok).unwrap_or_else(|| value.clone())
}

/// The members of both objects, less the nulls. Those of `own` win.
pub fn merged(shared: &Value, own: Value) -> Value {
    let members = [shared.clone(), own].into_iter().filter_map(|object| match object {
        Value::Object(members) => Some(members),
        _ => None,
    });
    Value::Object(members.flatten().filter(|(_, value)| !value.is_null()).collect())
}

/// A number as a score, and a word or a truth as a label.
pub fn rating(value: &Value) -> Value {
    match value {
        Value::Number(_) => serde_json::json!({"score": value}),
        Value::String(_) | Value::Bool(_) => serde_json::json!({"label": value}),
        Value::Array(several) => serde_json::json!({"label": one_label(several.iter().filter_map(text))}),
        Value::Null | Value::Object(_) => Value::Null,
    }
}

/// Several choices as one label, which two raters share only if they made the same choices.
pub fn one_label(choices: impl Iterator<Item = String>) -> Option<String> {
    let choices: std::collections::BTreeSet<_> = choices.collect();
    (!choices.is_empty()).then(|| Vec::from_iter(choices).join(" + "))
}

//! The settings file, which holds only what differs from the defaults.

use serde_json::{Map, Value};

use crate::{
    error::{Error, Result},
    settings::{ColumnSettings, Settings},
};

/// `likely_people` are written as a comment, since only the user can vouch for them.
pub fn text(settings: &Settings, likely_people: &[String]) -> Result<String> {
    let as_json = |settings: &Settings| serde_json::to_value(settings).map_err(bug);
    let mut defaults = Settings::default();
    defaults.columns.extend(settings.columns.keys().map(|name| (name.clone(), ColumnSettings::default())));
    let changed = changes(as_json(settings)?, &as_json(&defaults)?);
    let members = changed.as_ref().and_then(Value::as_object).into_iter().flatten();
    let (tables, plain): (Vec<_>, Vec<_>) = members.partition(|(_, value)| value.is_object());
    let mut text: String = plain.into_iter().map(line).collect::<Result<_>>()?;
    if !likely_people.is_empty() {
        let suggestion = line((&"human_columns".into(), &likely_people.into()))?;
        text += &format!("# If people filled in these columns, remove the # from the next line.\n# {suggestion}");
    }
    for (name, table) in tables {
        text += &format!("\n[{name}]\n");
        text += &table.as_object().into_iter().flatten().map(line).collect::<Result<String>>()?;
    }
    Ok(text)
}

/// The part of `value` that differs from `default`.
fn changes(value: Value, default: &Value) -> Option<Value> {
    let Value::Object(members) = value else { return Some(value).filter(|value| value != default) };
    let changed = |(key, member): (String, Value)| Some((key.clone(), changes(member, &default[key])?));
    Some(Map::from_iter(members.into_iter().filter_map(changed))).filter(|members| !members.is_empty()).map(Value::from)
}

fn line((key, value): (&String, &Value)) -> Result<String> {
    let is_bare = !key.is_empty() && key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_' || it == '-');
    // A JSON string is a TOML one too, and stays on one line.
    let key = if is_bare { key.clone() } else { Value::from(key.as_str()).to_string() };
    let is_one_line = |text: &String| !text.contains('\n');
    let written = Some(toml::Value::try_from(value).map_err(bug)?.to_string()).filter(is_one_line);
    Ok(format!("{key} = {}\n", written.unwrap_or_else(|| one_line(value))))
}

/// A value whose text has a line break, which TOML's own writer would put on several lines.
fn one_line(value: &Value) -> String {
    let Value::Object(members) = value else { return value.to_string() };
    let each = members.iter().map(|(key, member)| format!("{} = {}", Value::from(key.as_str()), one_line(member)));
    format!("{{ {} }}", Vec::from_iter(each).join(", "))
}

fn bug(cause: impl std::fmt::Display) -> Error {
    Error::settings(cause, "Report this as a bug.")
}

//! What a column's name means to quis.

use crate::settings::{Field, Settings, fold};

/// The field that is read from the column, or from a path that starts in it.
pub fn field_of(column: &str, settings: &Settings) -> Option<Field> {
    let column = fold(column);
    let starts_here =
        |path: &str| fold(path) == column || path.split('.').next().is_some_and(|key| fold(key) == column);
    let mapped = settings.fields.mappings().find(|(_, path)| starts_here(path)).map(|(field, _)| field);
    mapped.or_else(|| Field::ALL.iter().copied().find(|field| field.candidates().contains(&column.as_str())))
}

pub fn is_item(column: &str, settings: &Settings) -> bool {
    field_of(column, settings) == Some(Field::Item)
}

/// Whether the settings name the column as one rater's, in a wide table.
pub fn is_rater(column: &str, settings: &Settings) -> bool {
    settings.human_columns.iter().chain(&settings.judge_columns).any(|name| fold(name) == fold(column))
}

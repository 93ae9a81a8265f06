//! What a column's name means to quis.

use crate::settings::{Field, Settings, fold};

/// The field that is read from the column, or from a path that starts in it.
pub fn field_of(column: &str, settings: &Settings) -> Option<Field> {
    let mapped = settings.fields.mappings().find(|(_, path)| starts_in(path, column));
    mapped.map(|(field, _)| field).or_else(|| usual_field_of(column))
}

/// The field that is read from the column when `[fields]` says nothing.
pub fn usual_field_of(column: &str) -> Option<Field> {
    let column = fold(column);
    Field::ALL.iter().copied().find(|field| field.candidates().contains(&column.as_str()))
}

pub fn is_item(column: &str, settings: &Settings) -> bool {
    let is_ignored = || settings.ignored_columns.iter().any(|name| fold(name) == fold(column));
    field_of(column, settings) == Some(Field::Item) && !is_ignored()
}

/// Whether the settings name the column as one rater's, in a wide table.
pub fn is_rater(column: &str, settings: &Settings) -> bool {
    settings.rater_columns().any(|name| fold(name) == fold(column))
}

/// Whether anything is read from the column.
pub fn is_used(column: &str, settings: &Settings) -> bool {
    field_of(column, settings).is_some()
        || is_rater(column, settings)
        || settings.by.iter().map(String::as_str).chain(settings.fields.row_paths()).any(|path| starts_in(path, column))
}

fn starts_in(path: &str, column: &str) -> bool {
    [Some(path.trim_end_matches("[]")), path.split(['.', '[']).next()]
        .into_iter()
        .flatten()
        .any(|key| fold(key) == fold(column))
}

/// Whether the column holds a rating, or a rating for each dimension.
pub fn holds_rating(column: &str, settings: &Settings) -> bool {
    matches!(field_of(column, settings), Some(Field::Label | Field::Score | Field::Scores))
        || is_rater(column, settings)
}

/// Whether the settings look inside the column's values, which are then objects or lists.
pub fn is_nested(column: &str, settings: &Settings) -> bool {
    let mut paths = settings.fields.mappings().map(|(_, path)| path).chain(settings.fields.row_paths());
    paths.any(|path| starts_in(path, column) && fold(path) != fold(column))
}

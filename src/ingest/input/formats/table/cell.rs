//! A table's cells, as JSON values. They stay text, so that `007` survives.

use std::borrow::Cow;

use serde_json::Value;

use crate::{
    error::{Error, Result},
    ingest::input::{columns, scanner},
    settings::{Field, Settings},
};

/// How R, pandas, spreadsheets and databases write "no value".
const NO_VALUE: [&str; 8] = ["NA", "<NA>", "#N/A", "NaN", "nan", "NULL", "null", "\\N"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// May have the apostrophe that keeps a spreadsheet from changing it.
    Id,
    /// May have a decimal comma.
    Number,
    /// A whole number, so a comma in it groups thousands.
    Count,
    /// Has a small vocabulary, which `NA` is not part of.
    Word,
    /// May hold JSON.
    Nested,
    Text,
}

impl Kind {
    fn of(column: &str, settings: &Settings) -> Self {
        use Field::*;
        let has_path_inside =
            |(_, path): (Field, &str)| path.strip_prefix(column).is_some_and(|rest| rest.starts_with('.'));
        match columns::field_of(column, settings) {
            _ if columns::is_rater(column, settings) => Self::Number,
            _ if settings.fields.mappings().any(has_path_inside) => Self::Nested,
            Some(Item | Dimension | RubricVersion | ContentHash) => Self::Id,
            Some(Label | Score | Confidence | Cost | Round) => Self::Number,
            Some(Length | LengthA | LengthB) => Self::Count,
            Some(Timestamp | Source | Status | IsError | Error | Order | Sampling | Retracted) => Self::Word,
            Some(Scores) => Self::Nested,
            _ => Self::Text,
        }
    }
}

pub struct Cells {
    /// Each column's JSON key, and its kind.
    columns: Vec<(String, Kind)>,
    /// Whether the table has shown that its commas are decimal.
    decimal_commas: bool,
}

impl Cells {
    pub fn new(names: &[String], delimiter: u8, settings: &Settings) -> Self {
        let columns = names.iter().map(|name| (format!("{}:", Value::from(name.as_str())), Kind::of(name, settings)));
        Self { columns: columns.collect(), decimal_commas: delimiter == b';' }
    }

    /// Replaces `object` with the row. Empty cells are left out.
    pub fn write_object(&mut self, row: &[&str], object: &mut Vec<u8>) -> Result<()> {
        object.clear();
        object.push(b'{');
        for ((key, kind), cell) in self.columns.iter().zip(row) {
            let cell = unpad(cell);
            if cell.is_empty() || (!matches!(kind, Kind::Id | Kind::Text) && NO_VALUE.contains(&cell)) {
                continue;
            }
            if object.len() > 1 {
                object.push(b',');
            }
            object.extend_from_slice(key.as_bytes());
            match kind {
                Kind::Id if let Some(guarded) = cell.strip_prefix('\'') => write_text(guarded, object),
                Kind::Nested if let Some(json) = nested(cell) => object.extend(json),
                _ => match plain_number(cell, *kind, &mut self.decimal_commas)? {
                    whole if is_whole_float(&whole) => object.extend_from_slice(whole.as_bytes()),
                    text => write_text(&text, object),
                },
            }
        }
        object.push(b'}');
        Ok(())
    }
}

/// Drops the spaces round a cell of one line, and the quotes that such spaces hid from the parser.
pub fn unpad(cell: &str) -> &str {
    let trimmed = cell.trim();
    match trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        _ if trimmed.contains('\n') => cell,
        Some(quoted) if cell.starts_with(' ') => quoted,
        _ => trimmed,
    }
}

fn write_text(text: &str, object: &mut Vec<u8>) {
    serde_json::to_writer(object, text).expect("a string can be written to memory");
}

fn nested(cell: &str) -> Option<Vec<u8>> {
    cell.starts_with(['{', '[']).then(|| scanner::strict(cell.as_bytes()))?
}

/// The digits on each side of `mark`, if the cell is a number with one.
fn split_number(cell: &str, mark: char) -> Option<(&str, &str)> {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    cell.strip_prefix('-')
        .unwrap_or(cell)
        .split_once(mark)
        .filter(|(whole, fraction)| digits(whole) && digits(fraction))
}

/// Such as `7.0`, which is what a gap in a column makes of the id 7.
fn is_whole_float(cell: &str) -> bool {
    split_number(cell, '.').is_some_and(|(whole, fraction)| {
        (whole == "0" || !whole.starts_with('0')) && fraction.bytes().all(|digit| digit == b'0')
    })
}

/// The digits of a whole number whose thousands are set apart.
fn ungrouped(cell: &str, decimal_commas: bool) -> Option<String> {
    let is_mark =
        |mark: char| matches!(mark, ',' | '\'' | ' ' | '\u{a0}' | '\u{202f}') || (decimal_commas && mark == '.');
    let (first, rest) = cell.split_once(is_mark)?;
    let digits = cell.replace(is_mark, "");
    let grouped = (1..=3).contains(&first.len()) && rest.split(is_mark).all(|group| group.len() == 3);
    (grouped && digits.bytes().all(|digit| digit.is_ascii_digit())).then_some(digits)
}

fn plain_number<'c>(cell: &'c str, kind: Kind, decimal_commas: &mut bool) -> Result<Cow<'c, str>> {
    if kind == Kind::Count
        && let Some(digits) = ungrouped(cell, *decimal_commas)
    {
        return Ok(digits.into());
    }
    let Some((whole, fraction)) = split_number(cell, ',') else { return Ok(cell.into()) };
    let may_be_thousands = fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
    match kind {
        Kind::Number if may_be_thousands && !*decimal_commas => Err(Error::unreadable(
            format!("`{cell}` may be {whole}.{fraction} or {whole}{fraction}"),
            "Write numbers with a decimal point and no thousands mark, or separate cells with semicolons.",
        )),
        Kind::Number | Kind::Count => {
            *decimal_commas = true;
            Ok(cell.replace(',', ".").into())
        }
        Kind::Id if *decimal_commas && fraction == "0" => Ok(cell.replace(',', ".").into()),
        _ => Ok(cell.into()),
    }
}

//! The value of a cell that holds text. It stays text wherever it can, so that `007` survives.

use std::borrow::Cow;

use crate::{
    error::{Error, Result},
    ingest::{chunk::ChunkArena, input::column_names, value::FieldValue},
    settings::{Field, Settings},
};

/// How R, pandas, spreadsheets and databases write "no value".
const NO_VALUE: [&str; 8] = ["NA", "<NA>", "#N/A", "NaN", "nan", "NULL", "null", "\\N"];

/// What a column holds, which decides how its cells are read.
#[derive(Clone, Copy, PartialEq)]
pub enum CellKind {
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

impl CellKind {
    pub fn of(column: &str, settings: &Settings) -> Self {
        use Field::*;
        match column_names::field_of(column, settings) {
            _ if column_names::is_rater(column, settings) => Self::Number,
            _ if column_names::is_nested(column, settings) => Self::Nested,
            Some(Item | Dimension | RubricVersion | ContentHash) => Self::Id,
            Some(Label | Score | Confidence | Cost | Round) => Self::Number,
            Some(Length | LengthA | LengthB) => Self::Count,
            Some(Timestamp | Source | Status | IsError | Error | Order | Sampling | Retracted) => Self::Word,
            Some(Scores) if settings.fields.lists_score_column(column) => Self::Number,
            Some(Scores) => Self::Nested,
            _ => Self::Text,
        }
    }
}

pub struct CellReader<'a> {
    pub arena: &'a ChunkArena,
    /// Whether the table has shown that its commas are decimal.
    pub decimal_commas: bool,
}

impl<'a> CellReader<'a> {
    /// The error is boxed to keep the result of this call, which is made for every cell, small.
    #[inline(always)]
    pub fn value(&mut self, cell: &'a str, kind: CellKind) -> Result<FieldValue<'a>, Box<Error>> {
        // Most cells are a short name, word or number, with nothing to take off or convert.
        let is_plain = match *cell.as_bytes() {
            [] => return Ok(FieldValue::Null),
            [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'] | [b'0'..=b'9', b'.', b'1'..=b'9'] => true,
            [b'N' | b'n', ..] if cell.len() <= 4 => false,
            [first, .., last] if first.is_ascii_alphabetic() => last.is_ascii_graphic(),
            [b'0'..=b'9', .., b'1'..=b'~'] => !matches!(kind, CellKind::Number | CellKind::Count),
            _ => false,
        };
        if is_plain { Ok(FieldValue::Text(cell)) } else { self.convert(cell, kind).map_err(Box::new) }
    }

    fn convert(&mut self, cell: &'a str, kind: CellKind) -> Result<FieldValue<'a>> {
        let cell = unpad(cell.trim_start_matches('\u{feff}'));
        if cell.is_empty() || (!matches!(kind, CellKind::Id | CellKind::Text) && NO_VALUE.contains(&cell)) {
            return Ok(FieldValue::Null);
        }
        Ok(match kind {
            CellKind::Id if let Some(guarded) = cell.strip_prefix('\'') => FieldValue::Text(guarded),
            CellKind::Nested if let Some(container) = self.arena.container_in(cell) => container,
            _ if !cell.starts_with(|first: char| first.is_ascii_digit() || first == '-') => FieldValue::Text(cell),
            _ => match self.arena.keep(plain_number(cell, kind, &mut self.decimal_commas)?) {
                whole if is_whole_float(whole) => FieldValue::Digits(whole),
                text => FieldValue::Text(text),
            },
        })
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

fn plain_number<'c>(cell: &'c str, kind: CellKind, decimal_commas: &mut bool) -> Result<Cow<'c, str>> {
    if kind == CellKind::Count
        && let Some(digits) = ungrouped(cell, *decimal_commas)
    {
        return Ok(digits.into());
    }
    let Some((whole, fraction)) = split_number(cell, ',') else { return Ok(cell.into()) };
    let may_be_thousands = fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
    match kind {
        CellKind::Number if may_be_thousands && !*decimal_commas => Err(Error::unreadable(
            format!("`{cell}` may be {whole}.{fraction} or {whole}{fraction}"),
            "Write numbers with a decimal point and no thousands mark, or separate cells with semicolons.",
        )),
        CellKind::Number | CellKind::Count => {
            *decimal_commas = true;
            Ok(cell.replace(',', ".").into())
        }
        CellKind::Id if *decimal_commas && fraction == "0" => Ok(cell.replace(',', ".").into()),
        _ => Ok(cell.into()),
    }
}

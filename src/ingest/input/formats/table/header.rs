//! Finds a table's delimiter, and its header under any title.

use std::{cmp::Reverse, collections::HashSet};

use super::cell::unpad;
use crate::{
    error::{Error, Result},
    ingest::input::column_names::{field_of, is_item, is_rater, is_used},
    ingest::spelling::likely_verdict,
    settings::{Settings, fold},
};

const DELIMITERS: [u8; 4] = *b",;\t|";
pub const ROWS_SEARCHED: usize = 30;

/// Names of fields that are as likely to be values.
const ALSO_VALUES: [&str; 3] = ["pass", "error", "judge"];

#[derive(Clone, Copy)]
pub struct Header {
    pub delimiter: u8,
    pub rows_above: usize,
    /// Each row starts with a name that has no title, as R's `write.table` saves it.
    pub has_row_names: bool,
}

impl Default for Header {
    fn default() -> Self {
        Self { delimiter: b',', rows_above: 0, has_row_names: false }
    }
}

/// The header of delimited text, under the delimiter that gives the best one.
pub fn find(head: &[u8], settings: &Settings) -> Option<Header> {
    let readings = DELIMITERS.into_iter().filter(|delimiter| head.contains(delimiter)).map(|delimiter| {
        let parser = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(head);
        let rows = parser.into_byte_records().map_while(Result::ok).filter(|row| !row.iter().eq([b""]));
        let folded = |cell: &[u8]| fold(unpad(&String::from_utf8_lossy(cell)));
        (delimiter, rows.take(ROWS_SEARCHED).map(|row| row.iter().map(folded).collect()).collect())
    });
    let readings: Vec<(u8, Vec<Vec<String>>)> = readings.collect();
    let header = choose(&readings, settings)?;
    let (_, rows) = readings.iter().find(|(delimiter, _)| *delimiter == header.delimiter)?;
    let is_quoted = head.starts_with(b"\"");
    Some(Header { has_row_names: has_row_names(&rows[header.rows_above..], is_quoted), ..header })
}

/// Whether the rows under the header all have one cell more than it, and start with names such as R gives them.
fn has_row_names(rows: &[Vec<String>], is_quoted: bool) -> bool {
    let [header, rows @ ..] = rows else { return false };
    // The last row that was searched may be cut off.
    let rows = if rows.len() > 2 { &rows[..rows.len() - 1] } else { rows };
    let names: HashSet<_> = rows.iter().filter_map(|row| row.first()).collect();
    rows.len() > 1
        && rows.iter().all(|row| row.len() == header.len() + 1 && !row[header.len()].is_empty())
        && names.len() == rows.len()
        && (is_quoted || names.iter().all(|name| name.parse::<u64>().is_ok()))
}

/// The row with the most names that quis knows, or else the first full row of the widest reading.
/// Each reading is a delimiter with the first rows that it gives, their cells folded.
pub fn choose(readings: &[(u8, Vec<Vec<String>>)], settings: &Settings) -> Option<Header> {
    let rows = || {
        readings.iter().flat_map(|(delimiter, rows)| {
            let header = |rows_above| Header { delimiter: *delimiter, rows_above, has_row_names: false };
            rows.iter().enumerate().map(move |(index, row)| (header(index), row, rows))
        })
    };
    let by_names = rows()
        .filter(|(_, row, _)| {
            row.len() > 1 && row.iter().any(|name| is_item(name, settings) || is_rater(name, settings))
        })
        .min_by_key(|(header, row, _)| (Reverse(known_names(row, settings)), header.rows_above, Reverse(row.len())));
    let by_width = || {
        let full = rows().filter(|(_, row, rows)| {
            let filled = row.iter().filter(|cell| !cell.is_empty()).count();
            let as_wide = rows.iter().filter(|other| other.len() == row.len()).count();
            filled > 1 && 2 * filled >= row.len() && 2 * as_wide >= rows.len()
        });
        full.min_by_key(|(header, row, _)| (header.rows_above, Reverse(row.len())))
    };
    by_names.or_else(by_width).map(|(header, ..)| header)
}

fn known_names(row: &[String], settings: &Settings) -> usize {
    let is_field = |name: &str| !ALSO_VALUES.contains(&name) && field_of(name, settings).is_some();
    row.iter().filter(|name| is_field(name) || is_rater(name, settings)).collect::<HashSet<_>>().len()
}

/// A name of its own for each column, as pandas would give it.
pub fn names(titles: &[String], settings: &Settings) -> Result<Vec<String>> {
    let mut seen = HashSet::new();
    let name = |(index, title): (usize, &String)| match unpad(title).trim() {
        "" => Ok(format!("Unnamed: {index}")),
        title if title.contains('\0') => Err(Error::unreadable(
            "it is not text, nor in any format that quis reads",
            "Unpack or export it as JSONL, CSV, Parquet or Arrow.",
        )),
        title if seen.insert(fold(title)) => Ok(title.into()),
        title if is_used(title, settings) && likely_verdict(title).is_some() => Err(Error::unreadable(
            format!("two columns are named `{title}`, so it seems to have no header"),
            "Add a first row that gives each column a name of its own, such as `id,judge,expert`.",
        )),
        title if is_used(title, settings) => {
            Err(Error::unreadable(format!("two columns are named `{title}`"), "Rename or remove one of them."))
        }
        title => Ok(format!("{title}.{index}")),
    };
    titles.iter().enumerate().map(name).collect()
}

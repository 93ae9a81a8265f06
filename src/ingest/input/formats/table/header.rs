//! Finds a table's delimiter, and its header under any title.

use std::{cmp::Reverse, collections::HashSet};

use super::{cell::unpad, parser};
use crate::{
    error::{Error, Result},
    ingest::input::columns::{field_of, is_item, is_rater, is_used},
    settings::{Settings, fold},
};

const DELIMITERS: [u8; 4] = *b",;\t|";
const ROWS_SEARCHED: usize = 30;

/// Names of fields that are as likely to be values.
const ALSO_VALUES: [&str; 3] = ["pass", "error", "judge"];

#[derive(Clone, Copy)]
pub struct Header {
    pub delimiter: u8,
    pub rows_above: usize,
}

impl Default for Header {
    fn default() -> Self {
        Self { delimiter: b',', rows_above: 0 }
    }
}

/// The row with the most names that quis knows, or else the first full row of the widest reading.
pub fn find(head: &[u8], settings: &Settings) -> Option<Header> {
    let readings = DELIMITERS.into_iter().filter(|delimiter| head.contains(delimiter)).map(|delimiter| {
        let rows = parser(head, delimiter).into_byte_records().take(ROWS_SEARCHED).map_while(Result::ok);
        let folded = |cell| fold(unpad(&String::from_utf8_lossy(cell)));
        let rows: Vec<_> = rows.collect();
        (delimiter, rows.iter().map(|row| row.iter().map(folded).collect()).collect::<Vec<Vec<_>>>())
    });
    let readings: Vec<_> = readings.collect();
    let rows = || {
        readings.iter().flat_map(|(delimiter, rows)| {
            let header = |rows_above| Header { delimiter: *delimiter, rows_above };
            rows.iter().enumerate().map(move |(index, row)| (header(index), row, rows))
        })
    };
    let by_names = rows()
        .filter(|(_, row, _)| {
            row.len() > 1 && row.iter().any(|name| is_item(name, settings) || is_rater(name, settings))
        })
        .min_by_key(|(header, row, _)| (Reverse(known_names(row, settings)), header.rows_above, Reverse(row.len())));
    let by_shape = || {
        let full = rows().filter(|(_, row, rows)| {
            let filled = row.iter().filter(|cell| !cell.is_empty()).count();
            let as_wide = rows.iter().filter(|other| other.len() == row.len()).count();
            filled > 1 && 2 * filled >= row.len() && 2 * as_wide >= rows.len()
        });
        full.min_by_key(|(header, row, _)| (header.rows_above, Reverse(row.len())))
    };
    by_names.or_else(by_shape).map(|(header, ..)| header)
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
        title if is_used(title, settings) => {
            Err(Error::unreadable(format!("two columns are named `{title}`"), "Rename or remove one of them."))
        }
        title => Ok(format!("{title}.{index}")),
    };
    titles.iter().enumerate().map(name).collect()
}

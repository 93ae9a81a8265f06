//! How Parquet and Arrow values that JSON lacks are written, so that the two formats agree.

use std::{fmt, io};

use crate::{error::Error, ingest::input::columns, limits, settings::Settings};

/// An instant in UTC, given as `ticks` since the epoch, with `per_second` of them to a second.
pub fn instant(ticks: i64, per_second: i64) -> Option<String> {
    let nanoseconds = (ticks.rem_euclid(per_second) * (1_000_000_000 / per_second)) as i32;
    jiff::Timestamp::new(ticks.div_euclid(per_second), nanoseconds).ok().map(|instant| instant.to_string())
}

/// Bytes as the text that they hold, else as a UUID if they are as long as one, else in hexadecimal.
pub fn binary(bytes: &[u8]) -> String {
    if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
        return text.into();
    }
    let dash = |index| if bytes.len() == 16 && matches!(index, 4 | 6 | 8 | 10) { "-" } else { "" };
    bytes.iter().enumerate().map(|(index, byte)| format!("{}{byte:02x}", dash(index))).collect()
}

/// A column of a type that cannot be read is passed over, unless the run needs it.
pub fn check_unused(column: &str, kind: &impl fmt::Debug, settings: &Settings) -> io::Result<()> {
    if !columns::is_used(column, settings) {
        return Ok(());
    }
    let message = format!("the column `{column}` has the type {kind:?}, which quis does not read");
    Err(Error::unreadable(message, "Cast it to text or to a 64-bit number.").into())
}

/// Refuses a file that claims rows out of all proportion to its size, as a run of one value can.
pub fn check_rows(size: u64, rows: u64) -> io::Result<()> {
    if rows <= limits::COLUMNAR_ROWS_FLOOR.max(size.saturating_mul(limits::COLUMNAR_ROWS_PER_BYTE)) {
        return Ok(());
    }
    let message =
        format!("it has {rows} rows, more than the limit of {} for each byte", limits::COLUMNAR_ROWS_PER_BYTE);
    Err(Error::limit(message, "If it really holds ratings, save it as JSONL or CSV.").into())
}

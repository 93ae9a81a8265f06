//! The errors that several readers share. Each travels inside an `io::Error`, so that it can pass through a decoder.

use std::{
    fmt, io,
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::{
    error::Error,
    ingest::{
        chunk::{RawRecord, RecordPlace},
        json::{self, JsonFault},
    },
    limits,
};

pub fn on_line(line: u64, mut error: Error) -> io::Error {
    error.line = Some(line);
    error.into()
}

/// A library's complaint about `what`, unless one of our own errors caused it.
pub fn damaged(what: &str, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    let cause = cause.into();
    let wrapped = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref::<Error>().cloned()
    };
    let ours = wrapped(&*cause).or_else(|| wrapped(cause.source()?));
    ours.unwrap_or_else(|| cut_short(what, cause)).into()
}

pub fn cut_short(what: &str, cause: impl fmt::Display) -> Error {
    Error::unreadable(
        format!("the {what} is cut short or damaged: {cause}"),
        "Export or copy it again, and let the writer finish.",
    )
}

/// Runs a reader, and reports a panic as a damaged file. The Parquet, Arrow and workbook crates panic on some.
pub fn catching_panics<T>(read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(cut_short("file", format_args!("its reader stopped ({})", text.unwrap_or("no reason given"))).into())
    })
}

pub fn not_utf8(line: u64) -> io::Error {
    let fix = "Name its encoding, such as --encoding windows-1252, or save it as UTF-8 (\"CSV UTF-8\" in Excel).";
    on_line(line, Error::unreadable("the text is not UTF-8", fix))
}

pub fn row_too_long(line: u64) -> io::Error {
    let message = format!("a row is longer than the limit of {} MiB", limits::ROW_BYTES >> 20);
    let fix = "Look there for a quote or bracket left open, leave the long field out, or write one JSON object a line.";
    on_line(line, Error::limit(message, fix))
}

/// Fails if a record that could not be read has to end the reading. Any other counts as malformed.
pub fn check_fault(fault: JsonFault, record: RawRecord, place: RecordPlace) -> io::Result<()> {
    match record {
        _ if fault == JsonFault::TooDeep => Err(too_deep(place.line)),
        RawRecord::Json(text) if place.is_in_document && json::parse(text).is_err() => {
            Err(on_line(place.line, cut_short("JSON", "the record that starts here is not valid")))
        }
        _ => Ok(()),
    }
}

pub fn too_deep(line: u64) -> io::Error {
    let message = format!("a row is nested deeper than the limit of {} levels", limits::NESTING);
    on_line(line, Error::limit(message, "Leave the deep field out of the log."))
}

fn is_in_proportion(size: u64, expanded: u64) -> bool {
    expanded <= limits::EXPANSION_FLOOR.max(size.saturating_mul(limits::EXPANSION_RATIO))
}

/// Refuses an archive that expands out of all proportion to its size.
pub fn check_expansion(packed: u64, expanded: u64) -> io::Result<()> {
    if is_in_proportion(packed, expanded) {
        return Ok(());
    }
    let message = format!("it expands to more than the limit of {} times its size", limits::EXPANSION_RATIO);
    Err(Error::limit(message, "If it really holds ratings, save it as JSONL or CSV, without compression.").into())
}

/// Refuses nested rows that, with all that they inherit, are out of all proportion to the records that hold them.
pub fn check_nested_expansion(size: usize, expanded: usize, line: u64) -> io::Result<()> {
    if is_in_proportion(size as u64, expanded as u64) {
        return Ok(());
    }
    let message =
        format!("its nested rows come to more than the limit of {} times their size", limits::EXPANSION_RATIO);
    let fix = "Each row repeats the fields around it. Check `fields.rows`, or move long text to an --items file.";
    Err(on_line(line, Error::limit(message, fix)))
}

/// Refuses a table that claims rows out of all proportion to its size, as a run of one value can.
#[cfg(any(feature = "columnar", fuzzing))]
pub fn check_rows(size: u64, rows: u64) -> io::Result<()> {
    if rows <= limits::COLUMNAR_ROWS_FLOOR.max(size.saturating_mul(limits::COLUMNAR_ROWS_PER_BYTE)) {
        return Ok(());
    }
    let message =
        format!("it has {rows} rows, more than the limit of {} for each byte", limits::COLUMNAR_ROWS_PER_BYTE);
    Err(Error::limit(message, "If it really holds ratings, save it as JSONL or CSV.").into())
}

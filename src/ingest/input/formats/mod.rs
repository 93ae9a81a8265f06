//! The formats that hold records. To add one, write a file with its `open`, and list it in [`READERS`].

#[cfg(feature = "columnar")]
mod arrow;
#[cfg(any(feature = "columnar", fuzzing))]
pub mod arrow_messages;
mod blocks;
#[cfg(feature = "columnar")]
pub mod columnar;
mod eval_archive;
mod json;
mod json_chunk;
mod json_stream;
mod jsonl;
#[cfg(not(feature = "columnar"))]
mod left_out;
#[cfg(feature = "columnar")]
mod parquet;
#[cfg(any(feature = "columnar", fuzzing))]
pub mod parquet_footer;
pub mod table;
mod workbook;

use std::{io, path::Path};

#[cfg(not(feature = "columnar"))]
use self::left_out::{self as arrow, self as parquet};
use super::{bytes::InputBytes, request::ReadRequest, rotation::RotatedName};
use crate::{error::Error, ingest::chunk::Chunks, settings::Format};

/// How one format is recognised and read.
pub struct FormatReader {
    /// The name in reports, which is also the format's value for `--format` if it has one.
    pub name: &'static str,
    extensions: &'static [&'static str],
    /// The bytes that a file of this format starts with. Text has none.
    magic: &'static [&'static [u8]],
    pub open: fn(InputBytes, ReadRequest) -> io::Result<Chunks>,
}

const ZIP: &[u8] = b"PK\x03\x04";

pub const JSONL: FormatReader =
    FormatReader { name: "jsonl", extensions: &["jsonl", "ndjson"], magic: &[], open: jsonl::open };
pub const JSON: FormatReader = FormatReader { name: "json", extensions: &["json"], magic: &[], open: json::open };
const CSV: FormatReader = FormatReader { name: "csv", extensions: &["csv"], magic: &[], open: table::open };
const TSV: FormatReader = FormatReader { name: "tsv", extensions: &["tsv", "tab"], ..CSV };
const INSPECT: FormatReader =
    FormatReader { name: "inspect", extensions: &["eval"], magic: &[ZIP], open: eval_archive::open };
const WORKBOOK: FormatReader = FormatReader {
    name: "workbook",
    extensions: &["xlsx", "xlsm", "xls", "ods"],
    magic: &[ZIP, workbook::XLS_MAGIC],
    open: workbook::open,
};

const READERS: &[FormatReader] = &[
    JSONL,
    JSON,
    CSV,
    TSV,
    FormatReader { name: "parquet", extensions: &["parquet", "pq"], magic: &[b"PAR1"], open: parquet::open },
    FormatReader {
        name: "arrow",
        extensions: &["arrow", "arrows", "feather", "ipc"],
        magic: &[b"ARROW1", b"\xff\xff\xff\xff"],
        open: arrow::open,
    },
    INSPECT,
    WORKBOOK,
];

/// The format that a file's name claims, even if it is compressed or rotated.
pub fn by_extension(path: &Path) -> Option<&'static FormatReader> {
    let name = RotatedName::of(path.file_name()?).log.to_lowercase();
    let (_, extension) = name.rsplit_once('.')?;
    READERS.iter().find(|reader| reader.extensions.contains(&extension))
}

pub fn extensions() -> String {
    let all: Vec<_> = READERS.iter().flat_map(|reader| reader.extensions).map(|name| format!("*.{name}")).collect();
    all.join(", ")
}

/// The workbook and the sheet in `labels.xlsx#Gold`.
pub fn split_off_sheet(place: &str) -> Option<(&str, &str)> {
    let mut splits = place.match_indices('#').map(|(at, _)| (&place[..at], &place[at + 1..]));
    splits.find(|(path, _)| by_extension(Path::new(path)).is_some_and(|reader| reader.name == WORKBOOK.name))
}

/// Finds the input's reader, and decodes the bytes if they are text.
///
/// It goes by the magic bytes, then the name, then the `format` setting, then the look of the text. The setting comes
/// after the name because it serves all inputs, which are seldom in one format.
pub fn recognise(
    bytes: InputBytes,
    name: &str,
    request: ReadRequest,
) -> io::Result<(&'static FormatReader, InputBytes)> {
    let by_name = by_extension(Path::new(split_off_sheet(name).map_or(name, |(workbook, _)| workbook)));
    if let Some(reader) = by_magic(bytes.head(), by_name) {
        return Ok((reader, bytes));
    }
    // An Inspect log need not be an archive.
    let declared = request.settings.format.filter(|&format| format != Format::Inspect);
    let declared = declared.and_then(|format| serde_json::to_value(format).ok()).unwrap_or_default();
    let claimed = by_name.or_else(|| READERS.iter().find(|reader| declared == reader.name));
    if let Some(reader) = claimed.filter(|reader| !reader.magic.is_empty()) {
        let message = format!("it does not start as {} files do", reader.name);
        return Err(Error::unreadable(message, "Export or copy it again, or give it the right extension.").into());
    }
    let bytes = bytes.decoded(request.settings)?;
    let head = bytes.head();
    if head.iter().take(4).filter(|&&byte| byte == 0).count() == 2 {
        let message = "the text is not UTF-8: it looks like UTF-16 with no byte order mark, or UTF-32";
        return Err(
            Error::unreadable(message, "Name its encoding, such as --encoding utf-16le, or save it as UTF-8.").into()
        );
    }
    // JSON and tables are often saved under one another's names, so only the look of the text tells those apart.
    let is_often_misnamed = |reader: &&FormatReader| [JSONL.name, JSON.name, CSV.name, TSV.name].contains(&reader.name);
    if let Some(reader) = claimed.filter(|reader| !is_often_misnamed(reader)) {
        return Ok((reader, bytes));
    }
    let claimed = claimed.map(|reader| reader.name);
    let table =
        || table::delimiter(head, request.settings).map(|delimiter| if delimiter == b'\t' { &TSV } else { &CSV });
    let reader = match claimed {
        Some("jsonl") if declared == "jsonl" => &JSONL,
        _ if json::is_document(head, claimed, request) => &JSON,
        Some("jsonl" | "json") => &JSONL,
        _ if jsonl::looks_like(head) => &JSONL,
        Some(_) => table().unwrap_or(&CSV),
        None => table().unwrap_or(&JSONL),
    };
    Ok((reader, bytes))
}

/// Workbooks and Inspect logs are both zip archives, and are told apart by their name or their first members.
fn by_magic(head: &[u8], by_name: Option<&'static FormatReader>) -> Option<&'static FormatReader> {
    let has_magic = |reader: &&FormatReader| reader.magic.iter().any(|magic| head.starts_with(magic));
    let by_members = || (head.starts_with(ZIP) && workbook::names_a_part(head)).then_some(&WORKBOOK);
    by_name.filter(has_magic).or_else(by_members).or_else(|| READERS.iter().find(has_magic))
}

//! The formats that hold records. To add one, write its `read` and list it in [`READERS`].

#[cfg(feature = "columnar")]
mod arrow;
#[cfg(any(feature = "columnar", fuzzing))]
pub mod arrow_messages;
#[cfg(feature = "columnar")]
mod cells;
mod eval_archive;
mod json;
mod jsonl;
#[cfg(not(feature = "columnar"))]
mod left_out;
#[cfg(feature = "columnar")]
mod parquet;
mod table;

use std::{io, path::Path};

pub use jsonl::holds_plain_rows;

#[cfg(not(feature = "columnar"))]
use self::left_out::{self as arrow, self as parquet};
use super::{Source, bytes::Bytes, records::Records};
use crate::{
    error::Error,
    settings::{Format, Settings},
};

/// How one format is known and read.
pub struct Reader {
    pub format: Format,
    pub name: &'static str,
    extensions: &'static [&'static str],
    /// The bytes that a file of this format starts with. Text has none.
    magic: &'static [&'static [u8]],
    pub read: fn(&mut Bytes, &mut Records) -> io::Result<()>,
}

const JSONL: Reader =
    Reader { format: Format::Jsonl, name: "jsonl", extensions: &["jsonl", "ndjson"], magic: &[], read: jsonl::read };
const JSON: Reader = Reader { format: Format::Json, name: "json", extensions: &["json"], magic: &[], read: json::read };
const CSV: Reader = Reader { format: Format::Csv, name: "csv", extensions: &["csv"], magic: &[], read: table::read };
const TSV: Reader = Reader { format: Format::Tsv, name: "tsv", extensions: &["tsv", "tab"], ..CSV };

const READERS: &[Reader] = &[
    JSONL,
    JSON,
    CSV,
    TSV,
    Reader {
        format: Format::Parquet,
        name: "parquet",
        extensions: &["parquet", "pq"],
        magic: &[b"PAR1"],
        read: parquet::read,
    },
    Reader {
        format: Format::Arrow,
        name: "arrow",
        extensions: &["arrow", "arrows", "feather", "ipc"],
        magic: &[b"ARROW1", b"\xff\xff\xff\xff"],
        read: arrow::read,
    },
    Reader {
        format: Format::Inspect,
        name: "inspect",
        extensions: &["eval"],
        magic: &[b"PK\x03\x04"],
        read: eval_archive::read,
    },
];

/// The format that a file's name claims, compressed or not.
pub fn by_extension(path: &Path) -> Option<&'static Reader> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let name = [".gz", ".zst", ".zstd"].iter().find_map(|packed| name.strip_suffix(packed)).unwrap_or(&name);
    let (_, extension) = name.rsplit_once('.')?;
    READERS.iter().find(|reader| reader.extensions.contains(&extension))
}

pub fn extensions() -> String {
    let all: Vec<_> = READERS.iter().flat_map(|reader| reader.extensions).map(|name| format!("*.{name}")).collect();
    all.join(", ")
}

/// Goes by the magic bytes, then the name, then the `format` setting, then the look of the text.
///
/// The setting comes after the name because it serves all inputs, which are seldom in one format.
pub fn recognise(bytes: &Bytes, source: &Source, settings: &Settings) -> io::Result<&'static Reader> {
    let head = bytes.head();
    if let Some(reader) = READERS.iter().find(|reader| reader.magic.iter().any(|magic| head.starts_with(magic))) {
        return Ok(reader);
    }
    // An Inspect log need not be an archive.
    let named =
        READERS.iter().find(|reader| Some(reader.format) == settings.format && reader.format != Format::Inspect);
    let claimed = by_extension(Path::new(&source.name)).or(named);
    if let Some(reader) = claimed.filter(|reader| !reader.magic.is_empty()) {
        let message = format!("it does not start as {} files do", reader.name);
        return Err(Error::unreadable(message, "Export or copy it again, or give it the right extension.").into());
    }
    if head.iter().take(4).filter(|&&byte| byte == 0).count() == 2 {
        let message = "the text is not UTF-8: it looks like UTF-16 with no byte order mark, or UTF-32";
        return Err(Error::unreadable(message, "Save it as UTF-8.").into());
    }
    let claimed = claimed.map(|reader| reader.format);
    let table = |delimiter| if delimiter == b'\t' { &TSV } else { &CSV };
    Ok(match claimed {
        Some(Format::Jsonl) if settings.format == claimed => &JSONL,
        _ if json::is_document(head, claimed, settings) => &JSON,
        Some(Format::Jsonl | Format::Json) => &JSONL,
        _ if jsonl::looks_like(head) => &JSONL,
        Some(_) => table::delimiter(head, settings).map_or(&CSV, table),
        None => table::delimiter(head, settings).map_or(&JSONL, table),
    })
}

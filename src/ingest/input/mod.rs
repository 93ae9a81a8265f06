//! Any input, as a stream of JSON lines. The row parser sees nothing else.
//!
//! ```text
//! source → bytes → formats → records (exports → partition → wide) → pipe → Lines
//!             └──────────────── plain JSON lines ──────────────────────────┘
//! ```

mod bytes;
mod columns;
mod exports;
mod formats;
mod partition;
mod pipe;
mod records;
mod scanner;
mod source;
#[cfg(test)]
mod tests;
mod wide;

use std::{
    fmt,
    io::{self, Read},
    path::PathBuf,
};

#[cfg(fuzzing)]
pub use formats::arrow_messages;
pub use source::{Source, find};

use self::{
    bytes::{Bytes, Tally},
    partition::Partition,
    records::Records,
    wide::Wide,
};
use crate::{
    error::{Error, Result},
    settings::{Format, Settings},
};

/// An open input: UTF-8, one JSON object a line, each on the line that it had in the source.
pub struct Lines {
    reader: Box<dyn Read + Send>,
    name: String,
    tally: Tally,
    /// The format's name, for the report.
    pub format: &'static str,
    /// The file whose bytes these are, offset for offset, if there is one. Text is fetched from it later.
    pub verbatim: Option<PathBuf>,
}

impl Lines {
    /// Opens `source`. With `wide`, each rater's column named in the settings becomes a row.
    pub fn open(source: &Source, settings: &Settings, wide: bool) -> Result<Self> {
        Self::start(source, settings, wide).map_err(|cause| Error::reading(&source.name, cause))
    }

    fn start(source: &Source, settings: &Settings, wide: bool) -> io::Result<Self> {
        let wide = wide.then(|| Wide::new(source, settings)).transpose()?;
        let partition = Partition::of(source);
        let mut bytes = Bytes::open(source)?;
        if let Some(path) = source.path()
            && let Some(export) = exports::by_path(path)
        {
            let reader = Box::new(io::Cursor::new(export.lines(path, &mut bytes)?));
            return Ok(Self {
                reader,
                name: source.name.clone(),
                tally: bytes.tally(),
                format: export.name,
                verbatim: None,
            });
        }
        let reader = formats::recognise(&bytes, source, settings)?;
        let (name, tally) = (source.name.clone(), bytes.tally());

        let as_it_is = reader.format == Format::Jsonl && wide.is_none() && partition.is_none();
        if as_it_is && formats::holds_plain_rows(bytes.head(), settings) {
            let verbatim = bytes.verbatim();
            return Ok(Self { reader: Box::new(bytes), name, tally, format: reader.name, verbatim });
        }

        let settings = settings.clone();
        let (format, receiver) = pipe::spawn(reader.name, move |sender| {
            let mut records = Records::new(sender, &settings, partition, wide);
            (reader.read)(&mut bytes, &mut records)?;
            // The digest and an archive's checksum both need the last byte.
            io::copy(&mut bytes, &mut io::sink())?;
            records.finish()
        })?;
        Ok(Self { reader: Box::new(receiver), name, tally, format, verbatim: None })
    }

    /// The digest of the source's own bytes, once the stream has been read to its end.
    pub fn finish(mut self) -> Result<String> {
        io::copy(&mut self.reader, &mut io::sink()).map_err(|cause| Error::reading(&self.name, cause))?;
        Ok(format!("xxh3:{:016x}", self.tally.digest()))
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).map_err(|cause| match cause.kind() {
            io::ErrorKind::Interrupted => cause,
            _ => Error::reading(&self.name, cause).into(),
        })
    }
}

fn on_line(line: u64, mut error: Error) -> io::Error {
    error.line = Some(line);
    error.into()
}

/// A library's complaint about `what`, unless one of our own errors caused it.
fn damaged(what: &str, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    let cause = cause.into();
    let wrapped = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref::<Error>().cloned()
    };
    let ours = wrapped(&*cause).or_else(|| wrapped(cause.source()?));
    ours.unwrap_or_else(|| cut_short(what, cause)).into()
}

fn cut_short(what: &str, cause: impl fmt::Display) -> Error {
    Error::unreadable(
        format!("the {what} is cut short or damaged: {cause}"),
        "Export or copy it again, and let the writer finish.",
    )
}

fn not_utf8(line: u64) -> io::Error {
    let fix = "Save it as UTF-8 (\"CSV UTF-8\" in Excel), or convert it: iconv -f WINDOWS-1252 -t UTF-8 FILE.";
    on_line(line, Error::unreadable("the text is not UTF-8", fix))
}

fn row_too_long(line: u64) -> io::Error {
    let message = format!("a row is longer than the limit of {} MiB", crate::limits::ROW_BYTES >> 20);
    on_line(line, Error::limit(message, "Look there for a quote or bracket left open, or leave the long field out."))
}

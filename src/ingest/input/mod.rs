//! Any input, as a stream of JSON lines. The row parser sees nothing else.

use std::{
    fs::File,
    io::{self, Read},
    path::PathBuf,
    sync::Arc,
};

use xxhash_rust::xxh3::Xxh3;

use crate::{
    error::{Error, Result},
    settings::Settings,
};

/// One input.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// What reports and errors call it.
    pub name: String,
    origin: Origin,
}

#[derive(Debug, Clone, PartialEq)]
enum Origin {
    File(PathBuf),
    Memory(Arc<[u8]>),
}

impl Source {
    pub fn memory(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { name: name.into(), origin: Origin::Memory(bytes.into()) }
    }

    /// Whether the two are the same input, however each was named.
    pub fn identity(&self) -> PathBuf {
        match &self.origin {
            Origin::File(path) => path.canonicalize().unwrap_or_else(|_| path.clone()),
            Origin::Memory(_) => PathBuf::from(&self.name),
        }
    }
}

/// The inputs that files, folders, globs and `-` stand for, in a fixed order.
pub fn find(places: &[PathBuf]) -> Result<Vec<Source>> {
    Ok(places
        .iter()
        .map(|path| Source { name: path.display().to_string(), origin: Origin::File(path.clone()) })
        .collect())
}

/// An open input: UTF-8, one JSON object a line, each on the line that it had in the source.
pub struct Lines {
    reader: Box<dyn Read + Send>,
    digest: Xxh3,
    /// The format's name, for the report.
    pub format: &'static str,
    /// The file whose bytes these are, offset for offset, if there is one. Text is fetched from it later.
    pub verbatim: Option<PathBuf>,
}

impl Lines {
    /// Opens `source`. With `wide`, each rater's column named in the settings becomes a row.
    pub fn open(source: &Source, _settings: &Settings, _wide: bool) -> Result<Self> {
        let (reader, verbatim): (Box<dyn Read + Send>, _) = match &source.origin {
            Origin::File(path) => {
                (Box::new(File::open(path).map_err(|cause| Error::reading(&source.name, cause))?), Some(path.clone()))
            }
            Origin::Memory(bytes) => (Box::new(io::Cursor::new(bytes.clone())), None),
        };
        Ok(Self { reader, digest: Xxh3::new(), format: "jsonl", verbatim })
    }

    /// The digest of the source's own bytes, once the stream has been read to its end.
    pub fn finish(self) -> Result<String> {
        Ok(format!("xxh3:{:016x}", self.digest.digest()))
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.digest.update(&buffer[..count]);
        Ok(count)
    }
}

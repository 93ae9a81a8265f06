//! One input: a file, standard input, or data in memory.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

#[cfg(feature = "columnar")]
use super::formats::columnar::ArrowTable;
use super::{bytes::ByteStream, file_as_opened::FileAsOpened, path_values::PathValue, pipe::Pipe};
use crate::error::Error;

#[derive(Debug, Clone)]
pub struct Source {
    /// What reports and errors call it.
    pub name: String,
    /// The columns that its path gives to each of its rows.
    pub path_values: Vec<PathValue>,
    /// The files that are not read in the folder that this is the first input of.
    pub files_passed_over: Vec<String>,
    /// The sheet that was named after the workbook's path.
    pub(super) sheet: Option<String>,
    origin: Origin,
    /// Used only if the origin turns out not to be a file.
    pipe: Pipe,
}

#[derive(Debug, Clone)]
enum Origin {
    File(PathBuf),
    StandardInput,
    Memory(Arc<[u8]>),
    #[cfg(feature = "columnar")]
    Arrow(Arc<ArrowTable>),
}

/// Is equal for two sources that are the same input, however each was named.
#[derive(PartialEq, Eq, Hash)]
pub enum SourceKey {
    Place(PathBuf, Option<String>),
    Address(usize),
}

impl Source {
    fn new(name: impl Into<String>, origin: Origin) -> Self {
        Self {
            name: name.into(),
            path_values: Vec::new(),
            files_passed_over: Vec::new(),
            sheet: None,
            origin,
            pipe: Pipe::default(),
        }
    }

    pub fn memory(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::new(name, Origin::Memory(bytes.into()))
    }

    #[cfg(feature = "columnar")]
    pub fn arrow(name: &str, table: ArrowTable) -> Self {
        Self::new(name, Origin::Arrow(Arc::new(table)))
    }

    pub(super) fn standard_input() -> Self {
        Self::new("-", Origin::StandardInput)
    }

    pub(super) fn file(path: PathBuf, path_values: Vec<PathValue>) -> Self {
        Self { path_values, ..Self::new(path.display().to_string(), Origin::File(path)) }
    }

    pub fn key(&self) -> SourceKey {
        match &self.origin {
            Origin::File(_) | Origin::StandardInput => SourceKey::Place(self.identity(), self.sheet.clone()),
            Origin::Memory(bytes) => SourceKey::Address(bytes.as_ptr().addr()),
            #[cfg(feature = "columnar")]
            Origin::Arrow(table) => SourceKey::Address(Arc::as_ptr(table).addr()),
        }
    }

    /// Whether a new source at the same place would have the same bytes. This one can always be opened again.
    pub fn can_be_read_again(&self) -> bool {
        !matches!(self.origin, Origin::StandardInput) && self.path().is_none_or(Path::is_file)
    }

    /// The file's canonical path, or the name of an input that is not a file.
    pub fn identity(&self) -> PathBuf {
        self.path().and_then(|path| path.canonicalize().ok()).unwrap_or_else(|| PathBuf::from(&self.name))
    }

    pub(super) fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    #[cfg(feature = "columnar")]
    pub(super) fn arrow_table(&self) -> Option<&ArrowTable> {
        if let Origin::Arrow(table) = &self.origin { Some(table) } else { None }
    }

    /// The raw bytes, and the file that holds them if it can be read a second time.
    pub(super) fn open(&self) -> io::Result<(ByteStream, Option<FileAsOpened>)> {
        match &self.origin {
            Origin::File(path) if path.is_file() => {
                let (opened, bytes) = FileAsOpened::new(path, File::open(path)?)?;
                Ok((Box::new(bytes), Some(opened)))
            }
            Origin::File(path) => Ok((self.pipe.reader(|| Ok(Box::new(File::open(path)?)))?, None)),
            Origin::StandardInput => Ok((self.pipe.reader(take_standard_input)?, None)),
            Origin::Memory(bytes) => Ok((Box::new(io::Cursor::new(bytes.clone())), None)),
            #[cfg(feature = "columnar")]
            Origin::Arrow(_) => Err(io::Error::other("Arrow batches in memory have no bytes to read")),
        }
    }
}

fn take_standard_input() -> io::Result<ByteStream> {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    if IS_TAKEN.swap(true, Ordering::Relaxed) {
        let fix = "Name `-` once, with --ratings if it holds both sides, or save it to a file.";
        return Err(Error::usage("standard input can be read only once", fix).into());
    }
    Ok(Box::new(io::stdin()))
}

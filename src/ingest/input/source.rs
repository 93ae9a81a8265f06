//! The inputs that files, folders, globs and `-` stand for.

use std::{
    collections::HashSet,
    ffi::OsStr,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use walkdir::WalkDir;

use super::{exports, formats};
use crate::error::{Error, Result};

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
    StandardInput,
    Memory(Arc<[u8]>),
}

impl Source {
    pub fn memory(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { name: name.into(), origin: Origin::Memory(bytes.into()) }
    }

    fn file(path: PathBuf) -> Self {
        Self { name: path.display().to_string(), origin: Origin::File(path) }
    }

    /// Whether the two are the same input, however each was named.
    pub fn identity(&self) -> PathBuf {
        self.path().and_then(|path| path.canonicalize().ok()).unwrap_or_else(|| PathBuf::from(&self.name))
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::StandardInput | Origin::Memory(_) => None,
        }
    }

    /// The raw bytes, and the file that holds them if it can be read a second time.
    pub(super) fn open(&self) -> io::Result<(Box<dyn Read + Send>, Option<PathBuf>)> {
        static STANDARD_INPUT_TAKEN: AtomicBool = AtomicBool::new(false);
        match &self.origin {
            Origin::File(path) => {
                let file = File::open(path)?;
                let regular = file.metadata()?.is_file();
                Ok((Box::new(file), regular.then(|| path.clone())))
            }
            Origin::StandardInput if STANDARD_INPUT_TAKEN.swap(true, Ordering::Relaxed) => {
                let fix = "Name `-` once, with --ratings if it holds both sides, or save it to a file.";
                Err(Error::usage("standard input can be read only once", fix).into())
            }
            Origin::StandardInput => Ok((Box::new(io::stdin()), None)),
            Origin::Memory(bytes) => Ok((Box::new(io::Cursor::new(bytes.clone())), None)),
        }
    }
}

/// The inputs that files, folders, globs and `-` stand for, in a fixed order. Each appears once.
pub fn find(places: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for place in places {
        if place == Path::new("-") {
            sources.push(Source { name: "-".into(), origin: Origin::StandardInput });
        } else {
            sources.extend(files_at(place)?.into_iter().map(Source::file));
        }
    }
    let mut seen = HashSet::new();
    sources.retain(|source| seen.insert(source.identity()));
    Ok(sources)
}

fn files_at(place: &Path) -> Result<Vec<PathBuf>> {
    let pattern = place.to_str().filter(|text| text.contains(['*', '?', '[']));
    let (files, message, fix) = match (place.metadata(), pattern) {
        (Ok(found), _) if !found.is_dir() => return Ok(vec![place.into()]),
        (Ok(_), _) => {
            let fix = format!("A folder is searched for {}. Name any other file itself.", formats::extensions());
            (files_under(place)?, "the folder holds nothing to read", fix)
        }
        (Err(_), Some(pattern)) => {
            let fix = "Check the pattern, and the folder that it starts from.".into();
            (files_matching(pattern)?, "the pattern matches nothing to read", fix)
        }
        (Err(cause), None) => return Err(Error::reading(place.display(), cause)),
    };
    if files.is_empty() { Err(Error::unreadable(message, fix).at(place.display(), None)) } else { Ok(files) }
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_bookkeeping(entry.file_name()) || exports::is_hidden_session(entry.path())
    };
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let mut files = Vec::new();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|cause| Error::reading(folder.display(), cause.into()))?;
        if entry.file_type().is_dir()
            && let Some(reviews) = exports::files_of_run(entry.path())
        {
            files.extend(reviews);
            walk.skip_current_dir();
        } else if entry.file_type().is_file() && formats::by_extension(entry.path()).is_some() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn files_matching(pattern: &str) -> Result<Vec<PathBuf>> {
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let matches = glob::glob_with(pattern, options)
        .map_err(|cause| Error::usage(cause, "Write a literal `[`, `*` or `?` in brackets.").at(pattern, None))?;
    let mut files = Vec::new();
    for path in matches {
        let path = path.map_err(|cause| Error::reading(pattern, io::Error::other(cause)))?;
        match path.file_name() {
            Some(name) if is_bookkeeping(name) && formats::by_extension(&path).is_none() => {}
            _ if path.is_dir() => files.extend(files_under(&path)?),
            _ => files.push(path),
        }
    }
    Ok(files)
}

/// Hidden files, and what Spark and its kin leave beside the data, such as `_SUCCESS`.
fn is_bookkeeping(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".") || (name.starts_with(b"_") && !name.contains(&b'='))
}

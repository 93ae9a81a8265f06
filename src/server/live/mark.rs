//! A mark at the end of a file, by which a reader tells later whether the file is the same, has grown or is another.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::SystemTime,
};

use xxhash_rust::xxh3::xxh3_64;

/// So many bytes before the mark have to be the same, for a longer file to count as grown.
const BYTES_COMPARED: u64 = 16 << 10;

#[derive(Clone)]
pub struct FileMark {
    pub path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
    digest: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    None,
    /// What was read is still where it was.
    Grown,
    /// The file was rewritten, cut short or removed.
    Replaced,
}

impl FileMark {
    /// A file that is missing, or is a pipe, gets the mark of an empty one.
    pub fn at_end_of(path: &Path) -> Self {
        let (length, modified) = length_and_time(path);
        Self { path: path.into(), length, modified, digest: digest_before(path, length).unwrap_or_default() }
    }

    pub fn change(&self) -> Change {
        match length_and_time(&self.path) {
            now if now == (self.length, self.modified) => Change::None,
            (length, _) if length > self.length && digest_before(&self.path, self.length).ok() == Some(self.digest) => {
                Change::Grown
            }
            _ => Change::Replaced,
        }
    }

    /// The text that was appended since the mark, which moves past it. `None` if the file was replaced.
    pub fn advance(&mut self) -> Option<String> {
        if self.change() == Change::None {
            return Some(String::new());
        }
        let mut file = File::open(&self.path).ok()?;
        // A writer holds the lock until its rows are whole.
        file.lock_shared().ok()?;
        let end = Self::at_end_of(&self.path);
        if self.change() == Change::Replaced {
            return None;
        }
        file.seek(SeekFrom::Start(self.length)).ok()?;
        let appended = io::read_to_string(file.take(end.length.checked_sub(self.length)?)).ok()?;
        *self = end;
        Some(appended)
    }
}

fn length_and_time(path: &Path) -> (u64, Option<SystemTime>) {
    path.metadata().ok().filter(|file| file.is_file()).map_or((0, None), |file| (file.len(), file.modified().ok()))
}

fn digest_before(path: &Path, end: u64) -> io::Result<u64> {
    let mut bytes = vec![0; end.min(BYTES_COMPARED) as usize];
    if !bytes.is_empty() {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(end - bytes.len() as u64))?;
        file.read_exact(&mut bytes)?;
    }
    Ok(xxh3_64(&bytes))
}

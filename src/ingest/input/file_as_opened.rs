//! A file as it was when it was opened. A log may be appended to, emptied or renamed at any time after that.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64;

use super::rotation::RotatedName;
use crate::error::Error;

/// How much of each end of a file it is known by. Appending changes neither, and writing it anew changes them.
const END_BYTES: u64 = 4096;

#[derive(Debug, Clone)]
pub struct FileAsOpened {
    path: PathBuf,
    length: u64,
    digest_of_ends: u64,
}

impl FileAsOpened {
    /// Takes note of a regular file, and gives a reader of the bytes that it has now.
    pub(super) fn new(path: &Path, mut file: File) -> io::Result<(Self, impl Read + Send + use<>)> {
        let length = file.metadata()?.len();
        let opened = Self { path: path.into(), length, digest_of_ends: digest_of_ends(&mut file, length)? };
        file.rewind()?;
        Ok((opened.clone(), WholeFile { bytes: file.take(length), opened }))
    }

    /// Opens the file again, wherever rotation has put it. `None` if its bytes are gone.
    pub fn find_again(&self) -> Option<File> {
        let open = |path: &Path| {
            let mut file = path.is_file().then(|| File::open(path).ok())??;
            self.is_in(&mut file).then_some(file)
        };
        open(&self.path).or_else(|| {
            let name = RotatedName::of(self.path.file_name()?);
            let beside = fs::read_dir(Path::new(".").join(&self.path).parent()?).ok()?.flatten();
            let mut rotated = beside.filter(|entry| RotatedName::of(&entry.file_name()).log == name.log);
            rotated.find_map(|entry| open(&entry.path()))
        })
    }

    fn is_in(&self, file: &mut File) -> bool {
        digest_of_ends(file, self.length).is_ok_and(|digest| digest == self.digest_of_ends)
    }
}

fn digest_of_ends(file: &mut File, length: u64) -> io::Result<u64> {
    let size = length.min(END_BYTES);
    let mut ends = Vec::with_capacity(2 * size as usize);
    for start in [0, length - size] {
        file.seek(SeekFrom::Start(start))?;
        file.take(size).read_to_end(&mut ends)?;
    }
    Ok(xxh3_64(&ends))
}

/// Gives all the bytes that the file had when it was opened and no others, or else fails.
struct WholeFile {
    bytes: io::Take<File>,
    opened: FileAsOpened,
}

impl Read for WholeFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        let has_ended = count == 0 && !buffer.is_empty();
        if has_ended && (self.bytes.limit() > 0 || !self.opened.is_in(self.bytes.get_mut())) {
            let fix = "Run quis again. If the log rotates, name its folder, so that the rotated files are read too.";
            return Err(Error::unreadable("it was cut short or written anew while quis read it", fix).into());
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// Reads a log of 3,000 lines, and makes `change` to it after the first 100 bytes.
    fn read_while(change: impl FnOnce(&Path, &str)) -> io::Result<bool> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("evals.jsonl");
        let log: String = (0..3000).map(|item| format!("{item}\n")).collect();
        fs::write(&path, &log)?;
        let (_, mut reader) = FileAsOpened::new(&path, File::open(&path)?)?;
        let mut read = String::new();
        reader.by_ref().take(100).read_to_string(&mut read)?;
        change(&path, &log);
        reader.read_to_string(&mut read).map(|_| read == log)
    }

    #[test]
    fn a_log_that_grows_or_is_renamed_is_read_as_it_was() {
        let append = |path: &Path, _: &str| File::options().append(true).open(path).unwrap().write_all(b"1").unwrap();
        assert!(read_while(append).unwrap());
        assert!(read_while(|path, _| fs::rename(path, path.with_extension("1")).unwrap()).unwrap());
    }

    #[test]
    fn a_log_that_is_emptied_is_refused_even_if_it_fills_again() {
        assert!(read_while(|path, _| fs::write(path, "").unwrap()).is_err());
        assert!(read_while(|path, log| fs::write(path, format!("new\n{log}")).unwrap()).is_err());
    }
}

//! The files that the history names. Each is named by its digest, so one that is there is never written again.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    error::{Error, ErrorCode, Result},
    state::{Fingerprint, InFile},
};

const DRAFT: &str = ".quis-draft";

/// A kind of file. Its header holds the version of its format.
pub struct FileKind {
    prefix: &'static str,
    header: &'static [u8; 16],
}

pub const GOLD: FileKind = FileKind { prefix: "gold-", header: b"quis-gold-rows 1" };
pub const RATINGS: FileKind = FileKind { prefix: "ratings-", header: b"quis-ratings 1  " };
/// After the header of these two comes JSON, compressed with Zstandard.
pub const MEMORY: FileKind = FileKind { prefix: "memory-", header: b"quis-memory 1   " };
pub const DRAW: FileKind = FileKind { prefix: "draw-", header: b"quis-draw 1     " };

pub fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

pub fn damaged(path: &Path, line: Option<u64>, cause: impl Display) -> Error {
    let fix = "Restore the state folder from a backup. To start again, move it away and accept a new baseline.";
    Error::new(ErrorCode::DamagedState, format!("the state is damaged: {cause}"), fix).at(path.display(), line)
}

/// The files in `folder` that are of any kind here.
pub fn all_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_ours = |name: &str| {
        let digest =
            [GOLD, RATINGS, MEMORY, DRAW].iter().find_map(|kind| name.strip_prefix(kind.prefix)?.strip_suffix(".bin"));
        digest.is_some_and(|digest| digest.len() == 16 && digest.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(is_ours)).map(|entry| entry.path())
}

impl FileKind {
    pub fn path(&self, folder: &Path, digest: &str) -> PathBuf {
        folder.join(format!("{}{digest}.bin", self.prefix))
    }

    /// The file's bytes after its header.
    fn load(&self, folder: &Path, expected: &str) -> Result<Vec<u8>> {
        let path = self.path(folder, expected);
        let mut bytes = fs::read(&path).map_err(|cause| damaged(&path, None, cause))?;
        if !bytes.starts_with(self.header) || digest(&bytes) != expected {
            return Err(damaged(&path, None, "it does not match its digest"));
        }
        Ok(bytes.split_off(self.header.len()))
    }

    /// Returns the digest. A file that is already there is whole, but may be a stray that nothing has checked.
    fn save(&self, folder: &Path, body: &[u8]) -> Result<String> {
        let bytes = [self.header, body].concat();
        let digest = digest(&bytes);
        let path = self.path(folder, &digest);
        if !fs::read(&path).is_ok_and(|stored| stored == bytes) {
            write_durably(folder, &path, &[&bytes])?;
        }
        Ok(digest)
    }

    pub fn load_fingerprints(&self, folder: &Path, digest: &str) -> Result<Vec<Fingerprint>> {
        Ok(self.load(folder, digest)?.as_chunks().0.iter().map(|row| Fingerprint::from_le_bytes(*row)).collect())
    }

    pub fn save_fingerprints(&self, folder: &Path, fingerprints: &[Fingerprint]) -> Result<String> {
        self.save(folder, &Vec::from_iter(fingerprints.iter().flat_map(|row| row.to_le_bytes())))
    }

    /// Fills in the content of a part whose digest the history gave.
    pub fn load_part<T: DeserializeOwned>(&self, folder: &Path, part: &mut InFile<T>) -> Result<()> {
        let digest = part.digest.as_deref().unwrap_or_default();
        let json = zstd::decode_all(&self.load(folder, digest)?[..]);
        let content = json.and_then(|json| Ok(serde_json::from_slice::<T>(&json)?));
        part.content = content.map_err(|cause| damaged(&self.path(folder, digest), None, cause))?.into();
        Ok(())
    }

    /// Writes a part that has no file yet, and returns the path of its file.
    pub fn save_part<T: Serialize>(&self, folder: &Path, part: &mut InFile<T>) -> Result<PathBuf> {
        let digest = match part.digest.take() {
            Some(digest) => digest,
            None => {
                let json = serde_json::to_vec(&part.content).map_err(std::io::Error::from);
                let packed = json.and_then(|json| zstd::encode_all(&json[..], zstd::DEFAULT_COMPRESSION_LEVEL));
                self.save(folder, &packed.map_err(|cause| Error::writing(folder, cause))?)?
            }
        };
        Ok(self.path(folder, part.digest.insert(digest)))
    }
}

/// Like [`crate::store::write_whole`], and it outlasts a loss of power too.
pub fn write_durably(folder: &Path, path: &Path, parts: &[&[u8]]) -> Result<()> {
    let draft = folder.join(DRAFT);
    let write = || {
        let mut file = File::create(&draft)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        file.sync_all()?;
        drop(file);
        fs::rename(&draft, path)
    };
    write().map_err(|cause| {
        // The failure to report is the first one.
        let _ = fs::remove_file(&draft);
        Error::writing(path, cause)
    })?;
    sync(folder)
}

/// Makes a rename last. Some systems cannot open or sync a folder, and there is nothing more to do on those.
pub fn sync(folder: &Path) -> Result<()> {
    match File::open(folder).map(|handle| handle.sync_all()) {
        Ok(Err(cause)) if !matches!(cause.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Err(Error::writing(folder, cause))
        }
        _ => Ok(()),
    }
}

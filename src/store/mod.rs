//! Everything that quis writes. A file appears whole or not at all.

pub mod folder;
pub mod gold;
pub mod guard;
pub mod state;

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use crate::error::{Error, ErrorCode, Result};

/// Writes beside `path` and renames, so that a reader sees the old file or the new one.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut name = std::ffi::OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(".quis-draft");
    let draft = path.with_file_name(name);
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path)).map_err(|cause| {
        // The failure to report is the first one.
        let _ = fs::remove_file(&draft);
        Error::writing(path, cause)
    })
}

/// Makes `folder`, and keeps other runs out of it for as long as the result lives.
pub fn claim(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
    let handle = lockable(folder).map_err(|cause| Error::writing(folder, cause))?;
    lock(&handle, folder)?;
    Ok(handle)
}

#[cfg(unix)]
fn lockable(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Only Unix can lock a folder itself.
#[cfg(not(unix))]
fn lockable(folder: &Path) -> io::Result<File> {
    File::options().append(true).read(true).create(true).open(folder.join(".quis-lock"))
}

/// Waits until no other process holds `file`, which was opened from `path`. The lock ends when the file is closed.
///
/// Going on without the lock could mix the files of two runs or the rows of two labellers, so a failure is an error.
pub fn lock(file: &File, path: &Path) -> Result<()> {
    file.lock().map_err(|cause| {
        let fix = "Use a file system that supports locks, such as a local disk.";
        Error::new(ErrorCode::WriteFailed, format!("cannot lock: {cause}"), fix).at(path.display(), None)
    })
}

#[cfg(all(test, target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use std::os::unix::fs::OpenOptionsExt;

    use super::*;

    #[test]
    fn a_claimed_folder_keeps_others_out_until_it_is_released() {
        let folder = tempfile::tempdir().unwrap();
        let (held, other) = (claim(folder.path()).unwrap(), File::open(folder.path()).unwrap());
        assert!(other.try_lock().is_err());
        drop(held);
        assert!(other.try_lock().is_ok());
    }

    /// Linux refuses to lock a file that was opened only for its path.
    #[test]
    fn a_lock_that_fails_is_an_error_that_names_the_file() {
        const O_PATH: i32 = 0o10_000_000;
        let file = tempfile::NamedTempFile::new().unwrap();
        let unlockable = File::options().read(true).custom_flags(O_PATH).open(file.path()).unwrap();
        let error = lock(&unlockable, "gold.jsonl".as_ref()).unwrap_err();
        assert_eq!(error.code, ErrorCode::WriteFailed);
        assert!(error.message.starts_with("gold.jsonl: cannot lock"), "{error}");
    }
}

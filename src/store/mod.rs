//! Everything that quis writes. A file appears whole or not at all.

pub mod folder;
pub mod gold;
pub mod state;

use std::{
    fs::{self, File},
    path::Path,
};

use crate::error::{Error, Result};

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

/// Makes `folder` and keeps other runs out of it for as long as the result lives, where the system can lock one.
pub fn claim(folder: &Path) -> Result<Option<File>> {
    fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
    Ok(File::open(folder).ok().filter(|handle| handle.lock().is_ok()))
}

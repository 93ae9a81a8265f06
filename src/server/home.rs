//! The folder `.quis-serve` beside a gold file. It holds the links, and the lock that keeps a second server away.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use crate::error::{Error, Result};

pub struct Home {
    /// Where the links are kept, unless the user names another file.
    pub links: PathBuf,
    /// The gold file itself cannot carry the lock, since a checkout puts another file in its place.
    _lock: File,
}

impl Home {
    /// Fails if another server appends to `gold`, which has to exist.
    pub fn claim(gold: &Path) -> Result<Self> {
        let resolved = gold.canonicalize().map_err(|cause| Error::reading(gold.display(), cause))?;
        let folder = resolved.with_file_name(".quis-serve");
        let own_file =
            |extension| folder.join(resolved.file_name().unwrap_or_default()).with_added_extension(extension);
        let open_lock = || {
            fs::create_dir_all(&folder)?;
            // The links are secrets, so Git is told to leave the folder alone.
            fs::write(folder.join(".gitignore"), "*\n")?;
            File::options().append(true).create(true).open(own_file("lock"))
        };
        let lock = open_lock().map_err(|cause| Error::writing(&folder, cause))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { links: own_file("links"), _lock: lock }),
            Err(TryLockError::WouldBlock) => {
                let message = "another quis serve appends to it, and two would hand out every item twice";
                Err(Error::usage(message, "Add people on that server's lead page, or stop it.")
                    .at(gold.display(), None))
            }
            Err(TryLockError::Error(cause)) => Err(Error::writing(&folder, cause)),
        }
    }
}

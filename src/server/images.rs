//! The one folder whose images labellers may load.

use std::{
    fs,
    path::{Path, PathBuf},
};

use percent_encoding::percent_decode_str;

use crate::{
    error::{Error, Result},
    render::content::Images,
};

const MOST_IMAGE_BYTES: u64 = 20 << 20;

pub struct ImageFolder(PathBuf);

impl ImageFolder {
    pub fn open(folder: &Path) -> Result<Self> {
        let resolved = fs::read_dir(folder).and_then(|_| folder.canonicalize());
        resolved.map(Self).map_err(|cause| Error::reading(folder.display(), cause))
    }

    /// The media type and the bytes of the image at a percent-encoded path, unless `..` or a link leads out of the folder.
    pub fn read(&self, encoded: &str) -> Option<(&'static str, Vec<u8>)> {
        let path = self.0.join(&*percent_decode_str(encoded).decode_utf8().ok()?).canonicalize().ok()?;
        let media_type = Images::media_type(path.strip_prefix(&self.0).ok()?.to_str()?)?;
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= MOST_IMAGE_BYTES)?;
        Some((media_type, fs::read(path).ok()?))
    }
}

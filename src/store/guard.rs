//! The rule for every output: quis replaces only what it wrote and nobody has changed since, and never an input.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use super::{claim, write_whole};
use crate::{
    error::{Error, ErrorCode, Result},
    manifest::{self, Entry, Manifest, OutputKind},
    report::Report,
    settings::Settings,
};

/// Writes a file that a flag names, and makes its folder. `report` is that of the run, and names its inputs.
pub fn write(path: &Path, bytes: &[u8], kind: OutputKind, report: &Report) -> Result<()> {
    let name = path.file_name().and_then(|name| name.to_str());
    let name =
        name.ok_or_else(|| Error::usage("this is no name for a file", "Choose another.").at(path.display(), None))?;
    let mut folder = GuardedFolder::open(parent(path))?;
    let entry = Entry::new(kind, bytes);
    folder.check(name, &entry, report)?;
    write_whole(path, bytes)?;
    folder.manifest.files.insert(name.into(), entry);
    // In a shared folder the manifest may be someone else's. The file is then merely not known next time.
    drop(folder.save());
    Ok(())
}

/// Writes a settings file, which is meant to be edited and so is in no manifest. Only `force` replaces one, and
/// nothing replaces a file of another sort.
pub fn write_settings(path: &Path, text: &str, force: bool, report: &Report) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        let holds_settings = || fs::read_to_string(path).is_ok_and(|old| Settings::from_toml(&old).is_ok());
        if is_input(path, report) {
            return Err(refusal(path, IS_INPUT));
        } else if !path.is_file() || !(path.ends_with("quis.toml") || holds_settings()) {
            return Err(refusal(path, "it is not a settings file"));
        } else if !force {
            let fix = "Pass --force to replace it, or --config to write another.";
            return Err(Error::usage("it exists already, and was left as it is", fix).at(path.display(), None));
        }
    }
    write_whole(path, text.as_bytes())
}

const IS_INPUT: &str = "it is one of the inputs";

/// A folder with its manifest. No other run writes an output there while this lives.
pub(super) struct GuardedFolder {
    pub path: PathBuf,
    pub manifest: Manifest,
    _claim: File,
}

impl GuardedFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let claim = claim(path)?;
        Ok(Self { path: path.into(), manifest: Manifest::of(path), _claim: claim })
    }

    /// Refuses to put `new` at `name` if anything would be lost.
    pub fn check(&self, name: &str, new: &Entry, report: &Report) -> Result<()> {
        let path = self.path.join(name);
        let Ok(found) = path.symlink_metadata() else { return Ok(()) };
        let cause = match self.manifest.files.get(name) {
            // A blank worksheet may wait among the gold.
            Some(old) if old.kind == new.kind && old.matches(&path) => return Ok(()),
            _ if is_input(&path, report) => IS_INPUT,
            Some(old) if old.kind != new.kind => "it is another of quis's outputs",
            Some(old) if old.digest.is_none() => return Ok(()),
            _ if found.is_file() && (found.len() == 0 || new.matches(&path)) => return Ok(()),
            Some(_) => "it has been changed since quis wrote it",
            None => "quis did not write it",
        };
        Err(refusal(&path, cause))
    }

    /// Writes the manifest. It lists files that are yet to be written, so that a kill leaves none unknown.
    pub fn save(&self) -> Result<()> {
        write_whole(&self.path.join(manifest::FILE_NAME), self.manifest.to_string().as_bytes())
    }
}

pub(super) fn is_input(path: &Path, report: &Report) -> bool {
    let Ok(place) = path.canonicalize() else { return false };
    report.inputs.iter().any(|input| Path::new(&input.path).canonicalize().is_ok_and(|input| input == place))
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn refusal(path: &Path, cause: &str) -> Error {
    let fix = "Move it away, or write the output somewhere else.";
    Error::new(ErrorCode::WriteFailed, format!("{cause}, so it will not be replaced"), fix).at(path.display(), None)
}

//! The report folder. Files that quis did not write are never touched.

use std::{
    collections::BTreeSet,
    fs,
    io::{ErrorKind, Read},
    path::{Component, Path},
};

use serde::Deserialize;

use super::{claim, write_whole};
use crate::{
    error::{Error, ErrorCode, Result},
    render::Rendered,
    report::Decision,
};

/// Lists the files that quis wrote, so that a later run can replace them and no others.
const MANIFEST: &str = ".quis-files";
const MANIFEST_HEADER: &str = "# quis files, version 1";
const REPORT: &str = "report.json";

/// Replaces the report in `folder`. The old `report.json` goes first and the new one comes last.
pub fn write(folder: &Path, files: &[Rendered]) -> Result<()> {
    let _claim = claim(folder)?;
    let new: BTreeSet<_> = files.iter().map(|file| file.path.clone()).collect();
    let old = ours(folder).unwrap_or_else(|| if holds_report(folder) { new.clone() } else { BTreeSet::new() });
    if let Some(foreign) =
        new.difference(&old).map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_ok())
    {
        let error = Error::new(
            ErrorCode::WriteFailed,
            "quis did not write this file, and will not replace it",
            "Move it, or choose another folder with --out.",
        );
        return Err(error.at(foreign.display(), None));
    }
    remove(&folder.join(REPORT))?;
    for stale in old.difference(&new) {
        remove(&folder.join(stale))?;
    }
    let names: Vec<_> = std::iter::once(MANIFEST_HEADER).chain(new.iter().map(String::as_str)).collect();
    write_whole(&folder.join(MANIFEST), (names.join("\n") + "\n").as_bytes())?;
    for file in files {
        let path = folder.join(&file.path);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|cause| Error::writing(parent, cause))?;
        write_whole(&path, &file.bytes)?;
    }
    Ok(())
}

/// Puts `files` in the place of an earlier report, or at least takes that away.
pub fn withdraw(folder: &Path, files: impl FnOnce() -> Vec<Rendered>) {
    let old = ours(folder).or_else(|| holds_report(folder).then(|| [REPORT.to_owned()].into()));
    let Some(old) = old else { return };
    // The old files go first, so that a kill or a full disk leaves none of them standing. A folder that cannot be written to
    // is past helping, and the error is reported when the run writes its own report.
    old.iter().for_each(|name| drop(remove(&folder.join(name))));
    drop(write(folder, &files()));
}

/// The baseline that the report in `folder` was held to, or that it passes on from the one before.
pub fn named_baseline(folder: &Path) -> Option<Decision> {
    /// Only these parts are parsed, so that the report of any release will do.
    #[derive(Deserialize)]
    struct Report {
        history: Option<History>,
        earlier_baseline: Option<Decision>,
    }
    #[derive(Deserialize)]
    struct History {
        baseline: Option<Decision>,
    }
    let report: Report = serde_json::from_slice(&fs::read(folder.join(REPORT)).ok()?).ok()?;
    report.history.and_then(|history| history.baseline).or(report.earlier_baseline)
}

fn ours(folder: &Path) -> Option<BTreeSet<String>> {
    let is_inside =
        |name: &&str| !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let manifest = fs::read_to_string(folder.join(MANIFEST)).ok()?;
    Some(manifest.strip_prefix(MANIFEST_HEADER)?.lines().filter(is_inside).map(String::from).collect())
}

/// Copying a folder often leaves the hidden manifest behind, and the report in it is still ours.
fn holds_report(folder: &Path) -> bool {
    let mut head = Vec::new();
    let read = fs::File::open(folder.join(REPORT)).and_then(|file| file.take(100).read_to_end(&mut head));
    read.is_ok() && ["\"schema_version\"", "\"verdict\""].iter().all(|key| String::from_utf8_lossy(&head).contains(key))
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}

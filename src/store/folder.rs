//! The report folder. Files that quis did not write, or that someone has changed, are never lost.

use std::{fs, io::ErrorKind, path::Path, time::Duration};

use serde::Deserialize;

use super::{
    guard::{GuardedFolder, is_input},
    write_whole,
};
use crate::{
    error::{Error, Result},
    manifest::{Entry, Manifest, OutputKind, is_report},
    render::Rendered,
    report::{Decision, Report},
};

const REPORT: &str = "report.json";

/// The files that programs take the verdict from.
const VERDICT_FILES: [&str; 3] = [REPORT, "junit.xml", "metrics.prom"];

/// `report.json` is written last. A file that is newer than it by more than a copy takes has been edited.
const COPYING_TIME: Duration = Duration::from_secs(60);

/// Replaces the report in `folder` with `files`, which show `report`. The old `report.json` goes first and the new one
/// comes last.
pub fn write(folder: &Path, files: &[Rendered], report: &Report) -> Result<()> {
    let mut folder = GuardedFolder::open(folder)?;
    adopt(&mut folder, files.iter().map(|file| &file.path));
    set_aside_edited_verdicts(&folder);
    for file in files {
        folder.check(&file.path, &Entry::new(OutputKind::Report, &file.bytes), report)?;
    }
    clear(&mut folder, |path| !is_input(path, report))?;
    fill(&mut folder, files.iter())
}

/// Puts `files` in the place of an earlier report, or at least takes that away.
///
/// A folder that cannot be written to is past helping, and the error is reported when the run writes its own report.
pub fn withdraw(folder: &Path, files: impl FnOnce() -> Vec<Rendered>) {
    if !lists_report(&Manifest::of(folder)) && !is_report(&folder.join(REPORT)) {
        return;
    }
    let Ok(mut folder) = GuardedFolder::open(folder) else { return };
    let files = files();
    adopt(&mut folder, files.iter().map(|file| &file.path));
    set_aside_edited_verdicts(&folder);
    // The old files go first, so that a full disk leaves none of them standing. The inputs are not known yet, and a
    // table without a digest may be one.
    drop(clear(&mut folder, |path| path.extension().is_none_or(|extension| extension != "csv")));
    let free: Vec<_> = files.iter().filter(|file| folder.path.join(&file.path).symlink_metadata().is_err()).collect();
    drop(fill(&mut folder, free.into_iter()));
}

/// The baseline that the report in `folder` was held to, or that it passes on from the one before.
pub fn named_baseline(folder: &Path) -> Option<Decision> {
    /// Only these parts are parsed, so that the report of any release will do.
    #[derive(Deserialize)]
    struct Parts {
        history: Option<History>,
        earlier_baseline: Option<Decision>,
    }
    #[derive(Deserialize)]
    struct History {
        baseline: Option<Decision>,
    }
    let report: Parts = serde_json::from_slice(&fs::read(folder.join(REPORT)).ok()?).ok()?;
    report.history.and_then(|history| history.baseline).or(report.earlier_baseline)
}

fn lists_report(manifest: &Manifest) -> bool {
    manifest.files.values().any(|entry| entry.kind == OutputKind::Report)
}

/// Takes over a report that has no digests. If it has no manifest either, its files are those of `usual_names`.
fn adopt<'a>(folder: &mut GuardedFolder, usual_names: impl Iterator<Item = &'a String>) {
    let GuardedFolder { path, manifest, .. } = folder;
    if !lists_report(manifest) && is_report(&path.join(REPORT)) {
        let plots = fs::read_to_string(path.join("report.md")).unwrap_or_default();
        let plots = plots.split(['(', ')']).filter(|link| is_plot(link)).map(String::from);
        for name in usual_names.cloned().chain(plots).chain([REPORT.into()]) {
            manifest.files.entry(name).or_insert(Entry::UNVERIFIED);
        }
    }
    let modified = |name: &str| path.join(name).metadata().and_then(|file| file.modified()).ok();
    let Some(written) = modified(REPORT) else { return };
    for (name, entry) in manifest.files.iter_mut().filter(|(_, entry)| entry.digest.is_none()) {
        if modified(name).is_some_and(|modified| modified > written + COPYING_TIME) {
            // No edited file has the digest of an empty one.
            *entry = Entry::new(OutputKind::Report, b"");
        }
    }
}

fn is_plot(link: &str) -> bool {
    let name = link.strip_prefix("plots/").and_then(|name| name.strip_suffix(".svg"));
    name.is_some_and(|name| name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-'))
}

/// An edited file has to be kept, and an old verdict must not stand. So such a file is renamed, to `NAME.edited-1`.
fn set_aside_edited_verdicts(folder: &GuardedFolder) {
    for name in VERDICT_FILES {
        let path = folder.path.join(name);
        let is_edited =
            |entry: &Entry| entry.kind == OutputKind::Report && entry.digest.is_some() && !entry.matches(&path);
        if path.is_file() && folder.manifest.files.get(name).is_some_and(is_edited) {
            let mut names = (1..).map(|number| folder.path.join(format!("{name}.edited-{number}")));
            // If the file stays, the guard refuses it.
            drop(names.find(|new| new.symlink_metadata().is_err()).map(|new| fs::rename(&path, new)));
        }
    }
}

/// Removes the last report's unchanged files, and those without a digest that `may_go` allows.
fn clear(folder: &mut GuardedFolder, may_go: impl Fn(&Path) -> bool) -> Result<()> {
    let mut old: Vec<_> = folder.manifest.files.iter().filter(|(_, entry)| entry.kind == OutputKind::Report).collect();
    old.sort_by_key(|(name, _)| *name != REPORT);
    for (name, entry) in old {
        let path = folder.path.join(name);
        if entry.matches(&path) || (entry.digest.is_none() && may_go(&path)) {
            remove(&path)?;
        }
    }
    folder.manifest.files.retain(|name, _| folder.path.join(name).symlink_metadata().is_ok());
    Ok(())
}

fn fill<'a>(folder: &mut GuardedFolder, files: impl Iterator<Item = &'a Rendered> + Clone) -> Result<()> {
    let entry = |file: &Rendered| (file.path.clone(), Entry::new(OutputKind::Report, &file.bytes));
    folder.manifest.files.extend(files.clone().map(entry));
    folder.save()?;
    for file in files {
        let path = folder.path.join(&file.path);
        let parent = path.parent().unwrap_or(&folder.path);
        fs::create_dir_all(parent).map_err(|cause| Error::writing(parent, cause))?;
        write_whole(&path, &file.bytes)?;
    }
    Ok(())
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}

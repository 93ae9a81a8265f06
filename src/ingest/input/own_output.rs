//! Recognises what quis itself wrote, so that no output is ever read as a rating.
//!
//! It goes by the folder's manifest, and by what the files say of themselves, so it also knows copies of them.

use std::{fs, io::Read, path::Path};

use crate::{
    manifest::{Entry, Manifest, OutputKind, is_report},
    report::RoutedItem,
};

/// How many bytes of a file are searched for its mark.
const HEAD_BYTES: u64 = 1024;

/// Whether quis wrote the file, other than for people to fill in.
pub fn is_own_output(file: &Path) -> bool {
    has_own_mark(file) || listed(file).is_some_and(|entry| entry.kind != OutputKind::Form && entry.matches(file))
}

/// Like [`is_own_output`], but it also takes the tables of a report without digests to be unchanged.
pub fn may_be_own_output(file: &Path) -> bool {
    let is_old_table = |folder: &Path| match listed(file) {
        Some(entry) => entry.digest.is_none(),
        // Copying a folder often leaves the hidden manifest behind.
        None => Manifest::of(folder).files.is_empty() && is_report(&folder.join("report.json")),
    };
    is_own_output(file) || report_folder_of_table(file).is_some_and(is_old_table)
}

fn has_own_mark(file: &Path) -> bool {
    match file.file_name().and_then(|name| name.to_str()) {
        _ if !file.is_file() => false,
        Some("report.json") => is_report(file),
        Some("history.jsonl") => head(file).contains("\"quis-state\""),
        Some(name) if name.ends_with(".json") => head(file).contains("\"format\": \"quis-links "),
        Some(name) if name.ends_with(".csv") => {
            head(file).lines().nth(1).is_some_and(|row| row.rsplit([',', ';']).next() == Some(RoutedItem::SOURCE))
        }
        _ => false,
    }
}

fn listed(file: &Path) -> Option<Entry> {
    let name = file.file_name()?.to_str()?;
    let as_table = || Manifest::of(report_folder_of_table(file)?).files.remove(&format!("tables/{name}"));
    Manifest::of(file.parent()?).files.remove(name).or_else(as_table)
}

fn report_folder_of_table(file: &Path) -> Option<&Path> {
    file.parent().filter(|folder| folder.ends_with("tables"))?.parent()
}

/// The start of the file, or nothing if it cannot be read. Reading it as a log then gives the error.
fn head(file: &Path) -> String {
    let mut head = Vec::new();
    drop(fs::File::open(file).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)));
    String::from_utf8_lossy(&head).into()
}

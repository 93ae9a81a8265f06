//! Recognises what quis itself wrote, so that a report or a history inside a folder of logs is not read as a log.
//!
//! It goes by what the files say of themselves, so it also knows those of other runs and copies of them.

use std::{fs, io::Read, path::Path};

/// How many bytes of a file are searched for its mark.
const HEAD_BYTES: u64 = 100;

pub fn is_own_output(file: &Path) -> bool {
    let folder = file.parent().unwrap_or(Path::new(""));
    match file.file_name().and_then(|name| name.to_str()) {
        Some("report.json") => is_report(file),
        Some("history.jsonl") => head(file).contains("\"quis-state\""),
        Some(name) if folder.ends_with("tables") => {
            let report_folder = folder.parent().unwrap_or(Path::new(""));
            match fs::read_to_string(report_folder.join(".quis-files")) {
                Ok(manifest) => manifest.lines().any(|line| line.strip_prefix("tables/") == Some(name)),
                // Copying a folder often leaves the hidden list of its files behind.
                Err(_) => is_report(&report_folder.join("report.json")),
            }
        }
        _ => false,
    }
}

fn is_report(file: &Path) -> bool {
    let head = head(file);
    head.contains("\"schema_version\"")
        && ["PASS", "FAIL", "BLOCKED"].iter().any(|word| head.contains(&format!("\"verdict\": \"{word}\"")))
}

/// The start of the file, or nothing if it cannot be read. Reading it as a log then gives the error.
fn head(file: &Path) -> String {
    let mut head = Vec::new();
    drop(fs::File::open(file).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)));
    String::from_utf8_lossy(&head).into()
}

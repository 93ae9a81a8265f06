//! The names that a log's older files get when it is rotated, such as `evals.jsonl.2.gz` or `evals.jsonl-20260301`.

use std::{cmp::Reverse, ffi::OsStr};

/// The extensions that say how a file is compressed. They follow that of its format.
const COMPRESSED_EXTENSIONS: [&str; 5] = [".gz", ".zst", ".zstd", ".bz2", ".xz"];

/// A number of more digits than this is a date or a time.
const LONGEST_COUNTER: usize = 3;

/// A file's name in parts. Names sort by their log, and then from its oldest file to the live one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct RotatedName {
    /// The name without what compression and rotation added.
    pub log: String,
    age: Age,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Age {
    Dated(String),
    Numbered(Reverse<u32>),
    Live,
}

impl RotatedName {
    pub fn of(name: &OsStr) -> Self {
        let name = name.to_string_lossy();
        let has_extension = |packed: &&&str| name.to_ascii_lowercase().ends_with(**packed);
        let name = &name[..name.len() - COMPRESSED_EXTENSIONS.iter().find(has_extension).map_or(0, |end| end.len())];
        // What rotation adds follows an extension, which is all letters.
        let parts = name.match_indices('.').find_map(|(dot, _)| {
            let rest = name[dot + 1..].trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
            let added = rest.strip_prefix(['.', '-', '_']).filter(|_| rest.len() < name.len() - dot - 1)?;
            let is_stamp = added.starts_with(|first: char| first.is_ascii_digit())
                && added.chars().all(|letter| letter.is_ascii_digit() || "-_.:TZ".contains(letter));
            is_stamp.then(|| (&name[..name.len() - rest.len()], added))
        });
        let Some((log, added)) = parts else { return Self { log: name.into(), age: Age::Live } };
        let age = match added.parse() {
            Ok(number) if added.len() <= LONGEST_COUNTER => Age::Numbered(Reverse(number)),
            _ => Age::Dated(added.into()),
        };
        Self { log: log.into(), age }
    }
}

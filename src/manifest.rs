//! The hidden list of the files that quis wrote in a folder, with the digest that each had when it was written.
//!
//! After the header, each file has a line with its name, and an indented line with its kind and digest. Version 1
//! listed only a report's files, and had no indented lines.

use std::{
    collections::BTreeMap,
    fmt, fs,
    io::{BufRead, BufReader},
    path::{Component, Path},
};

use xxhash_rust::xxh3::Xxh3;

pub const FILE_NAME: &str = ".quis-files";
const HEADER: &str = "# quis files, version ";
const VERSION: u32 = 2;

/// What a file that quis writes is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    /// Part of a report, which the next report takes away.
    Report,
    /// An answer of its own, such as the routes.
    Answer,
    /// A file for people to fill in and hand back, such as a worksheet.
    Form,
}

impl OutputKind {
    fn name(self) -> &'static str {
        match self {
            Self::Report => "report",
            Self::Answer => "answer",
            Self::Form => "form",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub kind: OutputKind,
    /// `None` for a file of a report that was written without digests.
    pub digest: Option<u64>,
}

impl Entry {
    pub const UNVERIFIED: Self = Self { kind: OutputKind::Report, digest: None };

    pub fn new(kind: OutputKind, bytes: &[u8]) -> Self {
        Self { kind, digest: digest(bytes) }
    }

    /// Whether the file at `path` is known to be as it was written.
    pub fn matches(&self, path: &Path) -> bool {
        let of_file = || digest(BufReader::with_capacity(128 << 10, fs::File::open(path).ok()?));
        self.digest.is_some() && path.is_file() && of_file() == self.digest
    }

    fn parse(line: &str) -> Option<Self> {
        let (kind, digest) = line.split_once(' ')?;
        let kinds = [OutputKind::Report, OutputKind::Answer, OutputKind::Form];
        let kind = kinds.into_iter().find(|known| known.name() == kind)?;
        Some(Self { kind, digest: Some(u64::from_str_radix(digest, 16).ok()?) })
    }
}

/// Carriage returns are left out, since a checkout may add them.
fn digest(mut content: impl BufRead) -> Option<u64> {
    let mut hasher = Xxh3::new();
    loop {
        let bytes = content.fill_buf().ok()?;
        if bytes.is_empty() {
            return Some(hasher.digest());
        }
        let carriage_return = memchr::memchr(b'\r', bytes);
        hasher.update(&bytes[..carriage_return.unwrap_or(bytes.len())]);
        let read = carriage_return.map_or(bytes.len(), |at| at + 1);
        content.consume(read);
    }
}

#[derive(Debug, Default)]
pub struct Manifest {
    /// By their paths within the folder, with `/` between the parts.
    pub files: BTreeMap<String, Entry>,
}

impl Manifest {
    /// The manifest of `folder`. One that is missing or cannot be understood vouches for nothing.
    pub fn of(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(FILE_NAME)).unwrap_or_default();
        let mut lines = text.lines().peekable();
        let version = lines.next().and_then(|header| header.strip_prefix(HEADER)?.parse().ok());
        let mut manifest = Self::default();
        if version.is_none_or(|version: u32| version > VERSION) {
            return manifest;
        }
        while let Some(name) = lines.next() {
            let details = lines.next_if(|line| line.starts_with('\t'));
            let entry = details.map_or(Some(Entry::UNVERIFIED), |details| Entry::parse(details.trim()));
            let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            manifest.files.extend(entry.filter(|_| is_inside && !name.is_empty()).map(|entry| (name.into(), entry)));
        }
        manifest
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}{VERSION}")?;
        for (name, entry) in self.files.iter().filter(|(name, _)| !name.contains(char::is_control)) {
            writeln!(f, "{name}")?;
            if let Some(digest) = entry.digest {
                writeln!(f, "\t{} {digest:016x}", entry.kind.name())?;
            }
        }
        Ok(())
    }
}

/// Whether the file is a `report.json` of any release. A copy of a folder often lacks the hidden manifest.
pub fn is_report(path: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct Marks {
        #[serde(rename = "schema_version")]
        _version: u32,
        #[serde(rename = "next_step")]
        _next_step: String,
        #[serde(rename = "trust")]
        _cells: Vec<serde::de::IgnoredAny>,
    }
    let file = Some(path).filter(|path| path.is_file()).and_then(|path| fs::File::open(path).ok());
    file.is_some_and(|file| serde_json::from_reader::<_, Marks>(BufReader::new(file)).is_ok())
}

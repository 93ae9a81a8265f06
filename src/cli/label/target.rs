//! The file that labels are appended to.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use crate::{
    cli::queue::is_same_place,
    error::{Error, Result},
    ingest::{
        self,
        input::{self, OpenInput, ReadRequest},
    },
    report::Role,
    settings::Settings,
    words,
};

/// Where labels go in a project that names no gold yet.
const FIRST_GOLD: &str = "gold.jsonl";

/// `to`, or else the one plain JSONL file that `gold` names. It may not exist yet.
pub fn choose(to: Option<&Path>, settings: &Settings) -> Result<PathBuf> {
    // A mistake in the other inputs should not leave a new file behind.
    let others = ingest::plan(&Settings { gold: Vec::new(), ..settings.clone() })?;
    let plain: Vec<_> = settings.gold.iter().filter(|path| takes_rows(path, settings)).collect();
    let fix = "Name a JSONL file with --to, such as --to labels.jsonl, and keep it among the gold inputs.";
    let path = match (to, &plain[..]) {
        (Some(to), _) if takes_rows(to, settings) => to,
        (Some(to), _) => {
            let message =
                "labels are appended only to JSONL that is uncompressed, in UTF-8 and not another tool's export";
            return Err(Error::usage(message, fix).at(to.display(), None));
        }
        (None, [only]) => only,
        (None, []) if settings.gold.is_empty() => return choose(Some(Path::new(FIRST_GOLD)), settings),
        (None, _) => {
            let gold = words::list(settings.gold.iter().map(|path| path.display()));
            return Err(Error::usage(format!("the gold is not one plain JSONL file to append to: {gold}"), fix));
        }
    };
    let mut unfit =
        others.iter().filter(|planned| planned.wide || matches!(planned.role, Some(Role::Evals | Role::Items)));
    let is_also_gold = settings.gold.iter().any(|gold| is_same_place(gold, path));
    if unfit.any(|planned| is_same_place(&planned.source.identity(), path) && (planned.wide || !is_also_gold)) {
        return Err(
            Error::usage("it is read as evals or items, where labels would not count", fix).at(path.display(), None)
        );
    }
    Ok(path.into())
}

/// Whether a line of JSON added to the file would be read as a row.
fn takes_rows(path: &Path, settings: &Settings) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_named_jsonl = extension == "jsonl" || extension == "ndjson";
    match path.metadata() {
        Err(_) => is_named_jsonl && !path.to_string_lossy().contains(['*', '?', '[']),
        Ok(file) if !file.is_file() => false,
        Ok(file) if file.len() == 0 => is_named_jsonl,
        Ok(_) => {
            let source = input::find_inputs(&[path.into()], settings).ok().and_then(|mut sources| sources.pop());
            let opened = source.and_then(|source| OpenInput::open(&source, ReadRequest::new(settings)).ok());
            // Text of no known format is tried as JSONL, so a file of another name has to show a row.
            let opened = opened.filter(|input| is_named_jsonl || !input.first_keys.is_empty());
            opened.is_some_and(|input| input.verbatim.is_some() || (input.format == "jsonl" && has_utf8_mark(path)))
        }
    }
}

fn has_utf8_mark(path: &Path) -> bool {
    let mut head = [0; 3];
    File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == "\u{feff}".as_bytes()
}

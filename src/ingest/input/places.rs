//! The inputs that files, folders, globs, templates and `-` stand for.

use std::{
    collections::HashSet,
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{
    exports, formats,
    own_output::{is_own_output, may_be_own_output},
    path_values::{PathTemplate, PathValue, partition_columns},
    rotation::RotatedName,
    source::Source,
};
use crate::{
    error::{Error, Result},
    settings::Settings,
};

/// The inputs that `places` stand for, in a fixed order. Each appears once.
pub fn find_inputs(places: &[PathBuf], settings: &Settings) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for place in places {
        sources.extend(inputs_at(place, settings)?);
    }
    let mut seen = HashSet::new();
    sources.retain(|source| seen.insert(source.key()));
    Ok(sources)
}

fn inputs_at(place: &Path, settings: &Settings) -> Result<Vec<Source>> {
    if place == Path::new("-") {
        return Ok(vec![Source::standard_input()]);
    }
    let text = place.to_str().unwrap_or_default();
    let (sources, message, fix) = match place.metadata() {
        Ok(_) if is_own_output(place) => {
            let fix = "Leave it out. To collect labels in a spreadsheet, use `quis queue --csv FILE`.".into();
            (Vec::new(), "it is an output of quis, and holds nobody's ratings", fix)
        }
        Ok(found) if !found.is_dir() => return Ok(vec![source_of(place.into(), &[])]),
        Ok(_) => {
            let sources = inputs_under(place, &[])?;
            let fix = format!("A folder is searched for {}. Name any other file itself.", formats::extensions());
            (sources, "the folder holds nothing to read", fix)
        }
        Err(_) if let Some((workbook, sheet)) = formats::split_off_sheet(text) => {
            let with_sheet = |mut source: Source| {
                (source.name, source.sheet) = (format!("{}#{sheet}", source.name), Some(sheet.into()));
                source
            };
            return Ok(inputs_at(Path::new(workbook), settings)?.into_iter().map(with_sheet).collect());
        }
        Err(_) if text.contains(['*', '?', '[', '{']) => {
            let fix = "Check the pattern, and the folder that it starts from.".into();
            (inputs_matching(text, settings)?, "the pattern matches nothing to read", fix)
        }
        Err(cause) => return Err(Error::reading(place.display(), cause)),
    };
    if sources.is_empty() { Err(Error::unreadable(message, fix).at(place.display(), None)) } else { Ok(sources) }
}

fn source_of(file: PathBuf, from_template: &[PathValue]) -> Source {
    let path_values = from_template.iter().cloned().chain(partition_columns(&file)).collect();
    Source::file(file, path_values)
}

/// The inputs in a folder. The first of them carries the names of the files that are not read.
fn inputs_under(folder: &Path, from_template: &[PathValue]) -> Result<Vec<Source>> {
    let order = |entry: &walkdir::DirEntry| (RotatedName::of(entry.file_name()), entry.file_name().to_owned());
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_hidden(entry.file_name()) || exports::is_hidden_session(entry.path())
    };
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by_key(order).into_iter().filter_entry(is_visible);
    let mut files = Vec::new();
    let mut passed_over = Vec::new();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|cause| Error::reading(folder.display(), cause.into()))?;
        let is_set_aside = entry.depth() > 0 && is_bookkeeping(entry.file_name());
        let has_format = formats::by_extension(entry.path()).is_some();
        if entry.file_type().is_dir() {
            match exports::files_of_run(entry.path()) {
                _ if is_set_aside => passed_over.push(entry.path().display().to_string()),
                Some(reviews) => files.extend(reviews),
                None => continue,
            }
            walk.skip_current_dir();
        } else if !entry.file_type().is_file() || may_be_own_output(entry.path()) {
            continue;
        } else if has_format && !is_set_aside {
            files.push(entry.into_path());
        } else if has_format || (!is_set_aside && may_hold_rows(entry.path())) {
            passed_over.push(entry.path().display().to_string());
        }
    }
    let mut sources: Vec<_> = files.into_iter().map(|file| source_of(file, from_template)).collect();
    if let Some(first) = sources.first_mut() {
        first.files_passed_over = passed_over;
    }
    Ok(sources)
}

/// Pages, pictures, settings and code are often kept beside the logs, and nobody expects them to be read.
fn may_hold_rows(file: &Path) -> bool {
    const OTHERS: [&str; 14] =
        ["md", "html", "svg", "png", "jpg", "jpeg", "pdf", "toml", "yaml", "yml", "py", "ipynb", "sh", "lock"];
    !file.extension().is_some_and(|extension| OTHERS.iter().any(|other| extension.eq_ignore_ascii_case(other)))
}

fn inputs_matching(pattern: &str, settings: &Settings) -> Result<Vec<Source>> {
    let template = PathTemplate::new(pattern);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let matches = glob::glob_with(template.as_ref().map_or(pattern, |template| &template.glob), options)
        .map_err(|cause| Error::usage(cause, "Write a literal `[`, `*` or `?` in brackets.").at(pattern, None))?;
    let mut matches =
        matches.collect::<Result<Vec<_>, _>>().map_err(|cause| Error::reading(pattern, io::Error::other(cause)))?;
    matches.sort_by_cached_key(|path| path.iter().map(RotatedName::of).collect::<Vec<_>>());
    let mut sources = Vec::new();
    for path in matches {
        let columns = template.as_ref().map(|template| template.columns(&path, settings)).unwrap_or_default();
        match path.file_name() {
            Some(name) if is_lock_file(name) => {}
            Some(name) if (is_hidden(name) || is_bookkeeping(name)) && formats::by_extension(&path).is_none() => {}
            _ if path.is_dir() => sources.extend(inputs_under(&path, &columns)?),
            _ if may_be_own_output(&path) => {}
            _ => sources.push(source_of(path, &columns)),
        }
    }
    Ok(sources)
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || is_lock_file(name)
}

/// What Spark and its kin leave beside the data, such as `_SUCCESS` and `_temporary`.
fn is_bookkeeping(name: &OsStr) -> bool {
    let bytes = name.as_encoded_bytes();
    bytes.starts_with(b"_") && !bytes.contains(&b'=')
}

/// Excel keeps `~$gold.xlsx` beside a workbook that is open.
fn is_lock_file(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b"~$")
}

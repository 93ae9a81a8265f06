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
    own_output::is_own_output,
    path_values::{PathTemplate, PathValue, partition_columns},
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
        Ok(found) if !found.is_dir() => return Ok(vec![source_of(place.into(), &[])]),
        Ok(_) => {
            let sources = files_under(place)?.into_iter().map(|file| source_of(file, &[])).collect();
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

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_bookkeeping(entry.file_name()) || exports::is_hidden_session(entry.path())
    };
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let mut files = Vec::new();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|cause| Error::reading(folder.display(), cause.into()))?;
        if entry.file_type().is_dir()
            && let Some(reviews) = exports::files_of_run(entry.path())
        {
            files.extend(reviews);
            walk.skip_current_dir();
        } else if entry.file_type().is_file()
            && formats::by_extension(entry.path()).is_some()
            && !is_own_output(entry.path())
        {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn inputs_matching(pattern: &str, settings: &Settings) -> Result<Vec<Source>> {
    let template = PathTemplate::new(pattern);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let matches = glob::glob_with(template.as_ref().map_or(pattern, |template| &template.glob), options)
        .map_err(|cause| Error::usage(cause, "Write a literal `[`, `*` or `?` in brackets.").at(pattern, None))?;
    let mut sources = Vec::new();
    for path in matches {
        let path = path.map_err(|cause| Error::reading(pattern, io::Error::other(cause)))?;
        let columns = template.as_ref().map(|template| template.columns(&path, settings)).unwrap_or_default();
        let files = match path.file_name() {
            Some(name) if is_lock_file(name) => continue,
            Some(name) if is_bookkeeping(name) && formats::by_extension(&path).is_none() => continue,
            _ if path.is_dir() => files_under(&path)?,
            _ if is_own_output(&path) => continue,
            _ => vec![path],
        };
        sources.extend(files.into_iter().map(|file| source_of(file, &columns)));
    }
    Ok(sources)
}

/// Hidden files, and what Spark and its kin leave beside the data, such as `_SUCCESS`.
fn is_bookkeeping(name: &OsStr) -> bool {
    let bytes = name.as_encoded_bytes();
    bytes.starts_with(b".") || (bytes.starts_with(b"_") && !bytes.contains(&b'=')) || is_lock_file(name)
}

/// Excel keeps `~$gold.xlsx` beside a workbook that is open.
fn is_lock_file(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b"~$")
}

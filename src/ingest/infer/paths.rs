//! Facts that are only in the files' paths, as a template such as `runs/{reviewer}/{rubric_version}.jsonl`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::{Input, Kind, sides::Side, surveyed::Surveyed};
use crate::{
    ingest::input::find_inputs,
    settings::{Field, Settings},
};

const SEPARATORS: [char; 3] = ['_', '-', '.'];

/// One template for several files of reviews whose paths say what their rows do not, and the inputs that it replaces.
pub fn shared_template(
    sides: &[Side],
    inputs: &[Surveyed],
    kinds: &[Kind],
    given: &Settings,
) -> Option<(Vec<usize>, PathBuf)> {
    let is_log = |side: &&Side| kinds[side.input] == Kind::Evals && !inputs[side.input].is_export;
    let logs: Vec<_> = sides.iter().filter(is_log).collect();
    let sources: Vec<_> = logs.iter().flat_map(|side| &inputs[side.input].input.sources).collect();
    let ([first, ..], [_, .., last]) = (&logs[..], &sources[..]) else { return None };
    let has = |side: &Side, field: Field| {
        let in_path = inputs[side.input].input.sources[0].path_values.iter().any(|value| value.name == field.name());
        in_path || side.mapping.maps(field) || side.table.usual(field).is_some()
    };
    let fields = [Field::Item, Field::RubricVersion, Field::Reviewer, Field::Dimension];
    let absent: Vec<_> = fields.into_iter().filter(|&field| logs.iter().all(|side| !has(side, field))).collect();
    // Files that hold different items are parts of one log, whatever they are called.
    if let Some(ids) = first.mapping.column(first.table, Field::Item).filter(|_| !absent.is_empty()) {
        let other = Surveyed::of(Input { place: None, sources: vec![(*last).clone()], kind: None }, given).ok()?;
        other.table(false)?.named(&ids.path).filter(|theirs| !theirs.distinct().is_disjoint(&ids.distinct()))?;
    }
    let files: Vec<_> = sources.iter().map(|source| Path::new(&source.name)).collect();
    let template = PathBuf::from(template(&files, &absent)?);
    let matched = find_inputs(std::slice::from_ref(&template), given).ok()?;
    (matched.len() == files.len()).then(|| (logs.iter().map(|side| side.input).collect(), template))
}

/// A template that all of `files` fit, in which each part that varies stands for one of the `absent` fields, or is `*`.
fn template(files: &[&Path], absent: &[Field]) -> Option<String> {
    let split = |file: &&Path| Some(Vec::from_iter(file.to_str()?.split(std::path::is_separator).map(String::from)));
    let files: Vec<_> = files.iter().map(split).collect::<Option<_>>()?;
    let depth = files.first()?.len();
    if files.iter().any(|parts| parts.len() != depth || parts.iter().any(|part| part.contains(['*', '?', '[', '{']))) {
        return None;
    }
    let (mut unused, mut parts) = (absent.to_vec(), vec![String::new(); depth]);
    // From the end, since a file for each item is named after that item.
    let order: Vec<_> = if absent.contains(&Field::Item) { (0..depth).rev().collect() } else { (0..depth).collect() };
    for at in order {
        let names = Vec::from_iter(BTreeSet::from_iter(files.iter().map(|parts| parts[at].as_str())));
        if let [only] = names[..] {
            parts[at] = only.into();
            continue;
        }
        let (before, after) = common_ends(&names);
        let varying: Vec<_> = names.iter().map(|name| &name[before.len()..name.len() - after.len()]).collect();
        let field = unused.iter().position(|&field| may_name(field, &varying)).map(|position| unused.remove(position));
        parts[at] = format!("{before}{}{after}", field.map_or("*".into(), |field| format!("{{{}}}", field.name())));
    }
    (unused.len() < absent.len()).then(|| parts.join("/"))
}

/// The whole words that all the names start with, and those that they end with.
fn common_ends<'a>(names: &[&'a str]) -> (&'a str, &'a str) {
    let (first, shortest) = (names[0], names.iter().map(|name| name.len()).min().unwrap_or(0));
    let breaks = || first.match_indices(SEPARATORS).map(|(at, _)| at);
    let is_ending = |end: &&str| end.len() < shortest && names.iter().all(|name| name.ends_with(end));
    let after = breaks().map(|at| &first[at..]).find(is_ending).unwrap_or_default();
    let is_start =
        |start: &&str| start.len() + after.len() < shortest && names.iter().all(|name| name.starts_with(start));
    (breaks().map(|at| &first[..=at]).rfind(is_start).unwrap_or_default(), after)
}

/// A version looks like `v2`. A bare number or a date names a shard or a night, and so no reviewer.
fn may_name(field: Field, names: &[&str]) -> bool {
    let is_numeric = |name: &str| name.starts_with(|first: char| first.is_ascii_digit());
    let are_versions = names.iter().all(|name| name.strip_prefix(['v', 'V']).is_some_and(is_numeric));
    let is_run =
        |name: &&str| is_numeric(name) || ["run", "part", "batch", "shard"].iter().any(|word| name.starts_with(word));
    match field {
        Field::Item => true,
        Field::RubricVersion => are_versions,
        _ => !are_versions && !names.iter().all(is_run),
    }
}

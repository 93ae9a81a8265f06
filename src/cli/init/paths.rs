//! Facts that are only in the files' paths, as a template such as `runs/{reviewer}/{rubric_version}.jsonl`.

use std::{collections::BTreeSet, path::Path};

use crate::settings::Field;

const SEPARATORS: [char; 3] = ['_', '-', '.'];

/// A template that all of `files` fit, in which each part that varies stands for one of the `absent` fields, or is `*`.
pub fn template(files: &[&Path], absent: &[Field]) -> Option<String> {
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

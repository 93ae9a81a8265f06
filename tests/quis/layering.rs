//! The source keeps to the layers that docs/architecture.md lists, and no modules import one another in a circle.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{files_in, repository};

/// A module's path from the crate's root, such as `["analysis", "trust"]`.
type ModulePath = Vec<String>;

/// Every module's source, less its comments and its unit tests.
fn modules() -> BTreeMap<ModulePath, String> {
    let module = |(file, bytes): (std::path::PathBuf, Vec<u8>)| {
        let path: ModulePath = file
            .to_str()?
            .strip_suffix(".rs")?
            .split(['/', '\\'])
            .filter(|name| *name != "mod")
            .map(String::from)
            .collect();
        let source = String::from_utf8(bytes).unwrap();
        let code = source
            .split("#[cfg(test)]\nmod tests {")
            .next()?
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        let is_exempt = path.iter().any(|name| name == "tests") || ["lib", "main"].contains(&path[0].as_str());
        (!is_exempt).then(|| (path, code.collect::<Vec<_>>().join("\n")))
    };
    files_in(&repository().join("src")).into_iter().filter_map(module).collect()
}

/// Reads a path such as `a::{b, c::d}` from the start of `text`, adds each path in it to `found`, and returns the rest.
fn read_paths<'a>(text: &'a str, mut path: ModulePath, found: &mut Vec<ModulePath>) -> &'a str {
    if let Some(mut list) = text.strip_prefix('{') {
        while !list.trim_start().starts_with('}') {
            list = read_paths(list.trim_start(), path.clone(), found);
            list = list[list.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        return &list.trim_start()[1..];
    }
    let (name, rest) =
        text.split_at(text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len()));
    match name {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        _ => path.push(name.into()),
    }
    let Some(rest) = rest.strip_prefix("::") else {
        found.push(path);
        return rest;
    };
    read_paths(rest, path, found)
}

/// Each import, as the two sibling modules at which the importer's path and the imported path part.
fn imports(modules: &BTreeMap<ModulePath, String>) -> BTreeSet<(ModulePath, ModulePath)> {
    let mut imports = BTreeSet::new();
    for (module, code) in modules {
        let mut paths = Vec::new();
        for (start, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
            if !code[..start].ends_with("::") {
                read_paths(&code[start..], module.clone(), &mut paths);
            }
        }
        for path in paths {
            let shared = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            if shared < module.len().min(path.len()) && modules.contains_key(&path[..=shared]) {
                imports.insert((module[..=shared].to_vec(), path[..=shared].to_vec()));
            }
        }
    }
    imports
}

/// The imports that are in a circle, or that lie between two circles.
fn circular(mut imports: BTreeSet<(ModulePath, ModulePath)>) -> BTreeSet<(ModulePath, ModulePath)> {
    loop {
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = imports.iter().cloned().unzip();
        let count = imports.len();
        imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if imports.len() == count {
            return imports;
        }
    }
}

#[test]
fn a_module_imports_only_those_above_it_in_the_architecture_page() {
    let page = std::fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let table = page.split_once("| Module |").unwrap().1.split("\n\n").next().unwrap();
    let first_column = table.lines().skip(2).filter_map(|row| row.split('|').nth(1));
    let layers: Vec<_> = first_column.flat_map(|names| names.split('`').skip(1).step_by(2)).collect();
    let modules = modules();
    let top_level: BTreeSet<_> = modules.keys().map(|path| path[0].as_str()).collect();
    assert_eq!(BTreeSet::from_iter(layers.iter().copied()), top_level);

    let layer = |module: &ModulePath| layers.iter().position(|name| *name == module[0]);
    let upward: Vec<_> = imports(&modules).into_iter().filter(|(from, to)| layer(from) < layer(to)).collect();
    assert_eq!(upward, []);
}

/// The sampler asks only which items have a label, and a draw's proof replays its own tickets.
#[test]
fn the_analysis_reads_pairs_only_through_a_sample() {
    let raw_lists = regex::Regex::new(r"(cell_ratings|current)(\([^()]*\))?\s*\.(pairs|targeted)\b").unwrap();
    let readers = modules().into_iter().filter(|(path, code)| path[0] == "analysis" && raw_lists.is_match(code));
    let folders: BTreeSet<_> = readers.map(|(path, _)| path[1].clone()).collect();
    assert_eq!(Vec::from_iter(folders), ["exact", "sampler"]);
}

#[test]
fn no_modules_import_one_another_in_a_circle() {
    assert_eq!(circular(imports(&modules())), BTreeSet::new());
}

#[test]
fn a_circle_is_found_through_nested_and_relative_paths() {
    let source =
        [("a::x", "use crate::{b as other, c::{self, Thing}};"), ("b", "use super::a::x;"), ("a", ""), ("c", "")];
    let modules = source.map(|(path, code)| (path.split("::").map(String::from).collect(), code.to_string())).into();
    let circle: Vec<_> =
        circular(imports(&modules)).into_iter().map(|(from, to)| from.concat() + &to.concat()).collect();
    assert_eq!(circle, ["ab", "ba"]);
}

//! The reference pages are generated from the code. `QUIS_WRITE_DOCS=1 cargo test reference` writes them again.

use std::{fmt::Write, fs};

use quis::report::{Code, Severity};
use serde_json::Value;

use crate::support::repository;

/// Compares the part of a page that follows its "generated" comment with `generated`.
fn check_page(name: &str, generated: &str) {
    let path = repository().join("docs").join(name);
    let page = fs::read_to_string(&path).unwrap();
    let comment = page.find("<!-- The rest is generated").unwrap();
    let introduction = &page[..comment + page[comment..].find('\n').unwrap() + 1];
    let expected = format!("{introduction}{generated}");
    if std::env::var_os("QUIS_WRITE_DOCS").is_some() {
        fs::write(path, expected).unwrap();
    } else {
        assert!(page == expected, "docs/{name} is out of date: run QUIS_WRITE_DOCS=1 cargo test reference");
    }
}

#[test]
fn the_findings_page_has_every_definition() {
    let mut page = String::new();
    for (severity, title) in [(Severity::Blocker, "Blockers"), (Severity::Major, "Major"), (Severity::Minor, "Minor")] {
        write!(page, "\n## {title}\n\n| Code | Raised when | Fix |\n|---|---|---|\n").unwrap();
        for code in Code::ALL.iter().filter(|code| code.severity() == severity) {
            writeln!(page, "| `{code}` | {} | {} |", code.trigger(), code.fix()).unwrap();
        }
    }
    check_page("findings.md", &page);
}

/// The definition that a property refers to, whether directly, as an option or as the values of a map.
fn definition<'a>(schema: &'a Value, property: &'a Value) -> Option<&'a Value> {
    let references = [&property["$ref"], &property["anyOf"][0]["$ref"], &property["additionalProperties"]["$ref"]];
    schema.pointer(references.into_iter().find_map(Value::as_str)?.trim_start_matches('#'))
}

fn description(property: &Value) -> String {
    property["description"].as_str().expect("every setting has a doc comment").replace('\n', " ")
}

/// Writes the keys of one TOML table, and then the tables inside it.
fn write_table(page: &mut String, schema: &Value, table: &Value, path: &str) {
    let title = if path.is_empty() { "Top level".into() } else { format!("`[{path}]`") };
    write!(page, "\n## {title}\n\n| Key | Default | Meaning |\n|---|---|---|\n").unwrap();
    let mut inner_tables = Vec::new();
    for (key, property) in table["properties"].as_object().unwrap() {
        let definition = definition(schema, property).unwrap_or(property);
        if path.is_empty() && definition["properties"].is_object() {
            let has_own_names = property["additionalProperties"].is_object();
            inner_tables.push((if has_own_names { format!("{key}.NAME") } else { key.clone() }, definition));
            continue;
        }
        let default = property["default"].to_string().replace(',', ", ");
        let default = if ["null", "[]", "{}"].contains(&&*default) { String::new() } else { format!("`{default}`") };
        let choices = definition["oneOf"].as_array().into_iter().flatten();
        let choices: Vec<_> = choices.filter_map(|choice| Some(format!("`{}`", choice["const"].as_str()?))).collect();
        let choices = if choices.is_empty() { String::new() } else { format!(" One of {}.", choices.join(", ")) };
        writeln!(page, "| `{key}` | {default} | {}{choices} |", description(property)).unwrap();
    }
    for (path, table) in inner_tables {
        write_table(page, schema, table, &path);
    }
}

#[test]
fn the_settings_page_has_every_key() {
    let (schema, mut page) = (schemars::schema_for!(quis::Settings).to_value(), String::new());
    write_table(&mut page, &schema, &schema, "");
    check_page("settings.md", &page);
}

#[cfg(feature = "columnar")]
#[test]
fn the_tables_page_has_every_column() {
    let scratch = crate::support::Scratch::new();
    scratch.quis(&["demo", "--out", "out"]);
    let mut page = String::from("\n| Table | Columns |\n|---|---|\n");
    for (path, bytes) in crate::support::files_in(&scratch.path("out/tables")) {
        if let Some(name) = path.to_str().unwrap().strip_suffix(".csv") {
            let header = str::from_utf8(&bytes).unwrap().lines().next().unwrap();
            writeln!(page, "| `{name}` | `{}` |", header.replace(',', "`, `")).unwrap();
        }
    }
    check_page("tables.md", &page);
}

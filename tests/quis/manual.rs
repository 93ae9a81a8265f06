//! The manual's commands run, its settings parse, and its links lead somewhere.

use std::{fs, path::PathBuf};

use crate::support::*;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"))
        .chain(["README.md", "CONTRIBUTING.md"].map(|name| repository().join(name)));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[cfg(unix)]
#[test]
fn the_commands_shown_run() {
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_quis")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut commands_run = 0;
    for (name, page) in pages() {
        let scratch = Scratch::new();
        files_in(&repository().join("data"))
            .iter()
            .for_each(|(file, bytes)| drop(scratch.write(&format!("data/{}", file.display()), bytes)));
        let script = blocks(&page, "sh").collect::<String>().replace("\\\n", " ");
        for command in script.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
            let done = std::process::Command::new("sh")
                .args(["-c", command])
                .env("PATH", &path)
                .current_dir(scratch.path("data"))
                .output()
                .unwrap();
            assert!(
                matches!(done.status.code(), Some(0 | 1 | 3)),
                "{}: {command}\n{}",
                name.display(),
                String::from_utf8_lossy(&done.stderr)
            );
            commands_run += 1;
        }
    }
    assert!(commands_run > 10);
}

#[test]
fn the_settings_shown_parse() {
    for (name, page) in pages() {
        blocks(&page, "toml")
            .for_each(|block| assert_eq!(quis::Settings::from_toml(block).err(), None, "{}", name.display()));
    }
}

#[test]
fn links_lead_to_files_that_exist() {
    for (name, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("http")) {
            assert!(name.parent().unwrap().join(target).exists(), "{}: {target}", name.display());
        }
    }
}

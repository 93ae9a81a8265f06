//! The manual's commands run, the tutorial's output is real, the settings parse, and the links lead somewhere.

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

/// A scratch folder with a copy of the sample in `data/`.
#[cfg(unix)]
fn copy_of_the_sample() -> Scratch {
    let scratch = Scratch::new();
    for (file, bytes) in files_in(&repository().join("data")) {
        scratch.write(&format!("data/{}", file.display()), bytes);
    }
    scratch
}

/// Runs one of a page's commands in the copy of the sample, requires a verdict's exit code, and gives its standard error.
#[cfg(unix)]
fn run_in_shell(folder: &std::path::Path, page: &std::path::Path, command: &str) -> String {
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_quis")).parent().unwrap();
    let done = std::process::Command::new("sh")
        .args(["-c", command])
        .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
        .current_dir(folder)
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&done.stderr).into_owned();
    assert!(matches!(done.status.code(), Some(0 | 1 | 3)), "{}: {command}\n{stderr}", page.display());
    stderr
}

/// Whether `printed` is `shown`, line for line, where a shown line `…` stands for any number of lines.
fn is_shown_as(printed: &[&str], shown: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"…", rest)) => (0..=printed.len()).any(|skipped| is_shown_as(&printed[skipped..], rest)),
        Some((line, rest)) => printed.first() == Some(line) && is_shown_as(&printed[1..], rest),
    }
}

#[cfg(unix)]
#[test]
fn the_commands_shown_run() {
    let mut commands_run = 0;
    for (name, page) in pages() {
        let scratch = copy_of_the_sample();
        let script = blocks(&page, "sh").collect::<String>().replace("\\\n", " ");
        for command in script.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
            run_in_shell(&scratch.path("data"), &name, command);
            commands_run += 1;
        }
    }
    assert!(commands_run > 10);
}

#[cfg(unix)]
#[test]
fn the_readme_and_the_tutorial_show_what_their_commands_print() {
    for (page, fewest_commands) in [("README.md", 1), ("docs/tutorial.md", 8)] {
        let name = repository().join(page);
        let text = fs::read_to_string(&name).unwrap();
        let of_quis = blocks(&text, "console").filter(|block| block.starts_with("$ quis"));
        let session = format!("\n{}", of_quis.collect::<String>());
        let scratch = copy_of_the_sample();
        let steps = Vec::from_iter(session.split("\n$ ").skip(1));
        for step in &steps {
            let mut lines = step.lines();
            let stderr = run_in_shell(&scratch.path("data/tutorial"), &name, lines.next().unwrap());
            let printed: Vec<&str> = stderr.lines().map(str::trim_end).collect();
            let is_shown = is_shown_as(&printed, &Vec::from_iter(lines));
            assert!(is_shown, "{page} shows\n$ {step}\n\nbut the command printed\n{stderr}");
        }
        assert!(steps.len() >= fewest_commands);
    }
}

#[test]
fn only_an_ellipsis_stands_for_lines_left_out() {
    let printed = ["a", "b", "a", "c"];
    assert!(is_shown_as(&printed, &["…", "a", "c", "…"]));
    assert!(!is_shown_as(&printed, &["a", "c", "…"]));
    assert!(!is_shown_as(&printed, &["…", "c", "…", "b", "…"]));
    assert!(!is_shown_as(&printed, &["a", "b"]));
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

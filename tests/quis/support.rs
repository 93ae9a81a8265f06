//! Rows to feed to quis, and a scratch folder to run it in.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use quis::{Report, Settings, report::Finding};
use serde_json::{Value, json};
use tempfile::TempDir;

/// `pass`, `fail`, `pass`, and so on.
pub fn truth(count: usize) -> Vec<&'static str> {
    ["pass", "fail"].into_iter().cycle().take(count).collect()
}

/// `labels`, with every `every`th one turned over.
pub fn flipped(labels: &[&'static str], every: usize) -> Vec<&'static str> {
    let flip = |(at, &label): (usize, &&'static str)| match (at % every, label) {
        (0, "pass") => "fail",
        (0, _) => "pass",
        _ => label,
    };
    labels.iter().enumerate().map(flip).collect()
}

/// Scores that use most of 1 to 10.
pub fn scores(count: usize) -> Vec<i32> {
    [2, 3, 5, 6, 8, 9].into_iter().cycle().take(count).collect()
}

/// A row for each value, on the items `i0`, `i1`, …, each with the fields of `extra`.
pub fn rows<T: Clone + Into<Value>>(values: &[T], extra: Value) -> Vec<Value> {
    let row = |(at, value): (usize, &T)| {
        let value = value.clone().into();
        json!({"item": format!("i{at}"), if value.is_number() { "score" } else { "label" }: value})
    };
    with(values.iter().enumerate().map(row).collect(), extra)
}

pub fn judged<T: Clone + Into<Value>>(reviewer: &str, values: &[T]) -> Vec<Value> {
    rows(values, json!({"reviewer": reviewer}))
}

pub fn human<T: Clone + Into<Value>>(values: &[T]) -> Vec<Value> {
    rows(values, json!({"reviewer": "h1", "source": "human"}))
}

/// `rows`, each with the fields of `extra` too.
pub fn with(mut rows: Vec<Value>, extra: Value) -> Vec<Value> {
    rows.iter_mut().for_each(|row| row.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone()));
    rows
}

/// One item's score in each round, from 1.
pub fn review_loop(item: &str, scores: &[f64]) -> Vec<Value> {
    scores.iter().zip(1..).map(|(score, round)| json!({"item": item, "round": round, "score": score})).collect()
}

/// A string among `rows` is a line as it stands.
pub fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| row.as_str().map_or_else(|| row.to_string(), String::from) + "\n").collect()
}

/// The report on rows held in memory, under the settings in `toml`.
pub fn assess(evals: &[Value], gold: &[Value], toml: &str) -> Report {
    quis::run_jsonl(&Settings::from_toml(toml).unwrap(), lines(evals), lines(gold)).unwrap()
}

pub fn finding<'a>(report: &'a Report, code: &str) -> Option<&'a Finding> {
    report.findings.iter().find(|finding| finding.code.name() == code)
}

#[track_caller]
pub fn assert_close(actual: impl Into<Option<f64>>, expected: f64) {
    let actual = actual.into().expect("the figure is undefined");
    assert!((actual - expected).abs() < 1e-6, "{actual} is not {expected}");
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file under `folder`, by its path within it.
pub fn files_in(folder: &Path) -> std::collections::BTreeMap<PathBuf, Vec<u8>> {
    let files =
        walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().strip_prefix(folder).unwrap().into(), fs::read(file.path()).unwrap())).collect()
}

/// An empty folder in which the real binary runs.
pub struct Scratch(TempDir);

/// What a command gave.
#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub json: Value,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        let json: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("standard output is not JSON: {output:?}"));
        assert!(json["verdict"].is_string(), "no verdict in {json}");
        Self { code: output.status.code().expect("killed by a signal"), json, stderr }
    }
}

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With evals.jsonl, gold.jsonl, and a quis.toml that names them, sets `out = "out"` and goes on with `toml`.
    pub fn project(evals: &[Value], gold: &[Value], toml: &str) -> Self {
        let scratch = Self::new();
        scratch.write("evals.jsonl", lines(evals));
        scratch.write("gold.jsonl", lines(gold));
        scratch.write("quis.toml", format!("evals = ['evals.jsonl']\ngold = ['gold.jsonl']\nout = 'out'\n{toml}"));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quis"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    /// Runs quis, and requires JSON with a verdict on standard output.
    pub fn quis(&self, arguments: &[&str]) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    /// out/report.json.
    pub fn report(&self) -> Report {
        serde_json::from_str(&self.read("out/report.json")).unwrap()
    }
}

/// The rows whose position passes `is_kept`.
pub fn keep(rows: Vec<Value>, is_kept: impl Fn(usize) -> bool) -> Vec<Value> {
    rows.into_iter().enumerate().filter(|(item, _)| is_kept(*item)).map(|(_, row)| row).collect()
}

/// A log of `j` and labels on a part of it. Each array counts the failures that were caught and missed, and the good
/// items that were flagged and passed.
pub fn two_by_two(log: [usize; 4], labelled: [usize; 4]) -> (Vec<Value>, Vec<Value>) {
    let kinds = [("fail", "fail"), ("fail", "pass"), ("pass", "fail"), ("pass", "pass")];
    let of_kind = |kind: usize| (0..log[kind]).map(move |number| (kinds[kind], number < labelled[kind]));
    let mut items: Vec<_> = (0..4).flat_map(of_kind).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut items);
    let (truth, said): (Vec<_>, Vec<_>) = items.iter().map(|item| item.0).unzip();
    (judged("j", &said), keep(human(&truth), |item| items[item].1))
}

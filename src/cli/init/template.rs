//! The commented settings file. What only the user can know is written as a comment.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use super::survey::FileSurvey;
use crate::{
    render::terminal::plain,
    report::{Dimension, Kind},
    settings::{TrustSettings, fold},
    words,
};

const MOST_NAMES: usize = 30;

/// These two are off by default, so that older settings keep their verdicts. A new project starts with them.
const MIN_COVERAGE: f64 = 0.9;
const HOLDOUT: f64 = 0.5;

pub fn settings(files: &[FileSurvey], locate: impl Fn(&Path) -> PathBuf) -> String {
    let mut lines =
        vec!["# Written by `quis init`. Lines that start with # are suggestions: remove the # to use one.".to_owned()];
    for role in ["evals", "gold", "ratings", "items"] {
        let places: Vec<_> = files
            .iter()
            .filter(|file| file.role == role)
            .map(|file| locate(&file.path).display().to_string())
            .collect();
        lines.extend(
            (!places.is_empty())
                .then(|| format!("{role} = [{}]", places.iter().map(quoted).collect::<Vec<_>>().join(", "))),
        );
    }
    if let Some(file) = files.iter().find(|file| file.may_be_wide) {
        let columns = array(file.keys.iter().filter(|key| key.field.is_none()).map(|key| &key.key));
        lines.extend([
            format!("# If each rater has a column, sort these into the two lists: {columns}"),
            "# human_columns = []".into(),
            "# judge_columns = []".into(),
        ]);
    }
    lines.extend([
        "out = \"reports/latest\"".into(),
        "# For a nightly run: keep history here, and block a run whose baseline has gone missing.".into(),
        "# state = \"state\"".into(),
        "# require_baseline = true".into(),
    ]);
    lines.extend(fields(files));
    lines.extend(provenance(files));
    let versions = names(files, |file| &file.versions);
    lines.extend(trust(files, versions.len() > 1));
    lines.extend(convergence());
    if versions.len() > 1 {
        lines.extend([
            "".into(),
            "[rubric]".into(),
            "# Put them in order, oldest first.".into(),
            format!("# versions = {}", array(versions)),
        ]);
    }
    let scales: BTreeMap<_, _> =
        files.iter().flat_map(|file| &file.scales).map(|scale| (fold(&scale.name), scale)).collect();
    lines.extend(scales.into_values().take(MOST_NAMES).flat_map(dimension));
    lines.iter().map(|line| if line.starts_with('#') { plain(line) } else { line.clone() } + "\n").collect()
}

fn fields(files: &[FileSurvey]) -> Vec<String> {
    let mut lines = vec![
        String::new(),
        "[fields]".into(),
        "# A key or dotted path for any field that was not recognised, such as item = \"meta.task\".".into(),
    ];
    let ignored: BTreeSet<_> =
        files.iter().flat_map(|file| &file.keys).filter(|key| key.field.is_none()).map(|key| &key.key).collect();
    lines.extend(
        (!ignored.is_empty()).then(|| format!("# These keys are ignored: {}", words::list_of(MOST_NAMES, ignored))),
    );
    for table in ["evals", "gold", "items"] {
        let serves = |file: &&FileSurvey| file.role == table || (file.role == "ratings" && table != "items");
        let mut of_table = files.iter().filter(serves).map(|file| &file.mappings);
        // A mapping holds for every file of its role, so it has to suit them all.
        if let Some(mappings) =
            of_table.next().filter(|first| !first.is_empty() && of_table.all(|other| other == *first))
        {
            lines.push(format!("[fields.{table}]"));
            lines.extend(mappings.iter().map(|(field, path)| format!("{} = {}", field.name(), quoted(path))));
        }
    }
    lines
}

fn provenance(files: &[FileSurvey]) -> Vec<String> {
    vec![
        String::new(),
        "[provenance]".into(),
        format!(
            "# Only rows by people are gold. The rows have these sources: {}.",
            words::list_of(MOST_NAMES, names(files, |file| &file.sources))
        ),
        "# List those that you know to mean a person.".into(),
        "# human_sources = [\"human\"]".into(),
        "# If you know that people made the gold rows that have no source:".into(),
        "# assume_human = true".into(),
    ]
}

fn trust(files: &[FileSurvey], has_several_versions: bool) -> Vec<String> {
    let reviewers =
        files.iter().filter(|file| file.role == "evals").flat_map(|file| &file.reviewers).collect::<BTreeSet<_>>();
    let defaults = TrustSettings::default();
    // Several versions show that the reviewer is being tuned, which is when a holdout is worth its labels.
    let holdout = format!("{}holdout = {HOLDOUT}", if has_several_versions { "" } else { "# " });
    vec![
        String::new(),
        "[trust]".into(),
        "# The agreement with people that a reviewer has to show: 0 is chance and 1 is perfect.".into(),
        format!("min_kappa = {}", defaults.min_kappa),
        "# The share of the labelled items that a reviewer has to have a row for.".into(),
        format!("min_coverage = {MIN_COVERAGE}"),
        "# Keep this share of the labels out of sight, so that the verdict rests on labels that nobody tuned to."
            .into(),
        holdout,
        "# Ask for fresh labels once a reviewer's ratings have moved this far since the labelled period.".into(),
        format!("# max_shift = {}", defaults.max_shift),
        "# Let no label earn a PASS once it is older than this.".into(),
        "# max_label_age = \"90d\"".into(),
        "# Block the run if one of these reviewers has not run.".into(),
        format!("# required = {}", array(reviewers)),
    ]
}

fn convergence() -> [String; 4] {
    ["", "[convergence]", "# Fail a review loop that settles below this score.", "# target = 4"].map(String::from)
}

fn dimension(scale: &Dimension) -> Vec<String> {
    let mut lines = vec![
        String::new(),
        format!("# [dimensions.{}]", quoted(&scale.name)),
        "# criteria = \"What a labeller should ask.\"".into(),
    ];
    match (scale.kind, scale.range) {
        (Kind::Labels, _) => lines.push(format!("# labels = {}", array(&scale.labels))),
        (_, Some([low, high])) => lines.push(format!("# range = [{low}, {high}]")),
        _ => {}
    }
    lines
}

fn names(files: &[FileSurvey], of_file: fn(&FileSurvey) -> &Vec<String>) -> BTreeSet<&String> {
    files.iter().flat_map(of_file).collect()
}

/// A JSON string is a TOML one too, and stays on one line.
fn quoted(text: impl AsRef<str>) -> String {
    serde_json::Value::from(text.as_ref()).to_string()
}

fn array<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    format!("[{}]", names.into_iter().take(MOST_NAMES).map(quoted).collect::<Vec<_>>().join(", "))
}

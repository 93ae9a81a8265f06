//! The commented settings file. What only the user can know is written as a comment.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    draft::{Draft, entries},
    survey::FileSurvey,
    trial::TrialRun,
};
use crate::{
    render::terminal::plain,
    report::{Dimension, Kind},
    settings::TrustSettings,
    words,
};

const MOST_NAMES: usize = 30;

/// These two are off by default, so that older settings keep their verdicts. A new project starts with them.
const MIN_COVERAGE: f64 = 0.9;
const HOLDOUT: f64 = 0.5;

pub fn settings(files: &[FileSurvey], draft: &Draft, trial: &TrialRun, locate: impl Fn(&Path) -> PathBuf) -> String {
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
    lines.extend(trial.0.ratings.settings.encoding.as_ref().map(|name| format!("encoding = {}", quoted(name))));
    if !draft.judge_columns.is_empty() {
        lines.push(format!("judge_columns = {}", array(&draft.judge_columns)));
    }
    if !draft.human_columns.is_empty() {
        lines.push("# If you know that people filled in these columns:".into());
        lines.push(format!("# human_columns = {}", array(&draft.human_columns)));
    }
    if draft.labels_as_shown {
        lines.push("# The labels seem to name the place where the winner was shown, and not the candidate.".into());
        lines.push("pairwise_labels = \"as_shown\"".into());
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
    lines.extend(fields(files, draft));
    lines.extend(provenance(files));
    let versions = names(files, |file| &file.versions);
    lines.extend(trust(files, trial, versions.len() > 1));
    lines.extend(convergence());
    if versions.len() > 1 {
        lines.extend([
            "".into(),
            "[rubric]".into(),
            "# Put them in order, oldest first.".into(),
            format!("# versions = {}", array(versions)),
        ]);
    }
    lines.extend(
        draft.synonyms.setting().into_iter().flat_map(|line| [String::new(), "[dimensions.\"*\"]".into(), line]),
    );
    let scales =
        trial.0.report().dimensions.iter().take(MOST_NAMES).filter(|scale| !draft.aliases.contains_key(&scale.name));
    lines.extend(scales.flat_map(|scale| dimension(&scale.name, None, Some(scale))));
    for (name, alias) in &draft.aliases {
        lines.extend(dimension(
            name,
            Some(alias),
            trial.0.report().dimensions.iter().find(|scale| scale.name == *name),
        ));
    }
    lines.iter().map(|line| if line.starts_with('#') { plain(line) } else { line.clone() } + "\n").collect()
}

fn fields(files: &[FileSurvey], draft: &Draft) -> Vec<String> {
    let mut lines = vec![
        String::new(),
        "[fields]".into(),
        "# A key or dotted path for any field that was not recognised, such as item = \"meta.task\".".into(),
    ];
    let is_mapped =
        |key: &&String| draft.mappings.values().any(|mapping| mapping.all_paths().any(|(_, path)| path == *key));
    let unread = files.iter().flat_map(|file| &file.keys).filter(|key| key.field.is_none()).map(|key| &key.key);
    let ignored: BTreeSet<_> = unread.filter(|key| !is_mapped(key)).collect();
    lines.extend(
        (!ignored.is_empty()).then(|| format!("# These keys are ignored: {}", words::list_of(MOST_NAMES, &ignored))),
    );
    if let Some(file) =
        files.iter().find(|file| file.role != "gold" && file.content_keys.iter().any(|key| ignored.contains(key)))
    {
        lines.push("# What a labeller is shown. Leave out whatever a reviewer wrote.".into());
        lines.push(format!("# content = {}", array(&file.content_keys)));
    }
    for (table, mapping) in &draft.mappings {
        let entries = entries(mapping);
        lines.extend((!entries.is_empty()).then(|| format!("[fields.{table}]")));
        lines.extend(entries.into_iter().map(|(key, value)| match value {
            // In single quotes a pattern's backslashes stand as they are.
            Value::String(pattern) if key == "extract" => format!("{key} = '{pattern}'"),
            Value::Array(paths) => {
                format!("{key} = [{}]", Vec::from_iter(paths.iter().map(Value::to_string)).join(", "))
            }
            _ => format!("{key} = {value}"),
        }));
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

fn trust(files: &[FileSurvey], trial: &TrialRun, has_several_versions: bool) -> Vec<String> {
    let reviewers =
        files.iter().filter(|file| file.role == "evals").flat_map(|file| &file.reviewers).collect::<BTreeSet<_>>();
    let defaults = TrustSettings::default();
    // A reviewer that is run on a part of the gold by design is held to the share that it has today.
    let coverage =
        trial.lowest_coverage().map_or(MIN_COVERAGE, |lowest| MIN_COVERAGE.min((10.0 * lowest).floor() / 10.0));
    // Several versions show that the reviewer is being tuned, which is when a holdout is worth its labels.
    let holdout = format!("{}holdout = {HOLDOUT}", if has_several_versions { "" } else { "# " });
    vec![
        String::new(),
        "[trust]".into(),
        "# The agreement with people that a reviewer has to show: 0 is chance and 1 is perfect.".into(),
        format!("min_kappa = {}", defaults.min_kappa),
        "# The share of the labelled items that a reviewer has to have a row for.".into(),
        format!("min_coverage = {coverage}"),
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

fn dimension(name: &str, alias: Option<&String>, scale: Option<&Dimension>) -> Vec<String> {
    let mut lines =
        vec![String::new(), format!("{}[dimensions.{}]", if alias.is_some() { "" } else { "# " }, quoted(name))];
    lines.extend(alias.map(|alias| format!("aliases = {}", array([alias]))));
    lines.push("# criteria = \"What a labeller should ask.\"".into());
    lines.extend(scale.and_then(|scale| match (scale.kind, scale.range) {
        (Kind::Labels, _) => Some(format!("# labels = {}", array(&scale.labels))),
        (_, range) => range.map(|[low, high]| format!("# range = [{low}, {high}]")),
    }));
    lines
}

fn names(files: &[FileSurvey], of_file: fn(&FileSurvey) -> &Vec<String>) -> BTreeSet<&String> {
    files.iter().flat_map(of_file).collect()
}

/// A JSON string is a TOML one too, and stays on one line.
fn quoted(text: impl AsRef<str>) -> String {
    Value::from(text.as_ref()).to_string()
}

fn array<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    format!("[{}]", names.into_iter().take(MOST_NAMES).map(quoted).collect::<Vec<_>>().join(", "))
}

//! The flags that every command on ratings shares, and the settings that they make.

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::Once,
};

use clap::Args;

use super::{
    progress::Bar,
    suggestions::{self, Inputs},
};
use crate::{
    assessment::Assessment,
    dataset::Dataset,
    error::{Error, Result},
    ingest::{
        self,
        infer::{self, Occasion, Reading},
    },
    render::{terminal::plain, text},
    settings::{Format, Settings},
    words::shell_word,
};

pub const DEFAULT_CONFIG: &str = "quis.toml";

#[derive(Args, Default)]
pub struct Options {
    /// Sheets, logs, folders or globs. quis works out what each holds, and says so
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What reviewers said: files, folders, globs, templates such as runs/{reviewer}.jsonl, or - for standard input
    #[arg(long, num_args = 1.., value_name = "PATH", help_heading = "Input")]
    evals: Vec<PathBuf>,
    /// What people said
    #[arg(long, num_args = 1.., value_name = "PATH", help_heading = "Input")]
    gold: Vec<PathBuf>,
    /// Files that hold both sides, split by `source` or by the column flags
    #[arg(long, num_args = 1.., value_name = "PATH", help_heading = "Input")]
    ratings: Vec<PathBuf>,
    /// Facts about items, such as content and author
    #[arg(long, num_args = 1.., value_name = "PATH", help_heading = "Input")]
    items: Vec<PathBuf>,
    /// A column that a person filled in, or a word that several such columns have in their names
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    human_column: Vec<String>,
    /// A column that holds a reviewer's ratings [default: those on people's scale]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    judge_column: Vec<String>,
    /// The format of the inputs [default: recognised]
    #[arg(long, value_parser = Format::NAMES.to_vec(), help_heading = "Input")]
    format: Option<String>,
    /// The encoding of text inputs, such as windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    encoding: Option<String>,
    /// The sheet to read from each workbook [default: the one with ratings]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    sheet: Option<String>,
    /// Vouch that gold rows without a source were made by people
    #[arg(long, help_heading = "Input")]
    assume_human: bool,
    /// How the labelled items were picked: random, by_rating, by_rating:REVIEWER or by_label
    #[arg(long, value_name = "HOW", help_heading = "Input")]
    sampling: Option<String>,

    /// The settings file [default: quis.toml, if there is one]
    #[arg(long, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,
    /// Any setting, such as trust.min_answered=0.95
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Settings")]
    set: Vec<String>,
    /// How the labels become a verdict [default: nightly]
    #[arg(long, value_parser = ["nightly", "exact", "once", "point"], help_heading = "Settings")]
    rule: Option<String>,
    /// The weights of kappa on ordered scales [default: linear]
    #[arg(long, value_parser = ["unweighted", "linear", "quadratic"], help_heading = "Settings")]
    weights: Option<String>,
    /// The kappa that a reviewer has to reach [default: 0.6]
    #[arg(long, value_name = "KAPPA", allow_negative_numbers = true, help_heading = "Settings")]
    min_kappa: Option<f64>,
    /// The share of failures that a reviewer has to catch, such as 0.9
    #[arg(long, value_name = "SHARE", help_heading = "Settings")]
    min_caught: Option<f64>,
    /// The share of good items that a reviewer may flag, such as 0.1. With --min-caught it replaces kappa
    #[arg(long, value_name = "SHARE", help_heading = "Settings")]
    max_false_alarms: Option<f64>,
    /// The fewest human labels that can decide [default: 5]
    #[arg(long, value_name = "N", help_heading = "Settings")]
    min_human: Option<u32>,
    /// Show where each reviewer is weak, by the values of this field
    #[arg(long, value_name = "FIELD", help_heading = "Settings")]
    by: Vec<String>,
    /// Make this finding FAIL the run
    #[arg(long, value_name = "CODE", help_heading = "Settings")]
    fail_on: Vec<String>,

    /// The folder that keeps history, the baseline and the draws
    #[arg(long, value_name = "DIR", help_heading = "Nightly")]
    state: Option<PathBuf>,
    /// Block if the newest eval is older than this, such as 36h
    #[arg(long, value_name = "SPAN", help_heading = "Nightly")]
    max_age: Option<String>,
    /// The present, in ISO 8601 [default: now]
    #[arg(long, value_name = "TIME", help_heading = "Nightly")]
    as_of: Option<String>,

    /// The report folder [default: reports/latest]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out: Option<PathBuf>,
    /// Keep the verdict, but exit 0 on FAIL and BLOCKED
    #[arg(long, help_heading = "Output")]
    pub advisory: bool,
}

impl Options {
    /// For a command that takes no flag but `--config`.
    pub fn of_config(config: Option<PathBuf>) -> Self {
        Self { config, ..Self::default() }
    }

    pub fn config_path(&self) -> &Path {
        self.config.as_deref().unwrap_or(Path::new(DEFAULT_CONFIG))
    }

    fn has_settings_file(&self) -> bool {
        self.config.is_some() || self.config_path().exists()
    }

    /// The settings file, then `--set`, then the other flags, and then whatever else the inputs need to be read.
    pub fn settings(&self) -> Result<Settings> {
        let (base, occasion) = match self.has_settings_file() {
            true => (Settings::from_file(self.config_path())?, Occasion::WithSettings),
            false => (Settings::default(), Occasion::WithoutSettings),
        };
        let mut settings = self.over(base)?;
        if let Some(reading) = infer::of_places(&self.files, &settings, occasion)? {
            say(&reading, true);
            settings = reading.settings;
        }
        let is_jsonl = |path: &&PathBuf| path.extension().is_some_and(|it| it == "jsonl" || it == "ndjson");
        suggestions::note_inputs(Inputs {
            files: self.files.clone(),
            has_state: settings.state.is_some(),
            needs_label_file: !settings.gold.is_empty() && settings.gold.iter().filter(is_jsonl).count() != 1,
        });
        settings.supply_present(now);
        Ok(settings)
    }

    /// How the files are read under the flags alone, whatever a settings file says.
    pub fn reading_of_flags(&self) -> Result<Reading> {
        let reading = infer::of_places(&self.files, &self.over(Settings::default())?, Occasion::Always)?;
        let reading = reading.expect("the inputs are always looked into on this occasion");
        say(&reading, false);
        Ok(reading)
    }

    /// The names among a command's positional arguments, of which it takes at most `most`. The rest are files.
    ///
    /// Where the inputs are named in another way, the first arguments are names even if files are called the same.
    pub fn take_names(&mut self, own: impl IntoIterator<Item = String>, most: usize) -> Vec<String> {
        let own: Vec<_> = own.into_iter().collect();
        let has_inputs = !self.evals.is_empty() || !self.ratings.is_empty() || self.has_settings_file();
        if has_inputs && self.human_column.is_empty() && self.files.is_empty() && own.len() == most {
            return own;
        }
        let is_input = |word: &PathBuf| {
            let is_spelt_as_place = word.to_string_lossy().contains(['/', '*', '{', '#']);
            let is_found = || ingest::input::find_inputs(std::slice::from_ref(word), &Settings::default()).is_ok();
            word.is_file() || (is_spelt_as_place && is_found())
        };
        let mut names = Vec::new();
        for word in own.into_iter().map(PathBuf::from).chain(std::mem::take(&mut self.files)) {
            match names.len() < most && !is_input(&word) {
                true => names.push(word.to_string_lossy().into_owned()),
                false => self.files.push(word),
            }
        }
        names
    }

    fn over(&self, mut settings: Settings) -> Result<Settings> {
        let choices = [("format", &self.format), ("trust.rule", &self.rule), ("trust.weights", &self.weights)];
        let chosen = choices.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value.as_ref()?)));
        self.set.iter().cloned().chain(chosen).try_for_each(|assignment| settings.assign(&assignment))?;

        // --ratings holds both sides, so it takes the place of the file's evals, and the reverse.
        if !self.evals.is_empty() || !self.ratings.is_empty() || !self.files.is_empty() {
            (settings.evals, settings.ratings) = (self.evals.clone(), self.ratings.clone());
        }
        replace(&mut settings.gold, &self.gold);
        replace(&mut settings.items, &self.items);
        replace(&mut settings.human_columns, &self.human_column);
        replace(&mut settings.judge_columns, &self.judge_column);
        replace(&mut settings.by, &self.by);
        settings.fail_on.extend_from_slice(&self.fail_on);
        settings.provenance.assume_human |= self.assume_human;
        settings.provenance.sampling = self.sampling.clone().or(settings.provenance.sampling);
        settings.trust.min_kappa = self.min_kappa.unwrap_or(settings.trust.min_kappa);
        settings.trust.gives_min_kappa |= self.min_kappa.is_some();
        settings.trust.min_caught = self.min_caught.or(settings.trust.min_caught);
        settings.trust.max_false_alarms = self.max_false_alarms.or(settings.trust.max_false_alarms);
        settings.trust.min_human = self.min_human.map_or(settings.trust.min_human, u64::from);
        settings.out = self.out.clone().unwrap_or(settings.out);
        settings.encoding = self.encoding.clone().or(settings.encoding);
        settings.sheet = self.sheet.clone().or(settings.sheet);
        settings.state = self.state.clone().or(settings.state);
        settings.max_age = self.max_age.clone().or(settings.max_age);
        settings.as_of = self.as_of.clone().or(settings.as_of);
        Ok(settings)
    }
}

/// Says how the inputs are read, ahead of the work and only once, though a server reads them again and again.
fn say(reading: &Reading, with_command: bool) {
    static SAID: Once = Once::new();
    let mut lines = reading.lines.clone();
    if with_command && !reading.likely_people.is_empty() {
        let flags = reading.likely_people.iter().map(|name| format!(" --human-column {}", shell_word(name)));
        lines.push(format!("If people filled that in: {}{}", suggestions::command_line(), String::from_iter(flags)));
    }
    let shown: String = lines.iter().map(|line| plain(line) + "\n").collect();
    // There is nowhere to report a failure of standard error.
    SAID.call_once(|| drop(writeln!(std::io::stderr(), "{}", text::for_build_log(&shown))));
}

/// The flags of a command that needs only the state.
#[derive(Args)]
pub struct StateFolder {
    /// The folder that keeps history, the baseline and the draws [default: `state` in the settings]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// The settings file [default: quis.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl StateFolder {
    pub fn folder(self) -> Result<PathBuf> {
        let folder = match self.state {
            Some(folder) => Some(folder),
            None => {
                let options = Options::of_config(self.config);
                let file = options.has_settings_file().then(|| Settings::from_file(options.config_path()));
                file.transpose()?.and_then(|settings| settings.state)
            }
        };
        folder
            .ok_or_else(|| Error::usage("no state folder was named", "Pass --state DIR, or set `state` in quis.toml."))
    }
}

fn replace<T: Clone>(setting: &mut Vec<T>, flag: &[T]) {
    if !flag.is_empty() {
        *setting = flag.to_vec();
    }
}

/// The present, in ISO 8601 to the second.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// Reads the inputs, with a progress bar on a terminal.
pub fn read(settings: &Settings) -> Result<Dataset> {
    let plan = ingest::plan(settings)?;
    let bar = Bar::new(&plan);
    Dataset::read_planned(&plan, &settings.clone().validate()?, &|progress| bar.show(progress))
}

pub fn assess(settings: &Settings) -> Result<Assessment> {
    read(settings)?.assess()
}

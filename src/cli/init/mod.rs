//! `quis init`: works out how the user's files are to be read, and writes that as settings.
//!
//! ```text
//! inputs (columns → proposal) → survey (each file alone) → draft → trial (all together) → template
//! ```

mod columns;
mod draft;
mod hints;
mod inputs;
mod paths;
mod pattern;
mod proposal;
mod survey;
mod template;
mod trial;

use std::path::{Path, PathBuf};

use clap::Args;

use self::{
    draft::Draft,
    survey::FileSurvey,
    trial::{RowRead, TrialRun},
};

use super::{
    failure::{self, hold_off_interrupts},
    options::DEFAULT_CONFIG,
    reply::Reply,
};
use crate::{
    error::{Error, Result},
    render::terminal::plain,
    report::{Role, Verdict},
    settings::Settings,
    store, words,
};

/// Look at your files, say how they would be read, and write a commented quis.toml
#[derive(Args)]
#[command(after_help = "Example:\n  quis init logs/ labels.csv")]
pub struct Init {
    /// Files, folders or globs, of any role
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The settings file to write
    #[arg(long, value_name = "FILE", default_value = DEFAULT_CONFIG)]
    config: PathBuf,
    /// The encoding of text files that are not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Replace the settings file if it exists
    #[arg(long)]
    force: bool,
}

impl Init {
    pub fn run(self) -> Result<Reply> {
        if self.files.iter().any(|place| place == Path::new("-")) {
            return Err(Error::usage("a settings file cannot name standard input", "Save it to a file first."));
        }
        let base = Settings { encoding: self.encoding, ..Settings::default() }.validate()?;
        let inputs = inputs::propose(&self.files, &base)?;
        let files = inputs.iter().map(|input| FileSurvey::of(input, &base)).collect::<Result<Vec<_>>>()?;
        let mut draft = Draft::of(files.iter().map(|file| (file.role, &file.path, &file.proposal)));
        let trial = TrialRun::mend(&mut draft, &base)?;
        let advice: Vec<_> = files.iter().filter_map(|file| file.unmet_need(&draft)).chain(trial.advice()).collect();
        let rows = trial.rows();
        let shown = files.iter().map(describe).collect::<String>() + &preview(&rows, &advice);
        let name = self.config.display();
        if !self.force && self.config.symlink_metadata().is_ok() {
            let error = Error::usage(
                "it exists already, and was left as it is",
                "Pass --force to replace it, or --config to write another.",
            );
            return Ok(failure::reply(&error.at(name, None)).section("files", &files).prefaced(&shown));
        }
        // Paths in a settings file are relative to it.
        let is_beside = self.config.parent().is_none_or(|folder| folder.as_os_str().is_empty());
        let locate = |place: &Path| {
            if is_beside { place.into() } else { std::path::absolute(place).unwrap_or_else(|_| place.into()) }
        };
        let _writing = hold_off_interrupts();
        store::write_whole(&self.config, template::settings(&files, &draft, &trial, locate).as_bytes())?;
        let reason = format!("Wrote {name}. Read it, then try `quis run`.");
        Ok(Reply::new(Verdict::Pass, &reason)
            .with("config", name.to_string())
            .section("files", &files)
            .section("rows", &rows)
            .section("advice", &advice)
            .saying(format!("{shown}{}\n", plain(&reason))))
    }
}

fn describe(file: &FileSurvey) -> String {
    let mut lines = vec![format!(
        "{}: {} as {}, taken as {}",
        file.path.display(),
        words::count(file.rows, "row"),
        file.format,
        file.role
    )];
    let width = file.keys.iter().map(|key| key.key.chars().count()).max().unwrap_or(0).min(30);
    lines.extend(file.keys.iter().map(|key| {
        let meaning = match key.field {
            Some(field) if field.name() == key.key => field.meaning().into(),
            Some(field) => format!("{}: {}", field.name(), field.meaning()),
            None => "ignored".into(),
        };
        format!("  {:width$}  {meaning}, such as \"{}\"", key.key, key.example)
    }));
    for (what, names) in [
        ("reviewers", &file.reviewers),
        ("dimensions", &file.dimensions),
        ("versions", &file.versions),
        ("sources", &file.sources),
    ] {
        lines.push(format!("  {what}: {}", words::list_of(12, names)));
    }
    lines.extend(file.advice.iter().map(|advice| format!("  note: {advice}")));
    lines.iter().map(|line| plain(line) + "\n").collect::<String>() + "\n"
}

/// A table of the rows as they would be read, and then the advice.
fn preview(rows: &[RowRead], advice: &[String]) -> String {
    let cells = |row: &RowRead| {
        let or_blank = |name: &Option<String>| name.clone().unwrap_or_default();
        let side = if row.role == Role::Gold { "gold" } else { "evals" };
        let rating = row.rating.clone().unwrap_or_else(|| "(none)".into());
        [
            side.into(),
            row.item.clone(),
            or_blank(&row.reviewer),
            row.dimension.clone(),
            or_blank(&row.rubric_version),
            rating,
        ]
    };
    let heads = ["", "item", "reviewer", "dimension", "version", "rating"].map(String::from);
    let table: Vec<_> =
        std::iter::once(heads).chain(rows.iter().map(cells)).map(|row| row.map(|cell| plain(&cell))).collect();
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let mut shown = "The first rows, as they would be read:\n".to_owned();
    for row in &table {
        let padded: String =
            row.iter().enumerate().map(|(column, cell)| format!("  {cell:0$}", width(column))).collect();
        shown += &format!("{}\n", padded.trim_end());
    }
    shown + &advice.iter().map(|advice| format!("note: {}\n", plain(advice))).collect::<String>() + "\n"
}

mod survey;
mod template;

use std::path::{Path, PathBuf};

use clap::Args;
use survey::FileSurvey;

use super::{
    answer::Answer,
    failure::{self, hold_off_interrupts},
    options::DEFAULT_CONFIG,
};
use crate::{
    error::{Error, Result},
    render::terminal::plain,
    report::Verdict,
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
    /// Replace the settings file if it exists
    #[arg(long)]
    force: bool,
}

impl Init {
    pub fn run(self) -> Result<Answer> {
        if self.files.iter().any(|place| place == Path::new("-")) {
            return Err(Error::usage("a settings file cannot name standard input", "Save it to a file first."));
        }
        let files = self.files.iter().map(|place| FileSurvey::at(place)).collect::<Result<Vec<_>>>()?;
        let shown: String = files.iter().map(describe).collect();
        let name = self.config.display();
        if !self.force && self.config.symlink_metadata().is_ok() {
            let error = Error::usage(
                "it exists already, and was left as it is",
                "Pass --force to replace it, or --config to write another.",
            );
            return Ok(failure::answer(&error.at(name, None)).section("files", &files).prefaced(&shown));
        }
        // Paths in a settings file are relative to it.
        let is_beside = self.config.parent().is_none_or(|folder| folder.as_os_str().is_empty());
        let locate = |place: &Path| {
            if is_beside { place.into() } else { std::path::absolute(place).unwrap_or_else(|_| place.into()) }
        };
        let _writing = hold_off_interrupts();
        store::write_whole(&self.config, template::settings(&files, locate).as_bytes())?;
        let reason = format!("Wrote {name}. Read it, then try `quis run`.");
        Ok(Answer::new(Verdict::Pass, &reason)
            .with("config", name.to_string())
            .section("files", &files)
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
        let meaning = key.field.map_or("ignored".into(), |field| format!("{}: {}", field.name(), field.meaning()));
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

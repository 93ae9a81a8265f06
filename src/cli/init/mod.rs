//! `quis init`: writes down how `quis run` reads the same files with the same flags.

mod file;

use std::path::Path;

use clap::Args;
use serde_json::json;

use super::{
    failure::hold_off_interrupts,
    options::Options,
    reply::{Reply, style},
};
use crate::{
    dataset::Dataset,
    error::{Error, Result},
    ingest::infer::Kind,
    render::{
        document::{Badge, Page, findings},
        terminal::{self, plain},
    },
    report::{Severity, Verdict},
    store,
    words::shell_word,
};

/// Write how your files are read to quis.toml, so that later commands need no flags
#[derive(Args)]
#[command(after_help = "Examples:\n  quis init sheet.csv --human-column expert\n  quis init logs/ labels.csv")]
pub struct InitCommand {
    /// Replace the settings file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: Options,
}

impl InitCommand {
    pub fn run(self) -> Result<Reply> {
        let reading = self.options.reading_of_flags()?;
        let places = reading.inputs.iter().filter_map(|input| input.place.as_deref());
        if places.clone().next().is_none() {
            return Err(Error::usage("no file was named", "Name your files, as in `quis init sheet.csv`."));
        }
        if places.clone().any(|place| place == Path::new("-")) {
            return Err(Error::usage("a settings file cannot name standard input", "Save it to a file first."));
        }
        let path = self.options.config_path();
        let mut settings = reading.settings.clone();
        let mut trial = settings.clone();
        trial.supply_present(super::options::now);
        let assessment = Dataset::builder(&trial.validate()?).build()?.assess()?;
        let findings = assessment.report().findings.iter();
        let blockers: Vec<_> = findings.filter(|finding| finding.severity == Severity::Blocker).collect();

        // Paths in a settings file are relative to it.
        if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty()) {
            let anchor = |place: &mut std::path::PathBuf| *place = std::path::absolute(&place).unwrap_or(place.clone());
            Kind::ALL.into_iter().for_each(|kind| kind.places(&mut settings).iter_mut().for_each(anchor));
            settings.state.iter_mut().for_each(anchor);
        }
        let _writing = hold_off_interrupts();
        let text = file::text(&settings, &reading.likely_people)?;
        store::guard::write_settings(path, &text, self.force, assessment.report())?;

        let name = path.display().to_string();
        let flag = if path == Path::new(super::options::DEFAULT_CONFIG) {
            ""
        } else {
            &format!(" --config {}", shell_word(&name))
        };
        let reason = format!("Wrote {name}. Next: quis run{flag}");
        let files = reading.inputs.iter().map(|input| json!({"path": input.place, "role": input.kind}));
        let advice = blockers.iter().map(|finding| format!("{} {}", finding.message, finding.fix));
        let page = Page::new(Badge::plain("Wrote"), "", "", vec![findings::section(blockers.iter().copied())]);
        Ok(Reply::new(Verdict::Pass, &reason)
            .with("config", name)
            .section("files", Vec::from_iter(files))
            .section("advice", Vec::from_iter(advice))
            .saying(format!("{}{}\n", terminal::page(&page, style()), plain(&reason))))
    }
}

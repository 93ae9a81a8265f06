//! `quis disagreements`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{
    options::{self, Options},
    queue,
    reply::Reply,
};
use crate::{error::Result, questions::DisagreementsRequest, render::listings, report::ErrorKind};

/// Read the items on which a reviewer and people differ, missed failures first
#[derive(Args)]
#[command(
    after_help = "Examples:\n  quis disagreements sheet.csv --human-column expert\n  quis disagreements --reviewer skeptic --kind miss --jsonl examples.jsonl"
)]
pub struct DisagreementsCommand {
    /// Only this reviewer's, as REVIEWER or REVIEWER@VERSION [default: all that are in use]
    #[arg(long, value_name = "NAME")]
    reviewer: Option<String>,
    /// Only on this dimension
    #[arg(long, value_name = "NAME")]
    dimension: Vec<String>,
    /// Only the missed failures, or only the false alarms
    #[arg(long)]
    kind: Option<Kind>,
    /// Only the items with this value of a field, such as area=billing
    #[arg(long, value_name = "FIELD=VALUE", value_parser = queue::slice)]
    slice: Option<(String, String)>,
    /// The most to list [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Write them as JSON lines, as for few-shot examples or a prompt optimiser, and do not print them
    #[arg(long, value_name = "FILE")]
    jsonl: Option<PathBuf>,
    /// Write them as a spreadsheet, and do not print them
    #[arg(long, value_name = "FILE", conflicts_with = "jsonl")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Kind {
    Miss,
    #[value(alias = "false-alarm")]
    FalseAlarm,
}

impl DisagreementsCommand {
    pub fn run(self) -> Result<Reply> {
        let mut settings = self.options.settings()?;
        self.slice.iter().for_each(|(field, _)| settings.slice_by(field));
        let kind = self.kind.map(|kind| match kind {
            Kind::Miss => ErrorKind::Miss,
            Kind::FalseAlarm => ErrorKind::FalseAlarm,
        });
        let Self { reviewer, dimension: dimensions, slice, limit, .. } = self;
        let assessment = options::assess(&settings)?;
        let answer = assessment.disagreements(&DisagreementsRequest { reviewer, dimensions, kind, slice, limit });
        let all = &answer.section.disagreements;
        let briefly = || Reply::briefly(&answer, "listed");
        let reply = match (&self.jsonl, &self.csv) {
            // A mistyped name must not empty the file of the last run.
            _ if answer.section.compared == 0 => briefly(),
            (Some(path), _) => briefly().writing("jsonl", path, listings::disagreements_jsonl(all), &assessment)?,
            (_, Some(path)) => briefly().writing("csv", path, listings::disagreements_csv(all), &assessment)?,
            (None, None) => Reply::headed(&answer, "listed"),
        };
        Ok(reply.advisory(self.options.advisory))
    }
}

//! `quis run`.

use std::path::Path;

use clap::Args;

use super::{
    failure::{hold_off_interrupts, withdraw_report},
    options::{self, Options},
    reply::{Reply, style},
    suggestions,
};
use crate::{
    assessment::Assessment,
    error::{Error, ErrorCode, Result},
    render::{self, document::Page, terminal},
    report::Verdict,
    store,
};

/// Assess everything, and write the report folder
#[derive(Args)]
#[command(after_help = "Example:\n  quis run --evals logs/ --gold gold.jsonl --out reports/latest")]
pub struct RunCommand {
    #[command(flatten)]
    options: Options,
    /// Exit 0 if all that is missing is labels for a reviewer or version that has not been trusted yet
    #[arg(long, help_heading = "Nightly")]
    allow_waiting: bool,
}

impl RunCommand {
    pub fn run(self) -> Result<Reply> {
        let settings = self.options.settings()?;
        // A run that is killed cannot clean up after itself, so the last verdict is withdrawn before any work is done.
        let unfinished = Error::new(
            ErrorCode::Interrupted,
            "a run began and has not finished",
            "Wait for it to finish. If it was stopped, run it again.",
        );
        let writing = hold_off_interrupts();
        withdraw_report(&settings.out, &unfinished);
        drop(writing);
        Ok(publish(options::assess(&settings)?, &settings.out)?
            .allowing_waiting(self.allow_waiting)
            .advisory(self.options.advisory))
    }
}

/// Writes the report folder, records the run once that stands, and sums it up.
pub fn publish(assessment: Assessment, folder: &Path) -> Result<Reply> {
    // The process ends next, and freeing a large report piece by piece would only keep the user waiting.
    let report = &*Box::leak(Box::new(assessment.analysis.report()));
    // Only a state needs the rows again. Without one they are freed here, and the files are made in their memory.
    let to_record = assessment.evidence.state.is_some().then_some(assessment);
    let files = render::folder_with_commands(report, &suggestions::completed)?;
    let writing = hold_off_interrupts();
    store::folder::write(folder, &files, report)?;
    to_record.as_ref().map_or(Ok(()), Assessment::record)?;
    drop(writing);
    let cells = |verdict| report.trust.iter().filter(|cell| cell.gated && cell.verdict == verdict).count();
    let [json, page] = ["report.json", "report.html"].map(|name| folder.join(name).display().to_string());
    Ok(Reply::new(report.verdict, &report.reason)
        .blocked_by(report.blocked_by)
        .with("report", json)
        .section("next_step", &report.next_step)
        .section("cells", serde_json::json!({"pass": cells(Verdict::Pass), "fail": cells(Verdict::Fail), "blocked": cells(Verdict::Blocked)}))
        .section("findings", &report.findings)
        .saying(terminal::page(&Page::summary(report), style()))
        .saying(format!("Report   {}\n", terminal::plain(&page))))
}

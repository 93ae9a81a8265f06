use std::collections::BTreeSet;

use clap::Args;

use super::{
    answer::{Answer, style},
    options::{self, Options},
};
use crate::{error::Result, render::terminal, report::Verdict, words};

/// Compare rubric versions on the items that they share
#[derive(Args)]
#[command(after_help = "Example:\n  quis drift --from v1 --to v3 --evals logs/")]
pub struct Drift {
    /// The older version [default: each version against the one before]
    #[arg(long, requires = "to", value_name = "VERSION")]
    from: Option<String>,
    /// The newer version
    #[arg(long, requires = "from", value_name = "VERSION")]
    to: Option<String>,
    #[command(flatten)]
    options: Options,
}

impl Drift {
    pub fn run(self) -> Result<Answer> {
        let mut settings = self.options.settings()?;
        if self.from.is_some() {
            (settings.drift.from, settings.drift.to) = (self.from, self.to);
        }
        let report = options::assess(&settings)?.into_report();
        let verdicts = || report.drift.iter().map(|drift| drift.status.verdict());
        let verdict = Verdict::of_all(verdicts());
        let share = words::of(
            verdicts().filter(|&other| other == verdict).count() as u64,
            report.drift.len() as u64,
            "comparison",
        );
        let reason = match verdict {
            _ if report.drift.is_empty() => {
                let versions: BTreeSet<_> = report.trust.iter().map(|cell| &cell.cell.rubric_version).collect();
                format!(
                    "No reviewer has rated under two versions to compare. The versions are: {}.",
                    words::list_of(50, versions)
                )
            }
            Verdict::Pass => format!("The ratings are stable in {share}."),
            Verdict::Fail => format!("The ratings drifted or are unstable in {share}."),
            Verdict::Blocked => format!("The shared items cannot decide {share}."),
        };
        let shown = terminal::drift(&report.drift, style());
        Ok(Answer::focused(&report, verdict, reason, &shown)
            .section("drift", &report.drift)
            .advisory(self.options.advisory))
    }
}

use clap::Args;

use super::{
    answer::{Answer, style},
    options::{self, Options},
};
use crate::{error::Result, render::terminal, report::Verdict, settings::fold, words};

/// One reviewer's verdict, with the reason
#[derive(Args)]
#[command(after_help = "Example:\n  quis trust skeptic --evals logs/ --gold gold.jsonl")]
pub struct Trust {
    /// The reviewer's name
    reviewer: String,
    #[command(flatten)]
    options: Options,
}

impl Trust {
    pub fn run(self) -> Result<Answer> {
        let report = options::assess(&self.options.settings()?)?.into_report();
        let cells: Vec<_> =
            report.trust.iter().filter(|cell| fold(&cell.cell.reviewer) == fold(&self.reviewer)).collect();
        let mut choices: Vec<_> = report.trust.iter().map(|cell| &cell.cell.reviewer).collect();
        choices.dedup();
        let (verdict, reason) = match report.by_cells(&cells) {
            _ if cells.is_empty() => (
                Verdict::Blocked,
                format!(
                    "No row has the reviewer {}. The reviewers are: {}.",
                    self.reviewer,
                    words::list_of(50, choices)
                ),
            ),
            (verdict, reason, _) => (verdict, reason),
        };
        let shown = terminal::trust(&cells, report.policy.min_kappa, style());
        Ok(Answer::focused(&report, verdict, reason, &shown).section("trust", cells).advisory(self.options.advisory))
    }
}

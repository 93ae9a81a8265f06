use std::collections::BTreeSet;

use clap::Args;

use super::{
    answer::{Answer, style},
    options::{self, Options},
};
use crate::{
    error::Result,
    render::terminal,
    report::{Convergence, Verdict},
    words,
};

/// Whether review loops have settled
#[derive(Args)]
#[command(after_help = "Example:\n  quis converge --item pr-412 --evals logs/")]
pub struct Converge {
    /// Only this item's loops
    #[arg(long, value_name = "ID")]
    item: Option<String>,
    #[command(flatten)]
    options: Options,
}

impl Converge {
    pub fn run(self) -> Result<Answer> {
        let report = options::assess(&self.options.settings()?)?.into_report();
        let all = &report.convergence.windows;
        let section = Convergence::of(
            all.iter()
                .filter(|window| self.item.as_ref().is_none_or(|item| item.trim() == &*window.item))
                .cloned()
                .collect(),
        );
        let verdict = Verdict::of_all(section.windows.iter().map(|window| window.state.verdict()));
        let share = |loops| words::of(loops, section.loops, "loop");
        let reason = match (verdict, &self.item) {
            _ if all.is_empty() => "No item has scores in two or more rounds.".into(),
            (_, Some(item)) if section.loops == 0 => {
                let choices: BTreeSet<_> = all.iter().map(|window| &window.item).collect();
                format!(
                    "The item {item} has no scores in two or more rounds. The items that do are: {}.",
                    words::list_of(50, choices)
                )
            }
            (Verdict::Pass, _) => format!(
                "The score has settled in {}. That is a hint to stop, not evidence of quality.",
                share(section.converged)
            ),
            (Verdict::Fail, _) => {
                format!("The rounds ran out before the score settled in {}.", share(section.exhausted))
            }
            (Verdict::Blocked, _) => format!("The score has not settled yet in {}.", share(section.open)),
        };
        let shown = terminal::convergence(&section, style());
        Ok(Answer::focused(&report, verdict, reason, &shown)
            .section("convergence", section)
            .advisory(self.options.advisory))
    }
}

//! `quis converge`.

use clap::Args;

use super::{
    options::{self, Options},
    reply::{Reply, style},
};
use crate::{error::Result, render::terminal, report::Verdict};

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
    pub fn run(self) -> Result<Reply> {
        let answer = options::assess(&self.options.settings()?)?.converge(self.item.as_deref());
        let shown = terminal::convergence(&answer.section, style());
        // PASS would read as a verdict on the work.
        let word = if answer.verdict == Verdict::Pass { "Settled.".into() } else { answer.verdict.to_string() };
        Ok(Reply::headed(&answer, &shown, &word)
            .section("convergence", &answer.section)
            .advisory(self.options.advisory))
    }
}

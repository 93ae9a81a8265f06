//! `quis trust`.

use clap::Args;

use super::{
    options::{self, Options},
    reply::{Reply, style},
};
use crate::{error::Result, render::terminal};

/// One reviewer's verdict, with the reason
#[derive(Args)]
#[command(after_help = "Example:\n  quis trust skeptic --evals logs/ --gold gold.jsonl")]
pub struct TrustCommand {
    /// The reviewer's name
    reviewer: String,
    #[command(flatten)]
    options: Options,
}

impl TrustCommand {
    pub fn run(self) -> Result<Reply> {
        let settings = self.options.settings()?;
        let answer = options::assess(&settings)?.trust(&self.reviewer);
        let shown = terminal::trust(&answer.section, settings.trust.min_kappa, style());
        Ok(Reply::of(&answer, &shown).section("trust", &answer.section).advisory(self.options.advisory))
    }
}

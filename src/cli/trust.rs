//! `quis trust`.

use clap::Args;

use super::{
    options::{self, Options},
    reply::Reply,
};
use crate::error::{Error, Result};

/// One reviewer's verdict, with the reason
#[derive(Args)]
#[command(
    after_help = "Examples:\n  quis trust judge sheet.csv --human-column expert\n  quis trust skeptic --evals logs/ --gold gold.jsonl"
)]
pub struct TrustCommand {
    /// The reviewer's name
    reviewer: String,
    #[command(flatten)]
    options: Options,
    /// Exit 0 if all that is missing is labels for a reviewer or version that has not been trusted yet
    #[arg(long, help_heading = "Nightly")]
    allow_waiting: bool,
}

impl TrustCommand {
    pub fn run(mut self) -> Result<Reply> {
        let Some(reviewer) = self.options.take_names([self.reviewer], 1).pop() else {
            let fix = "Put its name after `trust`. `quis run` assesses every reviewer.";
            return Err(Error::usage("no reviewer was named", fix));
        };
        let settings = self.options.settings()?;
        let answer = options::assess(&settings)?.trust(&reviewer);
        Ok(Reply::of(&answer).allowing_waiting(self.allow_waiting).advisory(self.options.advisory))
    }
}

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
}

impl TrustCommand {
    pub fn run(mut self) -> Result<Reply> {
        let Some(reviewer) = self.options.take_names([self.reviewer], 1).pop() else {
            let fix = "Put its name after `trust`. `quis run` assesses every reviewer.";
            return Err(Error::usage("no reviewer was named", fix));
        };
        let settings = self.options.settings()?;
        let answer = options::assess(&settings)?.trust(&reviewer);
        Ok(Reply::of(&answer).advisory(self.options.advisory))
    }
}

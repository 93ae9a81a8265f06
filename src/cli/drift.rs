//! `quis drift`.

use clap::Args;

use super::{
    options::{self, Options},
    reply::Reply,
};
use crate::error::Result;

/// How a reviewer's ratings moved from one version to the next
#[derive(Args)]
#[command(after_help = "Example:\n  quis drift --from v1 --to v3 --evals logs/")]
pub struct DriftCommand {
    /// The older version [default: each version against the one before]
    #[arg(long, requires = "to", value_name = "VERSION")]
    from: Option<String>,
    /// The newer version
    #[arg(long, requires = "from", value_name = "VERSION")]
    to: Option<String>,
    #[command(flatten)]
    options: Options,
}

impl DriftCommand {
    pub fn run(self) -> Result<Reply> {
        let mut settings = self.options.settings()?;
        if self.from.is_some() {
            (settings.drift.from, settings.drift.to) = (self.from, self.to);
        }
        let answer = options::assess(&settings)?.drift();
        Ok(Reply::of(&answer).advisory(self.options.advisory))
    }
}

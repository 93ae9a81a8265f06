//! `quis converge`.

use clap::Args;

use super::{
    options::{self, Options},
    reply::Reply,
};
use crate::error::Result;

/// Whether the scores of work that is revised and reviewed in rounds have settled
#[derive(Args)]
#[command(after_help = "Example:\n  quis converge --item pr-412 --evals logs/")]
pub struct ConvergeCommand {
    /// Only this item's loops
    #[arg(long, value_name = "ID")]
    item: Option<String>,
    #[command(flatten)]
    options: Options,
}

impl ConvergeCommand {
    pub fn run(self) -> Result<Reply> {
        let answer = options::assess(&self.options.settings()?)?.converge(self.item.as_deref());
        Ok(Reply::headed(&answer, "settled").advisory(self.options.advisory))
    }
}

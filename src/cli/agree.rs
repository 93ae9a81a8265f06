//! `quis agree`.

use clap::Args;

use super::{
    options::{self, Options},
    reply::Reply,
};
use crate::{dataset::Dataset, error::Result, settings::Settings};

/// Whether the people who label agree with one another. It needs only their labels
#[derive(Args)]
#[command(after_help = "Example:\n  quis agree --gold labels/")]
pub struct AgreeCommand {
    #[command(flatten)]
    options: Options,
}

impl AgreeCommand {
    pub fn run(self) -> Result<Reply> {
        let answer = read(&self.options.settings()?)?.assess()?.agree();
        Ok(Reply::of(&answer).advisory(self.options.advisory))
    }
}

/// Reads the inputs as every command does, but needs no evals among them.
fn read(settings: &Settings) -> Result<Dataset> {
    if settings.gold.is_empty() || !settings.evals.is_empty() || !settings.ratings.is_empty() {
        return options::read(settings);
    }
    Dataset::builder(&settings.clone().validate()?).build()
}

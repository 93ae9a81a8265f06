//! `quis route`.

use std::path::PathBuf;

use clap::Args;

use super::{
    options::{self, Options},
    reply::Reply,
};
use crate::{error::Result, render::listings};

/// Find the rule that leaves the most items to the reviewers, while those can be trusted
#[derive(Args)]
#[command(after_help = "Example:\n  quis route --csv routes.csv --min-accuracy 0.95")]
pub struct RouteCommand {
    /// Write every judged item with its rating, which is empty where a person has to look
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// The share of exact agreement with people that those items have to reach too
    #[arg(long, value_name = "SHARE")]
    min_accuracy: Option<f64>,
    #[command(flatten)]
    options: Options,
}

impl RouteCommand {
    pub fn run(self) -> Result<Reply> {
        let mut settings = self.options.settings()?;
        settings.route.min_accuracy = self.min_accuracy.or(settings.route.min_accuracy);
        let assessment = options::assess(&settings)?;
        let answer = assessment.route();
        let mut reply = Reply::of(&answer);
        if let Some(path) = &self.csv {
            reply = reply.writing("csv", path, listings::routed_items_csv(assessment.routed_items()), &assessment)?;
        }
        Ok(reply.advisory(self.options.advisory))
    }
}

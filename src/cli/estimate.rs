//! `quis estimate`.

use clap::Args;

use super::{
    options::{self, Options},
    reply::Reply,
};
use crate::{error::Result, questions::EstimateRequest};

/// What people would have said of all the judged items, for each system, release or week
#[derive(Args)]
#[command(
    after_help = "Examples:\n  quis estimate --by week\n  quis estimate --by release --versus 2.0 2.1\n  quis estimate --dimension safety --at-least 0.95"
)]
pub struct EstimateCommand {
    /// Compare two slices of --by, and fail if people would rate B worse than A
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    versus: Vec<String>,
    /// Pass only if every slice is shown to reach this pass rate (0 to 1) or mean score
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = finite)]
    at_least: Option<f64>,
    /// Let a trusted reviewer's error rates serve every slice, even one with no labels
    #[arg(long)]
    assume_stable: bool,
    /// Only the items that were rated from this date or time on
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Correct only this reviewer's ratings, as REVIEWER or REVIEWER@VERSION
    #[arg(long, value_name = "NAME")]
    reviewer: Option<String>,
    /// Estimate only this dimension
    #[arg(long, value_name = "NAME")]
    dimension: Vec<String>,
    #[command(flatten)]
    options: Options,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it has to be a number, such as 0.9")
}

impl EstimateCommand {
    pub fn run(self) -> Result<Reply> {
        let request = EstimateRequest {
            reviewer: self.reviewer,
            dimensions: self.dimension,
            versus: self.versus.try_into().ok(),
            at_least: self.at_least,
            assume_stable: self.assume_stable,
            since: self.since,
        };
        let answer = options::assess(&self.options.settings()?)?.estimate(&request);
        // Without a bar, people would take PASS for a verdict on the work.
        let has_bar = request.versus.is_some() || request.at_least.is_some();
        Ok(Reply::headed(&answer, if has_bar { "PASS" } else { "done" }).advisory(self.options.advisory))
    }
}

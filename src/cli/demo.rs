//! `quis demo`.

use std::path::PathBuf;

use clap::Args;

use super::{reply::Reply, run::publish};
use crate::{
    dataset::Dataset,
    error::Result,
    ingest::{PlannedInput, input::Source},
    report::Role,
    settings::Settings,
};

const SETTINGS: &str = include_str!("../../data/quis.toml");
const INPUTS: [(&str, Role, &[u8]); 3] = [
    ("simulated/evals.jsonl", Role::Evals, include_bytes!("../../data/evals.jsonl")),
    ("simulated/gold.jsonl", Role::Gold, include_bytes!("../../data/gold.jsonl")),
    ("simulated/items.jsonl", Role::Items, include_bytes!("../../data/items.jsonl")),
];

/// Assess a built-in, simulated sample and write its report
#[derive(Args)]
pub struct DemoCommand {
    /// The report folder
    #[arg(long, value_name = "DIR", default_value = "quis-demo")]
    out: PathBuf,
}

impl DemoCommand {
    pub fn run(self) -> Result<Reply> {
        let config = Settings::from_toml(SETTINGS)?.validate()?;
        let plan = INPUTS.map(|(name, role, bytes)| PlannedInput::new(Source::memory(name, bytes), role));
        let assessment = Dataset::read_planned(&plan, &config, &|_| ())?.assess()?;
        Ok(publish(assessment, &self.out)?
            .saying("The sample is simulated, faults and all, so the demo exits 0 whatever the verdict.\n")
            .exiting(0))
    }
}

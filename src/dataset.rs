//! The rows of a run, owned together with the settings that they were read under.

use std::sync::Arc;

use crate::{
    error::Result,
    ingest::{self, PlannedInput, Progress, Rows},
    settings::Config,
};

/// Evals, gold and facts about items, read once and ready to be assessed. It is cheap to clone.
#[derive(Clone)]
pub struct Dataset {
    pub(crate) rows: Arc<Rows>,
    pub(crate) config: Config,
}

impl Dataset {
    /// Reads the inputs that `config` names.
    ///
    /// # Errors
    ///
    /// If an input cannot be read or is past a limit.
    pub fn read(config: &Config) -> Result<Self> {
        Self::read_planned(&ingest::plan(config)?, config, &|_| ())
    }

    pub(crate) fn read_planned(
        plan: &[PlannedInput],
        config: &Config,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Self> {
        Ok(Self { rows: Arc::new(ingest::read(plan, config, progress)?), config: config.clone() })
    }
}

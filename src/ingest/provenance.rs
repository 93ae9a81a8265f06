//! Who made a row.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::{
    error::{Error, Result},
    report::Role,
    settings::{Provenance, fold},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum MadeBy {
    Human,
    /// The row names a source that is not a human one.
    Machine,
    /// The row names no source.
    #[default]
    Unknown,
}

/// The provenance settings, ready to apply.
#[derive(Debug, Clone)]
pub struct ProvenanceRule {
    human_sources: GlobSet,
    assume_human: bool,
}

impl ProvenanceRule {
    pub fn new(settings: &Provenance) -> Result<Self> {
        let refuse = |cause| Error::settings(format!("provenance.human_sources: {cause}"), "Correct the pattern.");
        let mut patterns = GlobSetBuilder::new();
        for pattern in &settings.human_sources {
            patterns.add(GlobBuilder::new(&fold(pattern)).build().map_err(refuse)?);
        }
        Ok(Self { human_sources: patterns.build().map_err(refuse)?, assume_human: settings.assume_human })
    }

    pub fn is_human(&self, source: &str) -> bool {
        self.human_sources.is_match(fold(source))
    }

    pub fn made_by(&self, source: Option<&str>, role: Role) -> MadeBy {
        match source {
            Some(source) if self.is_human(source) => MadeBy::Human,
            Some(_) => MadeBy::Machine,
            None if self.assume_human && role == Role::Gold => MadeBy::Human,
            None => MadeBy::Unknown,
        }
    }
}

//! Who made a row.

use glob::Pattern;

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
    human_sources: Vec<Pattern>,
    assume_human: bool,
}

impl ProvenanceRule {
    pub fn new(settings: &Provenance) -> Result<Self> {
        let refuse = |cause| Error::settings(format!("provenance.human_sources: {cause}"), "Correct the pattern.");
        let patterns = settings.human_sources.iter().map(|pattern| Pattern::new(&fold(pattern)).map_err(refuse));
        Ok(Self { human_sources: patterns.collect::<Result<_>>()?, assume_human: settings.assume_human })
    }

    pub fn is_human(&self, source: &str) -> bool {
        let source = fold(source);
        self.human_sources.iter().any(|pattern| pattern.matches(&source))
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

//! The settings, in the form that reading applies them.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::{layout::Layouts, provenance::ProvenanceRule, spelling::DeclaredWords};
use crate::{
    error::Result,
    report::Role,
    settings::{Settings, extract_pattern, fold},
};

/// The rules that every chunk of every input is read by.
pub struct ReadRules<'a> {
    pub settings: &'a Settings,
    pub layouts: Arc<Layouts>,
    pub wide_layouts: Layouts,
    pub provenance: ProvenanceRule,
    pub declared_words: DeclaredWords,
    /// The pattern of `fields.extract`, for the evals and for the gold.
    pub patterns: [Option<Regex>; 2],
    /// Folded, as a row's status is.
    pub error_statuses: HashSet<String>,
    /// The dimension that each folded alias stands for.
    pub aliases: HashMap<String, &'a str>,
    /// A file that holds both sides has a column for each side's rating.
    pub column_for_each_side: bool,
}

impl<'a> ReadRules<'a> {
    pub fn new(settings: &'a Settings) -> Result<Self> {
        let layouts = Arc::new(Layouts::new(settings, false));
        let pattern = |role| layouts.of(role).mapping.extract.as_deref().map(extract_pattern).transpose();
        let mut aliases = HashMap::default();
        for (name, table) in &settings.dimensions {
            aliases.extend(table.aliases.iter().map(|alias| (fold(alias), name.as_str())));
        }
        Ok(Self {
            settings,
            patterns: [pattern(Role::Evals)?, pattern(Role::Gold)?],
            layouts,
            wide_layouts: Layouts::new(settings, true),
            provenance: ProvenanceRule::new(&settings.provenance)?,
            declared_words: DeclaredWords::new(settings),
            error_statuses: settings.error_statuses.iter().map(|status| fold(status)).collect(),
            aliases,
            column_for_each_side: settings.fields.has_column_for_each_side(),
        })
    }
}

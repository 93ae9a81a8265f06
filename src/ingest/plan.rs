//! Which inputs are read, in what order, and as what.

use foldhash::HashMap;

use super::input::{self, Source};
use crate::{
    error::{Error, Result},
    report::Role,
    settings::Settings,
};

#[derive(Debug, Clone)]
pub struct PlannedInput {
    pub source: Source,
    /// `None` for a file that holds both evals and gold, split by source.
    pub role: Option<Role>,
    /// It has a column for each rater.
    pub wide: bool,
}

impl PlannedInput {
    pub fn new(source: Source, role: Role) -> Self {
        Self { source, role: Some(role), wide: false }
    }
}

/// The inputs that the settings name. One that is named twice is read once.
pub fn plan(settings: &Settings) -> Result<Vec<PlannedInput>> {
    if settings.evals.is_empty() && settings.ratings.is_empty() {
        return Err(Error::usage(
            "no evals were named",
            "Pass --evals or --ratings, or run `quis init FILE…` to write a quis.toml.",
        ));
    }
    let wide = !settings.human_columns.is_empty() || !settings.judge_columns.is_empty();
    if wide && settings.ratings.is_empty() {
        return Err(Error::usage("rater columns were named, but no table", "Pass the table as --ratings."));
    }
    let mut plan: Vec<PlannedInput> = Vec::new();
    let mut positions = HashMap::default();
    for (places, role) in
        [(&settings.evals, Some(Role::Evals)), (&settings.ratings, None), (&settings.gold, Some(Role::Gold))]
    {
        for source in input::find(places)? {
            let position = *positions.entry(source.identity()).or_insert(plan.len());
            let wide = wide && role.is_none();
            match plan.get_mut(position) {
                Some(earlier) if earlier.role != role => (earlier.role, earlier.wide) = (None, earlier.wide || wide),
                Some(_) => {}
                None => plan.push(PlannedInput { source, role, wide }),
            }
        }
    }
    if let Some(both) = plan.iter().find(|planned| planned.role.is_none() && settings.provenance.assume_human) {
        let message = "assume_human cannot be used with a file that holds both evals and gold";
        return Err(
            Error::usage(message, "Give the human rows a source, or split the file.").at(&both.source.name, None)
        );
    }
    plan.extend(input::find(&settings.items)?.into_iter().map(|source| PlannedInput::new(source, Role::Items)));
    Ok(plan)
}

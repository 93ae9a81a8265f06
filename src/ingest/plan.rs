//! Which inputs are read, in what order, and as what.

use foldhash::HashMap;

use super::input::{self, Source};
use crate::{
    error::{Error, Result},
    report::Role,
    settings::{Settings, fold},
};

#[derive(Debug, Clone)]
pub struct PlannedInput {
    pub source: Source,
    /// `None` for a file that holds both evals and gold.
    pub role: Option<Role>,
    /// It has a column for each rater.
    pub wide: bool,
}

impl PlannedInput {
    pub fn new(source: Source, role: Role) -> Self {
        Self { source, role: Some(role), wide: false }
    }
}

/// The inputs of a run, under the setting that names each.
pub struct NamedSources {
    pub evals: Vec<Source>,
    pub ratings: Vec<Source>,
    pub gold: Vec<Source>,
    pub items: Vec<Source>,
}

/// The inputs that the settings name, which have to include evals or, since labelling can come first, items.
pub fn plan(settings: &Settings) -> Result<Vec<PlannedInput>> {
    if settings.evals.is_empty() && settings.ratings.is_empty() && settings.items.is_empty() {
        let fix = "Pass --evals or --ratings, or run `quis init FILE…` to write a quis.toml.";
        return Err(Error::usage("no evals were named", fix));
    }
    let find = |places| input::find_inputs(places, settings);
    let sources = NamedSources {
        evals: find(&settings.evals)?,
        ratings: find(&settings.ratings)?,
        gold: find(&settings.gold)?,
        items: find(&settings.items)?,
    };
    arrange(sources, settings)
}

fn names_raters(settings: &Settings) -> bool {
    !settings.human_columns.is_empty() || !settings.judge_columns.is_empty()
}

/// Puts the inputs in the order of reading. One that is named twice is read once, for both sides if need be.
pub fn arrange(sources: NamedSources, settings: &Settings) -> Result<Vec<PlannedInput>> {
    if names_raters(settings) && sources.ratings.is_empty() {
        return Err(Error::usage(
            "rater columns were named, but no input is a table with rows under them",
            "Name the table, as in `quis run sheet.csv`, and check that it has rows.",
        ));
    }
    let mut plan: Vec<PlannedInput> = Vec::new();
    let mut positions = HashMap::default();
    for (sources, role) in
        [(sources.evals, Some(Role::Evals)), (sources.ratings, None), (sources.gold, Some(Role::Gold))]
    {
        for source in sources {
            let position = *positions.entry(source.key()).or_insert(plan.len());
            let wide = role.is_none() && names_raters(settings);
            match plan.get_mut(position) {
                Some(earlier) if earlier.role != role => (earlier.role, earlier.wide) = (None, earlier.wide || wide),
                Some(_) => {}
                None => plan.push(PlannedInput { source, role, wide }),
            }
        }
    }
    let [evals_rows, gold_rows] = [Role::Evals, Role::Gold].map(|role| settings.fields.for_role(role).rows);
    if evals_rows != gold_rows {
        plan = plan.into_iter().flat_map(|planned| each_side_apart(planned, settings)).collect();
    }
    plan.iter().filter(|planned| planned.role.is_none()).try_for_each(|planned| check_both_sides(planned, settings))?;
    plan.extend(sources.items.into_iter().map(|source| PlannedInput::new(source, Role::Items)));
    Ok(plan)
}

/// Where the two sides' rows lie in different lists, a file that holds both is read once for each.
fn each_side_apart(planned: PlannedInput, settings: &Settings) -> Vec<PlannedInput> {
    let sides = [(Role::Evals, &settings.judge_columns), (Role::Gold, &settings.human_columns)];
    let is_there = |(role, columns): &(Role, &Vec<String>)| {
        planned.role.is_none_or(|own| own == *role) && !(planned.wide && columns.is_empty())
    };
    sides.into_iter().filter(is_there).map(|(role, _)| PlannedInput { role: Some(role), ..planned.clone() }).collect()
}

fn check_both_sides(planned: &PlannedInput, settings: &Settings) -> Result<()> {
    let is_judge = |name: &&String| settings.judge_columns.iter().any(|judge| fold(judge) == fold(name));
    let error = if settings.provenance.assume_human && (planned.wide || !settings.fields.has_column_for_each_side()) {
        let fix = "Give the human rows a source, or split the file. If each side has a column of its own, name it as \
                   `label` under [fields.evals] and under [fields.gold].";
        Error::usage("assume_human cannot be used with a file that holds both evals and gold", fix)
    } else if let Some(name) = settings.human_columns.iter().find(is_judge).filter(|_| planned.wide) {
        let message = format!("the column `{name}` is named as both a person's and a reviewer's");
        Error::usage(message, "Give it to --human-column or to --judge-column.")
    } else {
        return Ok(());
    };
    Err(error.at(&planned.source.name, None))
}

//! The columns of a wide table that look like a rater's, and that the settings do not name.

use super::{
    column::Column,
    hints::{split_version, words},
    naming, reviewers,
    surveyed::{RECORDS_GLANCED_AT, table_with_raters},
};
use crate::{
    ingest::{PlannedInput, survey},
    settings::Settings,
};

#[derive(Debug, Clone)]
pub struct UnreadColumn {
    pub input: String,
    pub name: String,
    /// It looks like people's labels, and no column is named as theirs.
    pub is_by_people: bool,
    /// It is named as an earlier version of a reviewer that is read, so it may show that the labels were tuned to.
    pub is_earlier_version: bool,
}

/// Those of the last wide table, which is the newest where each night has a file.
pub fn unread_columns(plan: &[PlannedInput], settings: &Settings) -> Vec<UnreadColumn> {
    let find = || {
        let source = &plan.iter().rfind(|planned| planned.wide)?.source;
        let sample = survey::sample(source, settings, RECORDS_GLANCED_AT).ok()?;
        let table = table_with_raters(&sample, &Vec::from_iter(settings.rater_columns()))?;
        let named = |names: &[String]| Vec::from_iter(names.iter().filter_map(|name| table.named(name)));
        let is_unread = |column: &&Column| {
            let mut known = settings.rater_columns().chain(settings.side_columns());
            !known.any(|name| column.is(name)) && !settings.fields.mappings().any(|(_, path)| column.is(path))
        };
        let unread = |columns: Vec<&Column>, is_by_people| {
            let describe = |it: &Column| UnreadColumn {
                input: source.name.clone(),
                name: it.path.clone(),
                is_by_people,
                is_earlier_version: settings.judge_columns.iter().any(|read| is_earlier_version(&it.path, read)),
            };
            columns.into_iter().filter(is_unread).map(describe).collect()
        };
        if settings.human_columns.is_empty() && settings.gold.is_empty() && plan.len() == 1 {
            return Some(unread(reviewers::likely_people(&table), true));
        }
        // Where people's labels are elsewhere or further down, the reviewers that are read show the scale.
        let people = named(&settings.human_columns);
        let is_filled = people.iter().any(|column| column.labels().next().is_some());
        let known = if is_filled { people.clone() } else { named(&settings.judge_columns) };
        let found = reviewers::on_scale(&table, &known).reviewers;
        let (_, unmatched) = naming::raters(&people, &found, &[]);
        let is_matched = |column: &&Column| unmatched.iter().all(|other| other.path != column.path);
        Some(unread(found.iter().copied().filter(is_matched).collect(), false))
    };
    find().unwrap_or_default()
}

/// Whether two columns are named as versions of one reviewer, of which `one` has the lower number or none.
fn is_earlier_version(one: &str, other: &str) -> bool {
    let [(stem, version), (other_stem, other_version)] = [one, other].map(split_version);
    let numbers = |version: Option<&str>| {
        let parts = version.unwrap_or_default().split(|letter: char| !letter.is_ascii_digit());
        Vec::from_iter(parts.filter_map(|digits| digits.parse::<u64>().ok()))
    };
    words(&stem) == words(&other_stem) && numbers(version) < numbers(other_version)
}

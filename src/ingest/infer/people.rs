//! Finds the people that the user named, as columns or as raters in rows.

use std::collections::BTreeSet;

use super::{Kind, reviewers, surveyed::Surveyed};
use crate::{
    error::{Error, Result},
    settings::{Field, Settings, fold},
    words::shell_word,
};

/// A column such as `label` may be in the reviews too, where no person filled it in.
pub fn keep_sheets_among_gold(inputs: &mut [Surveyed]) {
    let is_meant = |input: &Surveyed| input.seems_gold() || input.input.kind == Some(Kind::Ratings);
    let has_gold = inputs.iter().any(|input| input.is_sheet && is_meant(input));
    let has_others = inputs.iter().any(|input| input.is_sheet && input.input.kind != Some(Kind::Evals));
    for input in inputs {
        let is_log = input.tables.iter().any(|table| table.usual_ratings().next().is_some());
        let kind = input.input.kind;
        let is_other = kind == Some(Kind::Items) || (is_log && has_others && kind == Some(Kind::Evals));
        input.is_sheet &= !is_other && (is_meant(input) || !has_gold || !is_log);
    }
}

/// Replaces each name that the user gave by the columns that it stands for, or by a source if it is a rater in rows.
pub fn name_people(inputs: &[Surveyed], kinds: &mut [Kind], settings: &mut Settings) -> Result<()> {
    let sheets = || inputs.iter().filter(|input| input.is_sheet).flat_map(|input| &input.tables);
    let mut columns = Vec::new();
    let mut in_rows = Vec::new();
    for name in &settings.human_columns {
        let found: Vec<_> = sheets().flat_map(|table| reviewers::called(table, name)).collect();
        columns.extend(found.iter().map(|column| column.path.clone()));
        let raters = |(at, input): (usize, &Surveyed)| {
            let column =
                input.table(false)?.filled().find(|it| it.names_raters() && it.distinct().contains(&fold(name)))?;
            Some((at, column.path.clone()))
        };
        let table = sheets().next().or_else(|| inputs.iter().rev().find_map(|input| input.table(true)));
        match (inputs.iter().enumerate().find_map(raters), table) {
            _ if !found.is_empty() => {}
            (Some((at, column)), _) if sheets().next().is_none() => {
                kinds[at] = Kind::Ratings;
                settings.fields.all.extend([(Field::Source, column.clone()), (Field::Reviewer, column)]);
                in_rows.push(glob::Pattern::escape(name));
            }
            (_, Some(table))
                if inputs.iter().all(|input| input.input.sources.iter().all(|it| it.can_be_read_again())) =>
            {
                let owner = inputs.iter().find(|input| input.tables.iter().any(|own| std::ptr::eq(own, table)));
                let likely = reviewers::likely_people(table)
                    .first()
                    .map(|it| format!(", as with --human-column {}", shell_word(&it.path)));
                let message = format!("there is no column `{name}`. Its columns are: {}", table.column_names());
                let error = Error::usage(message, format!("Name one of them{}.", likely.unwrap_or_default()));
                return Err(error.at(owner.map(Surveyed::name).unwrap_or_default(), None));
            }
            _ => columns.push(name.clone()),
        }
    }
    let mut seen = BTreeSet::new();
    columns.retain(|column| seen.insert(fold(column)));
    settings.human_columns = columns;
    if !in_rows.is_empty() {
        settings.provenance.human_sources = in_rows;
    }
    Ok(())
}

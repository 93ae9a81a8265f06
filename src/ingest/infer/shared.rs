//! The settings that hold for several inputs at once: their ids, their fields and their names for a dimension.

use std::collections::BTreeSet;

use super::{column::Column, ids, naming, sides::Side, surveyed::Surveyed};
use crate::{
    report::Role,
    settings::{Field, Mapping, RATING_FIELDS, Settings, fold},
};

/// Makes the ids of the reviews meet those of the gold, where the two are in different inputs.
pub fn join_ids(sides: &mut [Side]) {
    let Some(gold) = sides.iter().position(|side| side.role == Role::Gold) else { return };
    for at in 0..sides.len() {
        let (reviews, labels) = (&sides[at], &sides[gold]);
        if reviews.role != Role::Evals || reviews.input == labels.input {
            continue;
        }
        let tables = [reviews.table, labels.table];
        let likely = || ids::likely(tables[0]).zip(ids::likely(tables[1])).map(<[_; 2]>::from);
        let Some(ids) = ids::shared(tables[0], tables[1]).or_else(likely) else { continue };
        let fields = [Field::Reviewer, Field::Dimension, Field::RubricVersion, Field::Round];
        let mut key = vec![ids[1]];
        key.extend(fields.into_iter().filter_map(|field| labels.mapping.column(tables[1], field)));
        let is_shared =
            |it: &&Column| tables[0].named(&it.path).is_some() && labels.ratings.iter().all(|own| own.path != it.path);
        let parts = match ids::differ_within(tables[1], &key, &labels.ratings) {
            true => ids::parts(tables[1], &key, &Vec::from_iter(tables[1].filled().filter(is_shared))),
            false => Vec::new(),
        };
        for (position, (table, id)) in [at, gold].into_iter().zip(tables.into_iter().zip(ids)) {
            let mapping = &mut sides[position].mapping;
            mapping.paths.retain(|field, path| *field != Field::Item && parts.iter().all(|part| part.path != *path));
            mapping.lists.remove(&Field::Item);
            if !parts.is_empty() {
                mapping.lists.insert(Field::Item, [id].iter().chain(&parts).map(|it| it.path.clone()).collect());
            } else if table.usual(Field::Item).is_none_or(|usual| usual.path != id.path) {
                mapping.paths.insert(Field::Item, id.path.clone());
            }
        }
    }
}

/// Sets `[fields]`. A mapping holds for every input of its role, so it has to suit them all. Returns what does not.
pub fn write_fields(sides: &[Side], inputs: &[Surveyed], settings: &mut Settings) -> Vec<String> {
    let mut notes = Vec::new();
    let mut of_role = |role| {
        let own: Vec<_> = sides.iter().filter(|side| side.role == role).collect();
        let mut merged = Mapping::default();
        for side in &own {
            merged.rows = merged.rows.or(side.mapping.rows.clone());
            merged.extract = merged.extract.or(side.mapping.extract.clone());
            for &field in Field::ALL.iter().filter(|&&field| side.mapping.maps(field)) {
                let has_other_key = |other: &&&Side| match other.mapping.maps(field) {
                    true => other.mapping.origin_of(field) != side.mapping.origin_of(field),
                    false => {
                        other.table.usual(field).is_some() && (!other.is_of_sheet || !RATING_FIELDS.contains(&field))
                    }
                };
                let paths: Vec<_> =
                    side.mapping.all_paths().filter(|it| it.0 == field).map(|it| it.1.to_owned()).collect();
                match own.iter().find(has_other_key) {
                    // With a list, a row that has only `item` is read too, as those of `quis label` are.
                    Some(other)
                        if field == Field::Item
                            && other.mapping.column(other.table, field).is_some_and(|it| it.is("item")) =>
                    {
                        merged.lists.insert(field, paths);
                    }
                    Some(other) if field != Field::Content && field != Field::Evidence => notes.push(format!(
                        "{} has its {} in {}, and {} has not. Give the two the same keys",
                        inputs[side.input].name(),
                        field.name(),
                        paths.join(", "),
                        inputs[other.input].name()
                    )),
                    Some(_) => {}
                    None if side.mapping.lists.contains_key(&field) => drop(merged.lists.insert(field, paths)),
                    None => merged.paths.extend(paths.into_iter().map(|path| (field, path))),
                }
            }
        }
        merged
    };
    let [mut evals, mut gold, items] = [Role::Evals, Role::Gold, Role::Items].map(&mut of_role);
    // A sheet is read as both sides, even if it holds only one, so the absent side has to find its rows too.
    let has = |role| sides.iter().any(|side| side.role == role);
    if sides.iter().any(|side| side.is_of_sheet) && !has(Role::Evals) {
        evals = gold.clone();
    } else if sides.iter().any(|side| side.is_of_sheet) && !has(Role::Gold) {
        gold.rows.clone_from(&evals.rows);
    }
    settings.fields.fill([evals, gold, items]);
    notes
}

/// Declares that two names, one on each side, are one dimension.
pub fn write_aliases(sides: &[Side], settings: &mut Settings) {
    let names = |role| {
        let own = sides.iter().filter(|side| side.role == role).flat_map(|side| side.dimensions.clone());
        Vec::from_iter(BTreeSet::from_iter(own))
    };
    let (reviewed, labelled) = (names(Role::Evals), names(Role::Gold));
    let is_declared = |settings: &Settings, name: &str| {
        let mut declared = settings.dimensions.iter().flat_map(|(name, table)| table.aliases.iter().chain([name]));
        declared.any(|other| fold(other) == fold(name))
    };
    for name in &labelled {
        let alias =
            naming::counterpart(name, &reviewed).filter(|alias| naming::counterpart(alias, &labelled) == Some(name));
        if let Some(alias) = alias.filter(|alias| fold(alias) != fold(name))
            && !is_declared(settings, name)
            && !is_declared(settings, alias)
        {
            settings.dimensions.entry(name.clone()).or_default().aliases.push(alias.clone());
        }
    }
}

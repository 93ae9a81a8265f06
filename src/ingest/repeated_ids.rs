//! Finds the keys that an item's id lacks: both sides repeat the id, and such a key tells the repeats apart.
//!
//! Rows keep only the fields that are read, so the inputs are read again with the suspect keys as slices. That happens
//! only if both sides repeat ids and share such keys, and for the evals only if a key tells the gold's repeats apart.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value;

use super::{
    Id, ItemId, OptionalField, PlannedInput, RowId, RowKind, Rows, read::read_rows, rows::MissingIdParts, survey,
};
use crate::{
    error::Result,
    limits,
    report::Role,
    settings::{Field, Settings, fold},
};

const RECORDS_SAMPLED: usize = 100;
const MOST_KEYS: usize = 4 * limits::SLICE_FIELDS;

/// Each key takes two slices, since the evals and the gold may have different names for it.
const KEYS_AT_ONCE: usize = limits::SLICE_FIELDS / 2;

/// A key's name in the evals, and in the gold.
type SharedKey = [String; 2];

/// A longer value is text, and no part of an id.
const LONGEST_VALUE: usize = 200;

/// Fields that are read, but that do not keep two rows from replacing each other.
const NOT_DISTINGUISHING: [Field; 7] =
    [Field::Model, Field::Author, Field::AuthorA, Field::AuthorB, Field::Group, Field::Item, Field::Draw];

pub fn find(plan: &[PlannedInput], settings: &Settings, rows: &Rows) -> Result<Option<MissingIdParts>> {
    // A list of one is the user's word that the id is whole.
    let is_declared_whole =
        settings.fields.for_role(Role::Evals).lists.get(&Field::Item).is_some_and(|parts| parts.len() == 1);
    let rated: Vec<_> = plan.iter().filter(|planned| planned.role != Some(Role::Items)).cloned().collect();
    if is_declared_whole || repeated(rows).is_empty() {
        return Ok(None);
    }
    let read_with = |plan: &[PlannedInput], keys: &[SharedKey]| {
        read_rows(plan, &Settings { by: keys.concat(), ..settings.clone() }, &|_| ())
    };
    let gold_plan: Vec<_> = rated.iter().filter(|planned| planned.role != Some(Role::Evals)).cloned().collect();
    let mut keys = Vec::new();
    for some in shared_keys(&rated, settings)?.chunks(KEYS_AT_ONCE) {
        let gold = read_with(&gold_plan, some)?;
        let splits_gold = |&(slice, _): &(usize, _)| gold.all_items().any(|item| people_tell_apart(&gold, item, slice));
        keys.extend(some.iter().enumerate().filter(splits_gold).map(|(_, key)| key.clone()));
    }
    keys.truncate(KEYS_AT_ONCE);
    Ok(if keys.is_empty() { None } else { pairing_keys(&read_with(&rated, &keys)?, &keys) })
}

/// The item's rows of one side that have a rating, in groups whose members would replace or outvote one another.
fn repeats(rows: &Rows, item: ItemId, on_side: fn(&RowKind) -> bool) -> Vec<Vec<RowId>> {
    let scope = |&row: &RowId| {
        let kind = rows.row_kind(row);
        let reviewer = kind.reviewer.filter(|_| kind.is_review());
        (reviewer, kind.dimension, kind.version, kind.order.map(|order| order as u8), rows.columns.round(row))
    };
    let mut own: Vec<_> =
        rows.of_item(item).filter(|&row| on_side(rows.row_kind(row)) && rows.row_kind(row).has_value()).collect();
    own.sort_by_key(scope);
    own.chunk_by(|a, b| scope(a) == scope(b)).filter(|group| group.len() > 1).map(Vec::from).collect()
}

/// The items that both sides repeat.
fn repeated(rows: &Rows) -> Vec<ItemId> {
    let is_repeated = |&item: &ItemId| {
        rows.of_item(item).filter(|&row| rows.row_kind(row).is_human_gold()).nth(1).is_some()
            && [RowKind::is_human_gold, RowKind::is_review]
                .into_iter()
                .all(|side| !repeats(rows, item, side).is_empty())
    };
    (0..rows.items.len()).into_par_iter().map(ItemId::at).filter(is_repeated).collect()
}

/// The row's value of the key at this position, under its own side's name for it.
fn value(rows: &Rows, row: RowId, key: usize) -> Option<u64> {
    rows.columns.optional(row, OptionalField::Slice(2 * key + usize::from(rows.row_kind(row).role == Role::Gold)))
}

fn values(rows: &Rows, group: &[RowId], key: usize) -> BTreeSet<u64> {
    group.iter().filter_map(|&row| value(rows, row, key)).collect()
}

/// Whether people's labels on the item differ between values of the key. If they never do, the key more likely
/// counts runs on one item, and splitting by it would count each label several times.
fn people_tell_apart(rows: &Rows, item: ItemId, slice: usize) -> bool {
    let rating = |row: RowId| (rows.row_kind(row).word, rows.columns.score(row));
    let differs = |group: &Vec<RowId>| {
        values(rows, group, slice).len() > 1 && group.iter().any(|&row| rating(row) != rating(group[0]))
    };
    repeats(rows, item, RowKind::is_human_gold).iter().any(differs)
}

/// Those of `keys`, which `rows` have as slices, that pair the two sides' repeats on most of the repeated items.
fn pairing_keys(rows: &Rows, keys: &[SharedKey]) -> Option<MissingIdParts> {
    let items = repeated(rows);
    let of_side = |item, side| repeats(rows, item, side).concat();
    let pairs = |item: ItemId, slice: usize| {
        let of_gold = values(rows, &of_side(item, RowKind::is_human_gold), slice);
        repeats(rows, item, RowKind::is_review)
            .iter()
            .any(|group| values(rows, group, slice).intersection(&of_gold).count() > 1)
    };
    let distinct_ids = |slices: &[usize]| {
        let id = |row| Vec::from_iter(slices.iter().map(|&slice| value(rows, row, slice)));
        items
            .iter()
            .map(|&item| BTreeSet::from_iter(of_side(item, RowKind::is_human_gold).into_iter().map(id)).len())
            .sum::<usize>()
    };
    let (mut chosen, mut split) = (Vec::new(), BTreeSet::new());
    for slice in 0..keys.len() {
        let paired: Vec<_> = items.iter().copied().filter(|&item| pairs(item, slice)).collect();
        // A key that only says again what another does is left out.
        let adds = || distinct_ids(&[&chosen[..], &[slice]].concat()) > distinct_ids(&chosen);
        if paired.len() > 1 && 2 * paired.len() >= items.len() && adds() {
            chosen.push(slice);
            split.extend(paired);
        }
    }
    Some(MissingIdParts {
        first_item: rows.items.name(*split.first()?).into(),
        keys: [0, 1].map(|side| chosen.iter().map(|&slice| keys[slice][side].clone()).collect()),
        items: split.len() as u64,
    })
}

/// The keys that the first input of each side has, and that neither side reads as something that tells rows apart.
///
/// Two keys are taken for one if they have the same name, or hold the same word.
fn shared_keys(plan: &[PlannedInput], settings: &Settings) -> Result<Vec<SharedKey>> {
    let keys_of = |role| -> Result<Vec<SampledKey>> {
        let Some(first) = plan.iter().find(|planned| planned.role.is_none_or(|own| own == role)) else {
            return Ok(Vec::new());
        };
        let mut keys: Vec<_> =
            first.source.path_values.iter().map(|value| (value.name.clone(), BTreeSet::new())).collect();
        for record in survey::sample(&first.source, settings, RECORDS_SAMPLED)?.records {
            collect_keys(&record, "", &mut keys);
        }
        Ok(keys)
    };
    let is_read = |key: &String| {
        let key = fold(key);
        let is_usual =
            |field: &&Field| field.candidates().contains(&key.as_str()) && !NOT_DISTINGUISHING.contains(field);
        let mut mapped = settings
            .fields
            .mappings()
            .filter(|(field, _)| *field == Field::Item || !NOT_DISTINGUISHING.contains(field));
        let mut raters = settings.rater_columns().chain(settings.side_columns());
        Field::ALL.iter().any(|field| is_usual(&field))
            || mapped.any(|(_, path)| fold(path) == key)
            || raters.any(|name| fold(name) == key)
    };
    let [mut of_evals, mut of_gold] = [keys_of(Role::Evals)?, keys_of(Role::Gold)?];
    [&mut of_evals, &mut of_gold].into_iter().for_each(|keys| keys.retain(|(key, _)| !is_read(key)));
    let counterpart = |(key, words): &SampledKey| {
        let same_name = of_gold.iter().find(|(other, _)| fold(other) == fold(key));
        let (other, _) = same_name.or_else(|| of_gold.iter().find(|(_, theirs)| !theirs.is_disjoint(words)))?;
        Some([key.clone(), if same_name.is_some() { key } else { other }.clone()])
    };
    Ok(of_evals.iter().filter_map(counterpart).take(MOST_KEYS).collect())
}

/// A dotted path, and the words that it holds in the first records.
type SampledKey = (String, BTreeSet<String>);

/// Adds the dotted paths of the short values. Within a list they start anew, as they do for nested rows.
fn collect_keys(value: &Value, path: &str, keys: &mut Vec<SampledKey>) {
    match value {
        Value::Object(members) => {
            for (key, member) in members {
                collect_keys(member, &if path.is_empty() { key.clone() } else { format!("{path}.{key}") }, keys);
            }
        }
        Value::Array(elements) => {
            elements.iter().take(RECORDS_SAMPLED).for_each(|element| collect_keys(element, "", keys))
        }
        Value::String(text) if text.len() > LONGEST_VALUE => {}
        _ if path.is_empty() => {}
        _ => {
            let word = value.as_str().filter(|text| text.contains(char::is_alphabetic)).map(fold);
            match keys.iter().position(|(key, _)| key == path) {
                Some(known) => keys[known].1.extend(word),
                None if keys.len() < survey::MOST_KEYS => keys.push((path.into(), word.into_iter().collect())),
                None => {}
            }
        }
    }
}

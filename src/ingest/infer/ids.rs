//! Which columns say what was rated.

use std::collections::{BTreeMap, BTreeSet};

use super::{column::Column, hints::Hint, table::Table};
use crate::{settings::Field, words::loose_id};

/// Two columns are taken for the two sides' ids only if they share this many values.
const FEWEST_SHARED: usize = 5;

const MOST_PARTS: usize = 4;

/// The column of ids: one under a usual key, or else the one whose name suggests it and whose values differ most.
pub fn likely(table: &Table) -> Option<&Column> {
    let nested = || table.with_field(Field::Item).next();
    let is_named_so =
        |column: &&Column| column.field.is_none() && Hint::ID.fits(&column.path) && !column.names_raters();
    let rank = |column: &&Column| {
        let is_of_the_row = ["index", "call", "request"].iter().any(|word| column.path.to_lowercase().contains(word));
        (!is_of_the_row, column.distinct().len())
    };
    let by_name = || Vec::from_iter(table.filled().filter(is_named_so)).into_iter().rev().max_by_key(rank);
    table.usual(Field::Item).or_else(nested).or_else(by_name)
}

/// The columns of two tables that have the most values in common, unless their likely ids have some.
pub fn shared<'t>(reviews: &'t Table, gold: &'t Table) -> Option<[&'t Column; 2]> {
    let values = |column: &Column| BTreeSet::from_iter(column.distinct().iter().map(|id| loose_id(id)));
    if likely(reviews).zip(likely(gold)).is_some_and(|(one, other)| !values(one).is_disjoint(&values(other))) {
        return None;
    }
    let may_be_id = |column: &&Column| {
        let is_measure = Hint::MEASURE.fits(&column.path) && !Hint::ID.fits(&column.path);
        column.field.is_none_or(|field| field == Field::Item) && !column.may_hold_ratings() && !is_measure
    };
    let possible = |table: &'t Table| Vec::from_iter(table.filled().filter(may_be_id).map(|it| (it, values(it))));
    let (of_reviews, of_gold) = (possible(reviews), possible(gold));
    let pairs = of_reviews.iter().flat_map(|(one, ids)| {
        of_gold.iter().map(move |(other, theirs)| (ids.intersection(theirs).count(), [*one, *other]))
    });
    let (count, best) = pairs.rev().max_by_key(|(count, _)| *count)?;
    // A category has few values beside its rows, and so is no id.
    (count >= FEWEST_SHARED && 20 * count >= gold.length).then_some(best)
}

/// The columns among `free` that tell apart the rows which `key` does not.
pub fn parts<'t>(table: &'t Table, key: &[&'t Column], free: &[&'t Column]) -> Vec<&'t Column> {
    let is_category = |column: &&Column| {
        let is_scalar = |cell: &Option<serde_json::Value>| cell.as_ref().is_some_and(|it| !it.is_array());
        let is_read = column.field.is_some_and(|field| !matches!(field, Field::Model | Field::Item | Field::Author));
        // A label that is corrected later is still about the same item.
        let is_of_the_item = !is_read && !Hint::OCCASION.fits(&column.path) && !column.is_prose();
        is_of_the_item && column.cells.iter().all(is_scalar) && 2 * column.distinct().len() <= table.length
    };
    let free: Vec<_> = free.iter().copied().filter(is_category).collect();
    let mut parts = Vec::new();
    while parts.len() < MOST_PARTS {
        let before = repeats(table, &[key, &parts].concat());
        let left = |column: &'t Column| repeats(table, &[key, &parts, &[column]].concat());
        let best = free.iter().copied().filter(|_| before > 0).min_by_key(|&column| left(column));
        let Some(best) = best.filter(|&best| 10 * left(best) <= 9 * before) else { break };
        parts.push(best);
    }
    parts
}

/// How many rows have the same `key` as an earlier one.
pub fn repeats(table: &Table, key: &[&Column]) -> usize {
    table.length - groups(table, key).len()
}

/// Whether one of `columns` ever differs between rows that have the same `key`.
pub fn differ_within(table: &Table, key: &[&Column], columns: &[&Column]) -> bool {
    let differ = |rows: &Vec<usize>, column: &Column| {
        BTreeSet::from_iter(rows.iter().filter_map(|&row| column.ratings[row].as_ref())).len() > 1
    };
    groups(table, key).iter().any(|rows| columns.iter().any(|column| differ(rows, column)))
}

fn groups(table: &Table, key: &[&Column]) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in 0..table.length {
        groups.entry(Vec::from_iter(key.iter().map(|column| column.text_at(row)))).or_default().push(row);
    }
    groups.into_values().collect()
}

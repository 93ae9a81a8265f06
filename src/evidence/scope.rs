//! The part of the work that a reviewer is declared to rate.

use std::fmt;

use crate::{
    ingest::ItemId,
    ratings::{Cell, Ratings, Slicer},
    settings::fold,
};

/// For each of some fields, the values that a reviewer's items have.
pub struct Scope<'a>(Vec<(&'a str, Option<Slicer>, Vec<String>)>);

impl<'a> Scope<'a> {
    /// `None` unless `trust.scope` names the cell's reviewer.
    pub fn of(ratings: &'a Ratings, cell: &Cell) -> Option<Self> {
        let reviewer = &ratings.rows.vocabulary.reviewers[cell.reviewer];
        let (_, fields) = ratings.settings.trust.scope.iter().find(|(name, _)| fold(name) == fold(reviewer))?;
        Some(Self(
            fields.iter().map(|(field, values)| (&**field, Slicer::named(ratings, field), values.names())).collect(),
        ))
    }

    /// An item is in the scope unless some row gives it another value, so that a missing field excuses nothing.
    pub fn holds(&self, ratings: &Ratings, item: ItemId) -> bool {
        self.0.iter().all(|(_, slicer, values)| {
            let Some(slicer) = slicer else { return true };
            let key = ratings.rows.of_item(item).find_map(|row| slicer.key(ratings, item, row));
            key.is_none_or(|key| values.iter().any(|value| slicer.is_named(ratings, key, value)))
        })
    }
}

impl fmt::Display for Scope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let conditions = self.0.iter().map(|(field, _, values)| format!("{field} = {}", values.join(" or ")));
        f.write_str(&Vec::from_iter(conditions).join(" and "))
    }
}

//! Lets people label items that no reviewer has rated yet.
//!
//! The queue, its scales and its second opinions are all drawn from cells. So where there are only items, a copy of the
//! rows gets one stand-in review of each item on each dimension. That copy is for labelling, and is never assessed.

use std::{collections::BTreeMap, sync::Arc};

use super::Ratings;
use crate::{
    error::Result,
    ingest::{DimensionId, RoundAndTime, RowKind, UnpackedRow},
    report::Role,
    settings::Literal,
};

impl Ratings {
    /// Whether the inputs are items, and perhaps their labels, with no evals beside them.
    pub fn has_only_items(&self) -> bool {
        let roles = || self.rows.inputs.iter().map(|input| input.role);
        roles().any(|role| role == Some(Role::Items)) && roles().all(|role| role.is_some_and(|it| it != Role::Evals))
    }

    /// A copy in which each item waits for a label on the dimensions that the settings declare, that the gold has or
    /// that are `wanted`. With none of those, the one question is whether it passes.
    pub fn with_stand_in_reviews(&self, wanted: &[String]) -> Result<Self> {
        let (rows, mut edit) = (&self.rows, self.rows.edit());
        // A rating that people have given leaves an inferred scale as it is.
        let as_given = |row| RowKind { word: rows.row_kind(row).word, ..RowKind::default() };
        let given =
            self.gold.votes().iter().map(|vote| (vote.dimension, (as_given(vote.row), rows.columns.score(vote.row))));
        let mut ratings: BTreeMap<DimensionId, _> = given.collect();

        let declared = self.settings.dimensions.keys().filter(|name| *name != "*");
        let mut unlabelled: Vec<_> =
            declared.chain(wanted).map(|name| edit.vocabulary.dimensions.intern(name)).collect();
        if unlabelled.is_empty() && ratings.is_empty() {
            unlabelled.push(rows.unnamed.dimension);
        }
        for dimension in unlabelled {
            let declared = self.settings.dimension(&edit.vocabulary.dimensions[dimension], None);
            let score = declared.range.map(|[_, high]| high);
            let label = declared.labels.iter().flatten().next().map_or("pass".into(), Literal::to_string);
            let word = score.is_none().then(|| edit.vocabulary.labels.intern(&label));
            ratings.entry(dimension).or_insert((RowKind { word, ..RowKind::default() }, score));
        }

        for item in rows.all_items() {
            let Some(origin) = rows.of_item(item).filter(|&row| rows.row_kind(row).role == Role::Items).last() else {
                continue;
            };
            edit.added.extend(ratings.iter().map(|(&dimension, &(rating, score))| UnpackedRow {
                item,
                origin,
                row_kind: RowKind { role: Role::Evals, dimension: Some(dimension), ..rating },
                round_and_time: RoundAndTime::new(None, None),
                score,
            }));
        }
        Self::new(&Arc::new(edit.finish(Some)), &self.settings, &[])
    }
}

//! Rows that would replace one another, though they may not be about the same thing.

use std::collections::BTreeMap;

use crate::ingest::{Detail, ItemId, RowId, Rows};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// They differ in a later candidate for the item's id.
    Item,
    /// They have no reviewer, and differ in `model`.
    Reviewer,
    /// They differ in their rating, and a round or time that would say which is last cannot be read.
    Sequence,
}

/// How often each doubt arose, and the first item on which it did.
#[derive(Debug, Clone, Default)]
pub struct Doubts(pub BTreeMap<Doubt, (u64, ItemId)>);

impl Doubts {
    pub fn compare(&mut self, rows: &Rows, item: ItemId, earlier: RowId, later: RowId) {
        fn differ<T: PartialEq>([a, b]: [Option<T>; 2]) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        let both = [earlier, later];
        let (shapes, moments) = (both.map(|row| rows.shape(row)), both.map(|row| rows.columns.moment(row)));
        let same_round = moments[0].round() == moments[1].round();
        let rating = |row| (rows.shape(row).word, rows.columns.score(row), rows.shape(row).errored);
        for (doubt, arises) in [
            (Doubt::Item, same_round && differ(both.map(|row| rows.columns.detail(row, Detail::OtherIds)))),
            (Doubt::Reviewer, differ(shapes.map(|shape| shape.model.filter(|_| shape.reviewer.is_none())))),
            (
                Doubt::Sequence,
                same_round && moments.iter().any(|moment| moment.in_doubt) && rating(earlier) != rating(later),
            ),
        ] {
            if arises {
                self.0.entry(doubt).or_insert((0, item)).0 += 1;
            }
        }
    }

    /// Whether these rows could give rise to any doubt. Most cannot, and need no comparing.
    pub fn are_possible(rows: &Rows) -> bool {
        rows.columns.any(Detail::OtherIds)
            || rows.inputs.iter().any(|input| input.notes.all().next().is_some())
            || rows.vocabulary.shapes().iter().any(|shape| shape.reviewer.is_none() && shape.model.is_some())
    }

    pub fn append(&mut self, later: &Self) {
        for (doubt, (count, item)) in &later.0 {
            self.0.entry(*doubt).or_insert((0, *item)).0 += count;
        }
    }
}

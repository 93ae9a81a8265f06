//! Rows that would replace one another, though they may not be about the same thing.

use std::collections::BTreeMap;

use crate::ingest::{ItemId, OptionalField, RowId, Rows};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ambiguity {
    /// They differ in a later candidate for the item's id.
    Item,
    /// They have no reviewer, and differ in `model`.
    Reviewer,
    /// They differ in their rating, and a round or time that would say which is last cannot be read.
    Sequence,
}

/// How often each doubt arose, and the first item on which it did.
#[derive(Debug, Clone, Default)]
pub struct Ambiguities(pub BTreeMap<Ambiguity, (u64, ItemId)>);

impl Ambiguities {
    pub fn compare(&mut self, rows: &Rows, item: ItemId, earlier: RowId, later: RowId) {
        fn differ<T: PartialEq>([a, b]: [Option<T>; 2]) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        let both = [earlier, later];
        let (row_kinds, moments) =
            (both.map(|row| rows.row_kind(row)), both.map(|row| rows.columns.round_and_time(row)));
        let same_round = moments[0].round() == moments[1].round();
        let rating = |row| (rows.row_kind(row).word, rows.columns.score(row), rows.row_kind(row).errored);
        for (ambiguity, arises) in [
            (
                Ambiguity::Item,
                same_round && differ(both.map(|row| rows.columns.optional(row, OptionalField::OtherIds))),
            ),
            (
                Ambiguity::Reviewer,
                differ(row_kinds.map(|row_kind| row_kind.model.filter(|_| row_kind.reviewer.is_none()))),
            ),
            (
                Ambiguity::Sequence,
                same_round
                    && moments.iter().any(|round_and_time| round_and_time.in_doubt)
                    && rating(earlier) != rating(later),
            ),
        ] {
            if arises {
                self.0.entry(ambiguity).or_insert((0, item)).0 += 1;
            }
        }
    }

    /// Whether these rows could give rise to any doubt. Most cannot, and need no comparing.
    pub fn are_possible(rows: &Rows) -> bool {
        rows.columns.any(OptionalField::OtherIds)
            || rows.inputs.iter().any(|input| input.notes.all().next().is_some())
            || rows
                .vocabulary
                .row_kinds()
                .iter()
                .any(|row_kind| row_kind.reviewer.is_none() && row_kind.model.is_some())
    }

    pub fn append(&mut self, later: &Self) {
        for (ambiguity, (count, item)) in &later.0 {
            self.0.entry(*ambiguity).or_insert((0, *item)).0 += count;
        }
    }
}

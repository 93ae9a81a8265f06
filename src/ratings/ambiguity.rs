//! Detects rows with the same key that may belong to different items or reviewers.

use std::collections::BTreeMap;

use crate::{
    ingest::{Id, ItemId, OptionalField, RowId, Rows},
    report::Role,
};

/// Fewer replaced rows than this are taken for retries, however small the files are.
const FEWEST_REPLACED: u64 = 5;

/// Why a row that replaces another may not be a later rating of the same thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ambiguity {
    /// The two differ in a later candidate for the item's id.
    Item,
    /// The two have no reviewer, and differ in `model`.
    Reviewer,
    /// The two have no reviewer and are in different files, and one file replaces much of another in this way.
    File,
    /// The two differ in their rating, and a round or time that would say which is last cannot be read.
    Sequence,
}

/// How often something happened, and the first item that it happened to.
pub type Occurrences = (u64, ItemId);

/// The ambiguous replacements that have been seen so far.
#[derive(Debug, Clone, Default)]
pub struct Ambiguities {
    counts: BTreeMap<Ambiguity, Occurrences>,
    /// For each input, the ratings without a reviewer that another input replaced, with no time or round between them.
    replaced: BTreeMap<usize, Occurrences>,
    /// Whether any of those replacements changed a rating. A mere copy of a file does no harm.
    changed_a_rating: bool,
}

impl Ambiguities {
    /// Whether these rows could be ambiguous at all. Most cannot, and need no comparing.
    pub fn are_possible(rows: &Rows) -> bool {
        let unnamed = rows.vocabulary.row_kinds().iter().filter(|kind| kind.reviewer.is_none());
        let eval_files = rows.inputs.iter().filter(|input| input.role.is_none_or(|role| role == Role::Evals)).count();
        rows.columns.any(OptionalField::OtherIds)
            || rows.inputs.iter().any(|input| input.notes.all().next().is_some())
            || unnamed.into_iter().any(|kind| kind.model.is_some() || (kind.is_review() && eval_files > 1))
    }

    /// Takes note of whatever is ambiguous in `later` replacing `earlier`.
    pub fn compare(&mut self, rows: &Rows, item: ItemId, earlier: RowId, later: RowId) {
        fn differ<T: PartialEq>([a, b]: [Option<T>; 2]) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        let both = [earlier, later];
        let (kinds, times) = (both.map(|row| rows.row_kind(row)), both.map(|row| rows.columns.round_and_time(row)));
        let rating = |row| (rows.row_kind(row).word, rows.columns.score(row), rows.row_kind(row).errored);
        let (same_round, same_rating) = (times[0].round() == times[1].round(), rating(earlier) == rating(later));
        let other_ids = both.map(|row| rows.columns.optional(row, OptionalField::OtherIds));
        let models_of_unnamed = kinds.map(|kind| kind.model.filter(|_| kind.reviewer.is_none()));
        for (ambiguity, arises) in [
            (Ambiguity::Item, same_round && differ(other_ids)),
            (Ambiguity::Reviewer, differ(models_of_unnamed)),
            (Ambiguity::Sequence, same_round && !same_rating && times.iter().any(|time| time.in_doubt)),
        ] {
            if arises {
                self.counts.entry(ambiguity).or_insert((0, item)).0 += 1;
            }
        }
        let are_unnamed_ratings =
            kinds.iter().all(|kind| kind.is_review() && kind.reviewer.is_none() && kind.has_value());
        if are_unnamed_ratings && times[0] == times[1] && !differ(models_of_unnamed) {
            let inputs = both.map(|row| rows.inputs.partition_point(|input| input.rows.end <= row.index()));
            if inputs[0] != inputs[1] {
                self.replaced.entry(inputs[0]).or_insert((0, item)).0 += 1;
                self.changed_a_rating |= !same_rating;
            }
        }
    }

    /// Adds what was seen on later items.
    pub fn append(&mut self, later: &Self) {
        for (ambiguity, (count, item)) in &later.counts {
            self.counts.entry(*ambiguity).or_insert((0, *item)).0 += count;
        }
        for (input, (count, item)) in &later.replaced {
            self.replaced.entry(*input).or_insert((0, *item)).0 += count;
        }
        self.changed_a_rating |= later.changed_a_rating;
    }

    /// Each ambiguity that arose.
    pub fn found(&self, rows: &Rows) -> BTreeMap<Ambiguity, Occurrences> {
        // The files that lost half of their rows are counted together, since a log may have a file for each review.
        let wholesale =
            self.replaced.iter().filter(|&(&input, (count, _))| 2 * count >= rows.inputs[input].rows.len() as u64);
        let total = wholesale.map(|(_, cases)| *cases).reduce(|(sum, first), (count, _)| (sum + count, first));
        let mut found = self.counts.clone();
        found.extend(
            total
                .filter(|(count, _)| *count >= FEWEST_REPLACED && self.changed_a_rating)
                .map(|total| (Ambiguity::File, total)),
        );
        found
    }
}

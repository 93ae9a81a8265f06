//! Counts the rows that others replace, and detects those that may be no earlier rating of the same thing.

use std::collections::BTreeMap;

use crate::{
    ingest::{Id, ItemId, LabelId, OptionalField, RowId, Rows},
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
    /// The two differ in their rating, and call the dimension by different aliases at the same time.
    Alias,
    /// The two differ in their rating and are in these two inputs, and nothing says which is later.
    Unordered([usize; 2]),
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
    pub replaced_reviews: Replaced,
    pub replaced_labels: Replaced,
}

/// How many ratings a later row replaced.
#[derive(Debug, Clone, Copy, Default)]
pub struct Replaced {
    pub ratings: u64,
    /// Those that differ from the row that stands.
    pub changed: u64,
}

impl std::ops::AddAssign for Replaced {
    fn add_assign(&mut self, more: Self) {
        self.ratings += more.ratings;
        self.changed += more.changed;
    }
}

/// A rating that does not count, because the same rater has a later row for the same thing.
pub struct Replacement {
    pub item: ItemId,
    pub earlier: RowId,
    /// The row that comes next after it.
    pub next: RowId,
    /// The last row, which is the one that counts.
    pub standing: RowId,
    /// Whether a person has labelled the item, so that a verdict rests on it.
    pub is_labelled: bool,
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
        let (same_round, same_rating) =
            (times[0].round() == times[1].round(), rating(rows, earlier) == rating(rows, later));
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
            let inputs = both.map(|row| input_of(rows, row));
            if inputs[0] != inputs[1] {
                self.replaced.entry(inputs[0]).or_insert((0, item)).0 += 1;
                self.changed_a_rating |= !same_rating;
            }
        }
    }

    /// Counts a replaced rating, and takes note if only the order of reading says that it is the earlier one.
    pub fn note(&mut self, rows: &Rows, replacement: &Replacement) {
        let &Replacement { item, earlier, next, standing, is_labelled } = replacement;
        let both = [earlier, standing];
        let kinds = both.map(|row| rows.row_kind(row));
        let differs = rating(rows, earlier) != rating(rows, standing);
        let tally = if kinds[0].is_review() { &mut self.replaced_reviews } else { &mut self.replaced_labels };
        if !kinds.iter().any(|kind| kind.retracted) {
            *tally += Replaced { ratings: 1, changed: differs.into() };
        }

        let times = both.map(|row| rows.columns.time(row));
        // A review without a time is older than one with, but a label without one may be a correction typed by hand.
        let has_times = times[0] != times[1] && (kinds[0].is_review() || !times.contains(&None));
        if !differs || has_times {
            return;
        }
        let inputs = both.map(|row| input_of(rows, row));
        let is_last_of_its_input = input_of(rows, next) != inputs[0];
        let ambiguity =
            if kinds[0].alias != kinds[1].alias && !kinds.iter().any(|kind| kind.retracted) && times[0] == times[1] {
                Ambiguity::Alias
            } else if is_labelled && is_last_of_its_input && !are_in_sequence(rows, inputs, kinds[0].is_review()) {
                Ambiguity::Unordered(inputs)
            } else {
                return;
            };
        self.counts.entry(ambiguity).or_insert((0, item)).0 += 1;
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
        self.replaced_reviews += later.replaced_reviews;
        self.replaced_labels += later.replaced_labels;
    }

    /// Each ambiguity that arose.
    pub fn found(&self, rows: &Rows) -> BTreeMap<Ambiguity, Occurrences> {
        // The files that lost half of their rows are counted together, since a log may have a file for each review.
        let wholesale =
            self.replaced.iter().filter(|&(&input, (count, _))| 2 * count >= rows.inputs[input].rows.len() as u64);
        let total = wholesale.map(|(_, cases)| *cases).reduce(|(sum, first), (count, _)| (sum + count, first));
        let total = total.filter(|(count, _)| *count >= FEWEST_REPLACED && self.changed_a_rating);
        let mut found = BTreeMap::from_iter(total.map(|total| (Ambiguity::File, total)));
        // One pair of inputs stands for all, since there may be thousands.
        let mut first_unordered = None;
        for (&ambiguity, &(count, item)) in &self.counts {
            let ambiguity = match ambiguity {
                Ambiguity::Unordered(_) if total.is_some() => continue,
                Ambiguity::Unordered(_) => *first_unordered.get_or_insert(ambiguity),
                _ => ambiguity,
            };
            found.entry(ambiguity).or_insert((0, item)).0 += count;
        }
        found
    }
}

/// All that a row says of its item. Two spellings of one label are one word.
fn rating(rows: &Rows, row: RowId) -> (Option<LabelId>, Option<f64>, bool, bool) {
    let kind = rows.row_kind(row);
    (kind.word, rows.columns.score(row), kind.errored, kind.retracted)
}

fn input_of(rows: &Rows, row: RowId) -> usize {
    rows.inputs.partition_point(|input| input.rows.end <= row.index())
}

/// Whether the input at `later` is known to follow the one at `earlier`.
///
/// The numbers in a log's name give its order, as in `2026-03-14.jsonl` and the rotated `evals.jsonl.1`. Those in the
/// name of a file of labels may as well stand for a batch or a person.
fn are_in_sequence(rows: &Rows, [earlier, later]: [usize; 2], are_logs: bool) -> bool {
    if earlier == later || rows.reading_ends.iter().any(|&start| earlier < start && start <= later) {
        return true;
    }
    let [first, second] = [earlier, later].map(|input| rows.inputs[input].name.as_str());
    let without_digits = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    let is_numbered = without_digits(first) == without_digits(second) && (first.len(), first) < (second.len(), second);
    are_logs
        && match [first, second].map(rotation) {
            [(_, 0), (_, 0)] => is_numbered,
            [(log, older), (same_log, newer)] => log == same_log && (older > newer || (newer > 9999 && is_numbered)),
        }
}

/// The log that a file was rotated from and the number that follows its name, which is 0 for the log itself.
fn rotation(name: &str) -> (&str, u64) {
    let plain = [".gz", ".zst", ".bz2", ".xz"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    let log = plain.trim_end_matches(|letter: char| letter.is_ascii_digit() || "-._".contains(letter));
    (log, plain[log.len()..].replace(['-', '.', '_'], "").parse().unwrap_or(0))
}

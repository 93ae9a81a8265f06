//! Every row of every input, grouped by item.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use foldhash::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{
    columns::{OptionalField, RowColumns},
    infer::UnreadColumn,
    input::FileAsOpened,
    layout::{self, Layouts},
    names::{DimensionId, Id, ItemId, Items, ReviewerId, RowId, RowKindId, VersionId},
    notes::Notes,
    row_kind::{RowKind, Vocabulary},
    text_store::TextStore,
    value::name_hash,
};
use crate::{
    report::Role,
    settings::{Field, Sampling},
};

/// Fewer rows than this are not worth a thread.
const FEWEST_IN_A_PART: usize = 1 << 16;

/// One input, read to its end.
#[derive(Debug, Clone, Default)]
pub struct InputRead {
    pub name: String,
    /// `None` for a file that holds both evals and gold.
    pub role: Option<Role>,
    pub format: &'static str,
    pub digest: String,
    pub rows: Range<usize>,
    pub notes: Notes,
    /// The file that its rows' text can be read from again. Without one, the text is in the text store.
    pub(super) verbatim: Option<FileAsOpened>,
}

/// Neighbouring rows about one item. The run ends where the next one starts.
#[derive(Debug, Clone, Copy)]
pub(super) struct ItemRun {
    pub item: ItemId,
    pub start: u32,
}

/// The names that stand in where a row gives none.
#[derive(Debug, Clone, Copy, Default)]
pub struct Unnamed {
    pub reviewer: ReviewerId,
    pub dimension: DimensionId,
    pub version: VersionId,
}

/// The keys to add to the id, and the items that they split.
#[derive(Debug, Clone)]
pub struct MissingIdParts {
    /// As the evals name them, and as the gold does.
    pub keys: [Vec<String>; 2],
    pub items: u64,
    pub first_item: String,
}

#[derive(Debug, Clone)]
pub struct Rows {
    pub inputs: Vec<InputRead>,
    /// How many inputs there were at the end of each reading. What is appended after one is known to be later.
    pub reading_ends: Vec<usize>,
    pub columns: RowColumns,
    pub vocabulary: Vocabulary,
    pub items: Items,
    pub unnamed: Unnamed,
    /// The field behind each [`OptionalField::Slice`]. Those of `by` come first.
    pub slice_fields: Vec<String>,
    /// The spelling of each value of those.
    pub slice_names: HashMap<u64, String>,
    /// The keys that tell apart the rows of ids that both sides repeat.
    pub missing_id_parts: Option<MissingIdParts>,
    /// The columns of a wide table that look like a rater's, and are not read.
    pub unread_columns: Vec<UnreadColumn>,
    pub(super) layouts: Arc<Layouts>,
    pub(super) text_store: Arc<TextStore>,
    /// For each role, the slots whose key any record had.
    pub(super) slots_seen: [u64; 3],
    /// For each role, the score columns and the parts of a compound id that any record had.
    pub(super) listed_keys_seen: [BTreeSet<String>; 3],
    /// Each item's rows, as spans: those of item `i` are `spans[first_span[i]..first_span[i + 1]]`.
    spans: Vec<Range<u32>>,
    first_span: Vec<u32>,
    /// Each item's rows in the items files. Empty without such a file.
    facts: Vec<SmallVec<[RowId; 2]>>,
}

impl Rows {
    pub(super) fn new(layouts: Arc<Layouts>, text_store: Arc<TextStore>) -> Self {
        Self {
            inputs: Vec::new(),
            reading_ends: Vec::new(),
            columns: RowColumns::default(),
            vocabulary: Vocabulary::default(),
            items: Items::default(),
            unnamed: Unnamed::default(),
            slice_fields: Vec::new(),
            slice_names: HashMap::default(),
            missing_id_parts: None,
            unread_columns: Vec::new(),
            layouts,
            text_store,
            slots_seen: [0; 3],
            listed_keys_seen: Default::default(),
            spans: Vec::new(),
            first_span: Vec::new(),
            facts: Vec::new(),
        }
    }

    /// Makes the rows usable, once all have been read.
    pub(super) fn finish(&mut self, runs: &[ItemRun]) {
        self.reading_ends.push(self.inputs.len());
        self.unnamed = Unnamed {
            reviewer: self.vocabulary.reviewers.intern("judge"),
            dimension: self.vocabulary.dimensions.intern("overall"),
            version: self.vocabulary.versions.intern("unversioned"),
        };
        self.group_by_item(runs);
        if self.inputs.iter().any(|input| input.role == Some(Role::Items)) {
            let is_facts = |row: &RowId| self.row_kind(*row).role == Role::Items;
            self.facts = self.all_items().map(|item| self.of_item(item).filter(is_facts).collect()).collect();
        }
        if self.columns.any(OptionalField::Author) {
            self.mark_self_reviews();
        }
    }

    /// The runs that the rows were read in, from which they can be grouped again once more have been added.
    pub(super) fn runs(&self) -> Vec<ItemRun> {
        let of_item = |item| {
            let spans = self.spans_of(item).iter().filter(|span| !span.is_empty());
            spans.map(move |span| ItemRun { item, start: span.start })
        };
        let mut runs: Vec<_> = self.all_items().flat_map(of_item).collect();
        runs.sort_unstable_by_key(|run| run.start);
        runs
    }

    /// A counting sort, which keeps each item's rows in the order read.
    fn group_by_item(&mut self, runs: &[ItemRun]) {
        let mut ends = vec![0u32; self.items.len() + 1];
        runs.iter().for_each(|run| ends[run.item.index()] += 1);
        for item in 1..ends.len() {
            ends[item] += ends[item - 1];
        }
        self.spans = vec![0..0; runs.len()];
        let mut end = self.columns.len() as u32;
        for run in runs.iter().rev() {
            ends[run.item.index()] -= 1;
            self.spans[ends[run.item.index()] as usize] = run.start..std::mem::replace(&mut end, run.start);
        }
        self.first_span = ends;
    }

    fn mark_self_reviews(&mut self) {
        let reviewers: Vec<_> = self.vocabulary.reviewers.all().map(|(_, name)| name_hash(name)).collect();
        let by_author = |&(item, row): &(ItemId, RowId)| {
            let row_kind = self.row_kind(row);
            let reviewer = reviewers[row_kind.reviewer.unwrap_or(self.unnamed.reviewer).index()];
            row_kind.is_review() && self.fact(item, row, OptionalField::Author) == Some(reviewer)
        };
        let own: Vec<_> = self
            .all_items()
            .flat_map(|item| self.of_item(item).map(move |row| (item, row)))
            .filter(by_author)
            .collect();
        for (_, row) in own {
            let row_kind = self.vocabulary.intern(RowKind { self_review: true, ..*self.row_kind(row) });
            self.columns.set_row_kind(row, row_kind);
        }
    }

    /// Folds each row into the entry for its kind. Parts of the rows are folded in parallel and merged in order.
    pub fn fold_by_kind<T: Clone + Default + Send>(
        &self,
        add: impl Fn(&mut T, RowKindId, RowId) + Sync,
        merge: impl Fn(&mut T, T),
    ) -> Vec<T> {
        let (rows, none) = (self.columns.len(), || vec![T::default(); self.vocabulary.row_kinds().len()]);
        let part_rows = rows.div_ceil(rayon::current_num_threads()).max(FEWEST_IN_A_PART);
        let of_part = |start: usize| {
            let mut entries = none();
            for row in (start..rows.min(start + part_rows)).map(RowId::at) {
                let kind = self.columns.row_kind_id(row);
                add(&mut entries[kind.index()], kind, row);
            }
            entries
        };
        let mut all = none();
        for part in (0..rows).into_par_iter().step_by(part_rows).map(of_part).collect::<Vec<_>>() {
            all.iter_mut().zip(part).for_each(|(entry, later)| merge(entry, later));
        }
        all
    }

    /// Whether a person has a row on the item, on any dimension.
    pub fn is_labelled(&self, item: ItemId) -> bool {
        self.of_item(item).any(|row| self.row_kind(row).is_human_gold())
    }

    /// Whether any reviewer has a row on the item.
    pub fn is_reviewed(&self, item: ItemId) -> bool {
        self.of_item(item).any(|row| self.row_kind(row).is_review())
    }

    pub fn all_items(&self) -> impl Iterator<Item = ItemId> + Clone + use<> {
        (0..self.items.len()).map(ItemId::at)
    }

    /// The item's rows of every role, in the order read.
    #[inline]
    pub fn of_item(&self, item: ItemId) -> impl Iterator<Item = RowId> + Clone {
        self.spans_of(item).iter().flat_map(Clone::clone).map(|row| RowId::at(row as usize))
    }

    #[inline]
    fn spans_of(&self, item: ItemId) -> &[Range<u32>] {
        &self.spans[self.first_span[item.index()] as usize..self.first_span[item.index() + 1] as usize]
    }

    /// How many rows the item has.
    pub fn count_of_item(&self, item: ItemId) -> usize {
        self.spans_of(item).iter().map(ExactSizeIterator::len).sum()
    }

    #[inline(always)]
    pub fn row_kind(&self, row: RowId) -> &RowKind {
        &self.vocabulary.row_kinds()[self.columns.row_kind_id(row).index()]
    }

    /// How a gold row says that its item was picked.
    #[inline]
    pub fn sampling(&self, row: RowId) -> Option<&Sampling> {
        self.vocabulary.sampling(self.row_kind(row))
    }

    /// An optional field of the row, or else of the item in the items files. It is never taken from another rating.
    pub fn fact(&self, item: ItemId, row: RowId, field: OptionalField) -> Option<u64> {
        let of_item = || self.facts.get(item.index())?.iter().rev().find_map(|&row| self.columns.optional(row, field));
        self.columns.optional(row, field).or_else(of_item)
    }

    pub fn input_of(&self, row: RowId) -> Option<&InputRead> {
        self.inputs.get(self.inputs.partition_point(|input| input.rows.end <= row.index()))
    }

    /// Whether any record in `role` had the field's mapped path, even as null.
    pub fn ever_mapped(&self, role: Role, field: Field) -> bool {
        self.slots_seen[role as usize] & layout::first_slot(field) != 0
    }

    /// Whether any record in `role` had `path`, which is one of the score columns or of the parts of the id.
    pub fn ever_listed(&self, role: Role, path: &str) -> bool {
        self.listed_keys_seen[role as usize].contains(path)
    }

    /// The key, or the several, that the role's ids are read from.
    pub fn id_keys(&self, role: Role) -> Vec<String> {
        let mapped = self.layouts.of(role).mapping.all_paths().filter(|(field, _)| *field == Field::Item);
        let keys: Vec<_> = mapped.map(|(_, path)| path.to_owned()).collect();
        // In a file that holds both sides, the gold may have no rows of its own to show its key.
        let usual = self.keys_seen(role, Field::Item).chain(self.keys_seen(Role::Evals, Field::Item));
        if keys.is_empty() { usual.take(1).map(String::from).collect() } else { keys }
    }

    /// The usual keys of `field` that any record in `role` had.
    pub fn keys_seen(&self, role: Role, field: Field) -> impl Iterator<Item = &'static str> {
        layout::keys_among(field, self.slots_seen[role as usize])
    }
}

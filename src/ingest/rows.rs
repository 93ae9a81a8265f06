//! Every row of every input, grouped by item.

use std::{ops::Range, path::PathBuf, sync::Arc};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{
    columns::{Columns, OptionalField},
    layout::{self, Layouts},
    names::{DimensionId, Id, ItemId, Items, ReviewerId, RowId, VersionId},
    notes::Notes,
    row_kind::{RowKind, Vocabulary},
    texts::Spool,
    value::name_hash,
};
use crate::{report::Role, settings::Field};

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
    /// The place of its first byte.
    pub(super) place: u64,
    pub(super) verbatim: Option<PathBuf>,
}

/// Neighbouring rows about one item.
#[derive(Debug, Clone, Copy)]
pub(super) struct Run {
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

#[derive(Debug, Clone)]
pub struct Rows {
    pub inputs: Vec<InputRead>,
    pub columns: Columns,
    pub vocabulary: Vocabulary,
    pub items: Items,
    pub unnamed: Unnamed,
    /// The spelling of each [`OptionalField::Slice`].
    pub slice_names: HashMap<u64, String>,
    pub(super) layouts: Layouts,
    pub(super) spool: Arc<Spool>,
    /// By role, the slots whose key any line had.
    pub(super) named: [u64; 3],
    /// Each item's rows, as spans: those of item `i` are `spans[first_span[i]..first_span[i + 1]]`.
    spans: Vec<Range<u32>>,
    first_span: Vec<u32>,
    /// Each item's rows in the items files. Empty without such a file.
    facts: Vec<SmallVec<[RowId; 2]>>,
}

impl Rows {
    pub(super) fn new(layouts: Layouts, spool: Arc<Spool>) -> Self {
        Self {
            inputs: Vec::new(),
            columns: Columns::default(),
            vocabulary: Vocabulary::default(),
            items: Items::default(),
            unnamed: Unnamed::default(),
            slice_names: HashMap::default(),
            layouts,
            spool,
            named: [0; 3],
            spans: Vec::new(),
            first_span: Vec::new(),
            facts: Vec::new(),
        }
    }

    /// Makes the rows usable, once all have been read.
    pub(super) fn finish(&mut self, runs: &[Run]) {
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

    /// A counting sort, which keeps each item's rows in the order read.
    fn group_by_item(&mut self, runs: &[Run]) {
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

    /// The row's own detail, else that of the items files, never another rating's.
    pub fn fact(&self, item: ItemId, row: RowId, detail: OptionalField) -> Option<u64> {
        let of_item = || self.facts.get(item.index())?.iter().rev().find_map(|&row| self.columns.optional(row, detail));
        self.columns.optional(row, detail).or_else(of_item)
    }

    pub fn input_of(&self, row: RowId) -> Option<&InputRead> {
        self.inputs.get(self.inputs.partition_point(|input| input.rows.end <= row.index()))
    }

    /// Whether any line in `role` had the field's mapped path, even as null.
    pub fn ever_mapped(&self, role: Role, field: Field) -> bool {
        self.named[role as usize] & layout::first_slot(field) != 0
    }

    /// The usual keys of `field` that any line in `role` had.
    pub fn keys_seen(&self, role: Role, field: Field) -> impl Iterator<Item = &'static str> {
        layout::keys_among(field, self.named[role as usize])
    }
}

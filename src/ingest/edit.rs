//! Changes a copy of the rows in memory, for drills. No file is touched.

use super::{
    columns::{OptionalField, RoundAndTime},
    names::{Id, ItemId, Items, RowId},
    row_kind::{RowKind, Vocabulary},
    rows::{InputRead, ItemRun, Rows},
};

/// One row, in a form that can be changed.
#[derive(Debug, Clone, Copy)]
pub struct UnpackedRow {
    pub item: ItemId,
    /// The row that this one was made from, whose optional fields it keeps.
    pub origin: RowId,
    pub row_kind: RowKind,
    pub round_and_time: RoundAndTime,
    pub score: Option<f64>,
}

/// A copy of some rows in the making. Names can be added to its vocabulary and its items.
pub struct Edit<'a> {
    original: &'a Rows,
    pub vocabulary: Vocabulary,
    pub items: Items,
    /// Rows to follow the others, as an input of their own.
    pub added: Vec<UnpackedRow>,
}

impl Rows {
    pub fn unpacked(&self, item: ItemId, row: RowId) -> UnpackedRow {
        UnpackedRow {
            item,
            origin: row,
            row_kind: *self.row_kind(row),
            round_and_time: self.columns.round_and_time(row),
            score: self.columns.score(row),
        }
    }

    pub fn edit(&self) -> Edit<'_> {
        Edit { original: self, vocabulary: self.vocabulary.clone(), items: self.items.clone(), added: Vec::new() }
    }
}

impl Edit<'_> {
    /// The original rows as `change` leaves them, less those that it returns `None` for, and then the added rows.
    pub fn finish(self, change: impl FnMut(UnpackedRow) -> Option<UnpackedRow>) -> Rows {
        self.finish_with_fields(change, &[], |_, _, kept| kept)
    }

    /// Like [`Edit::finish`], and lets `set` decide each of `fields` for every changed or added row.
    ///
    /// `set` is given the row, the field and the value of the row's origin. A name's value is its `name_hash`.
    pub fn finish_with_fields(
        self,
        mut change: impl FnMut(UnpackedRow) -> Option<UnpackedRow>,
        fields: &[OptionalField],
        mut set: impl FnMut(&UnpackedRow, OptionalField, Option<u64>) -> Option<u64>,
    ) -> Rows {
        let Self { original, vocabulary, items, added } = self;
        let mut rows = Rows::new(original.layouts.clone(), original.text_store.clone());
        (rows.vocabulary, rows.items) = (vocabulary, items);
        (rows.slice_names, rows.slots_seen) = (original.slice_names.clone(), original.slots_seen);
        rows.listed_keys_seen = original.listed_keys_seen.clone();
        rows.reading_ends = original.reading_ends.clone();

        let mut item_of = vec![ItemId::default(); original.columns.len()];
        for item in original.all_items() {
            original.of_item(item).for_each(|row| item_of[row.index()] = item);
        }
        let in_use: Vec<_> =
            OptionalField::all().filter(|field| original.columns.any(*field) || fields.contains(field)).collect();
        let mut runs = Vec::<ItemRun>::new();
        let mut append = |input: &InputRead, unpacked_rows: &mut dyn Iterator<Item = UnpackedRow>| {
            let start = rows.columns.len();
            for row in unpacked_rows {
                if runs.last().is_none_or(|run| run.item != row.item) {
                    runs.push(ItemRun { item: row.item, start: rows.columns.len() as u32 });
                }
                let row_kind = rows.vocabulary.intern(RowKind { has_score: row.score.is_some(), ..row.row_kind });
                rows.columns.push(row_kind, row.round_and_time, row.score);
                for &field in &in_use {
                    let kept = original.columns.optional(row.origin, field);
                    if let Some(value) = if fields.contains(&field) { set(&row, field, kept) } else { kept } {
                        rows.columns.add_optional(field, value);
                    }
                }
            }
            rows.inputs.push(InputRead { rows: start..rows.columns.len(), ..input.clone() });
        };
        for input in &original.inputs {
            let unpacked_rows = input.rows.clone().map(|row| original.unpacked(item_of[row], RowId::at(row)));
            append(input, &mut unpacked_rows.filter_map(&mut change));
        }
        if !added.is_empty() {
            append(&InputRead { name: "drill".into(), ..InputRead::default() }, &mut added.into_iter());
        }
        rows.finish(&runs);
        rows
    }
}

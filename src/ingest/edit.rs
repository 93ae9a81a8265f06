//! Rows changed in memory, for drills. No file is touched.

use super::{
    columns::{OptionalField, RoundAndTime},
    names::{Id, ItemId, Items, RowId},
    row_kind::{RowKind, Vocabulary},
    rows::{InputRead, Rows, Run},
};

/// One row, unpacked.
#[derive(Debug, Clone, Copy)]
pub struct UnpackedRow {
    pub item: ItemId,
    /// The row that it was made from, whose details it keeps.
    pub origin: RowId,
    pub row_kind: RowKind,
    pub round_and_time: RoundAndTime,
    pub score: Option<f64>,
}

/// A copy of some rows in the making. Its names can be added to.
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
    /// The original rows as `change` leaves them, less those that it returns `None` for, and then those added.
    pub fn finish(self, mut change: impl FnMut(UnpackedRow) -> Option<UnpackedRow>) -> Rows {
        let Self { original, vocabulary, items, added } = self;
        let mut rows = Rows::new(original.layouts.clone(), original.spool.clone());
        (rows.vocabulary, rows.items) = (vocabulary, items);
        (rows.slice_names, rows.named) = (original.slice_names.clone(), original.named);
        let mut item_of = vec![ItemId::default(); original.columns.len()];
        original.all_items().for_each(|item| original.of_item(item).for_each(|row| item_of[row.index()] = item));
        let details: Vec<_> = OptionalField::all().filter(|&detail| original.columns.any(detail)).collect();
        let mut runs = Vec::<Run>::new();
        let mut append = |input: &InputRead, unpacked_rows: &mut dyn Iterator<Item = UnpackedRow>| {
            let start = rows.columns.len();
            for UnpackedRow { item, origin, row_kind, round_and_time, score } in unpacked_rows {
                if runs.last().is_none_or(|run| run.item != item) {
                    runs.push(Run { item, start: rows.columns.len() as u32 });
                }
                rows.columns.push(
                    rows.vocabulary.intern(RowKind { has_score: score.is_some(), ..row_kind }),
                    round_and_time,
                    score,
                );
                for &detail in &details {
                    original
                        .columns
                        .optional(origin, detail)
                        .into_iter()
                        .for_each(|value| rows.columns.add_optional(detail, value));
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

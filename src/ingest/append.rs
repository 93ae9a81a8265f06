//! Adds rows that no file holds.

use super::{
    columns::{OptionalField, RoundAndTime},
    names::ItemId,
    row_kind::RowKind,
    rows::{InputRead, ItemRun, Rows},
};
use crate::report::Role;

/// A review of an item that the rows already have.
pub struct AddedRow {
    pub item: ItemId,
    pub row_kind: RowKind,
    pub round_and_time: RoundAndTime,
    pub score: Option<f64>,
    pub fields: Vec<(OptionalField, u64)>,
}

/// The format of an input that was not read from anywhere.
const APPENDED: &str = "appended";

impl InputRead {
    /// Whether the user gave it, so that it belongs in the account of the inputs.
    pub fn was_given(&self) -> bool {
        self.format != APPENDED
    }
}

impl Rows {
    /// Adds reviews, as an input that messages call `name`.
    pub fn append(&mut self, name: &str, added: Vec<AddedRow>) {
        let (mut runs, start) = (self.runs(), self.columns.len());
        for row in added {
            runs.push(ItemRun { item: row.item, start: self.columns.len() as u32 });
            let row_kind = self.vocabulary.intern(RowKind { has_score: row.score.is_some(), ..row.row_kind });
            self.columns.push(row_kind, row.round_and_time, row.score);
            row.fields.into_iter().for_each(|(field, value)| self.columns.add_optional(field, value));
        }
        let (rows, role) = (start..self.columns.len(), Some(Role::Evals));
        self.inputs.push(InputRead { name: name.into(), role, format: APPENDED, rows, ..InputRead::default() });
        self.finish(&runs);
    }
}

//! Rows changed in memory, for drills. No file is touched.

use super::{
    columns::{Detail, Moment},
    names::{Id, ItemId, Items, RowId},
    rows::{InputRead, Rows, Run},
    shape::{Shape, Vocabulary},
};

/// One row, unpacked.
#[derive(Debug, Clone, Copy)]
pub struct Draft {
    pub item: ItemId,
    /// The row that it was made from, whose details it keeps.
    pub origin: RowId,
    pub shape: Shape,
    pub moment: Moment,
    pub score: Option<f64>,
}

/// A copy of some rows in the making. Its names can be added to.
pub struct Edit<'a> {
    original: &'a Rows,
    pub vocabulary: Vocabulary,
    pub items: Items,
    /// Rows to follow the others, as an input of their own.
    pub added: Vec<Draft>,
}

impl Rows {
    pub fn draft(&self, item: ItemId, row: RowId) -> Draft {
        Draft {
            item,
            origin: row,
            shape: *self.shape(row),
            moment: self.columns.moment(row),
            score: self.columns.score(row),
        }
    }

    pub fn edit(&self) -> Edit<'_> {
        Edit { original: self, vocabulary: self.vocabulary.clone(), items: self.items.clone(), added: Vec::new() }
    }
}

impl Edit<'_> {
    /// The original rows as `change` leaves them, less those that it returns `None` for, and then those added.
    pub fn finish(self, mut change: impl FnMut(Draft) -> Option<Draft>) -> Rows {
        let Self { original, vocabulary, items, added } = self;
        let mut rows = Rows::new(original.layouts.clone(), original.spool.clone());
        (rows.vocabulary, rows.items) = (vocabulary, items);
        (rows.slice_names, rows.named) = (original.slice_names.clone(), original.named);
        let mut item_of = vec![ItemId::default(); original.columns.len()];
        original.all_items().for_each(|item| original.of_item(item).for_each(|row| item_of[row.index()] = item));
        let details: Vec<_> = Detail::all().filter(|&detail| original.columns.any(detail)).collect();
        let mut runs = Vec::<Run>::new();
        let mut append = |input: &InputRead, drafts: &mut dyn Iterator<Item = Draft>| {
            let start = rows.columns.len();
            for Draft { item, origin, shape, moment, score } in drafts {
                if runs.last().is_none_or(|run| run.item != item) {
                    runs.push(Run { item, start: rows.columns.len() as u32 });
                }
                rows.columns.push(rows.vocabulary.intern(Shape { has_score: score.is_some(), ..shape }), moment, score);
                for &detail in &details {
                    original
                        .columns
                        .detail(origin, detail)
                        .into_iter()
                        .for_each(|value| rows.columns.add_detail(detail, value));
                }
            }
            rows.inputs.push(InputRead { rows: start..rows.columns.len(), ..input.clone() });
        };
        for input in &original.inputs {
            let drafts = input.rows.clone().map(|row| original.draft(item_of[row], RowId::at(row)));
            append(input, &mut drafts.filter_map(&mut change));
        }
        if !added.is_empty() {
            append(&InputRead { name: "drill".into(), ..InputRead::default() }, &mut added.into_iter());
        }
        rows.finish(&runs);
        rows
    }
}

//! What other sessions have labelled since the data set was read.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    gold_row::{FORMAT_KEY, GoldRowWriter},
    question::Task,
};
use crate::{
    analysis::sampler::Pool,
    settings::{Field, fold},
};

/// The items, each with its dimension, that need not be asked about again.
#[derive(Default)]
pub struct LabelledElsewhere(BTreeSet<(String, String)>);

impl LabelledElsewhere {
    /// Takes note of gold rows, as lines of JSON with the keys that `writer` uses, for a session that serves `pool`.
    pub fn note(&mut self, rows: &str, writer: &GoldRowWriter, pool: Pool) {
        // A second opinion is wanted whoever else has labelled the item.
        if pool == Pool::Overlap {
            return;
        }
        let rows = rows.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        for row in rows.filter(|row| row.get(FORMAT_KEY).is_some()) {
            let field = |field| &row[writer.key(field)];
            let unit = item_and_dimension(field(Field::Item), field(Field::Dimension));
            if !field(Field::Retracted).is_null() {
                self.0.remove(&unit);
            } else if field(Field::Sampling) != "targeted" || pool == Pool::Disputed {
                self.0.insert(unit);
            }
        }
    }

    pub fn includes(&self, task: &Task, writer: &GoldRowWriter) -> bool {
        !self.0.is_empty() && {
            let [(_, item), (_, dimension), ..] = writer.leading_fields(task, &task.scopes[0]);
            self.0.contains(&item_and_dimension(&item, &dimension))
        }
    }
}

/// An item and a dimension as a gold row spells them, in the form in which they are compared.
fn item_and_dimension(item: &Value, dimension: &Value) -> (String, String) {
    (item.as_str().unwrap_or_default().into(), fold(dimension.as_str().unwrap_or_default()))
}

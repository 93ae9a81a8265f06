//! Precision, recall and F1 for each label of a cell.

use crate::{
    report::LabelFigures,
    stats::{Estimate, Table, rare_share},
};

/// `table` has people in rows, and `labels` names its levels. `design_effect` of its items are worth one.
pub fn figures(table: &Table, labels: &[String], design_effect: f64) -> Vec<LabelFigures> {
    let (counts, by_people, by_reviewer) = (table.counts(), table.row_totals(), table.column_totals());
    let of_label = |(level, label): (usize, &String)| {
        let share_of = |items: f64| rare_share(counts[[level, level]] / design_effect, items / design_effect);
        // F1 rises with the share of agreement among the items that either side gave the label, and so do its bounds.
        let f1 = |share: f64| 2.0 * share / (1.0 + share);
        let f1 = match share_of(by_people[level] + by_reviewer[level] - counts[[level, level]]) {
            Estimate::Defined(it) => Estimate::new(f1(it.value), f1(it.low), f1(it.high), it.level),
            undefined => undefined,
        };
        let (precision, recall) = (share_of(by_reviewer[level]), share_of(by_people[level]));
        LabelFigures { label: label.clone(), support: by_people[level], precision, recall, f1 }
    };
    labels.iter().enumerate().map(of_label).collect()
}

//! Precision, recall and F1 for each label of a cell.

use crate::{
    evidence::Sample,
    report::LabelFigures,
    stats::{Estimate, rare_share},
};

/// `labels` names the levels of the sample's table.
pub fn figures(sample: &Sample, labels: &[String]) -> Vec<LabelFigures> {
    let under = |reading| {
        let table = sample.table_under(reading);
        // A reading's weights count as the items' own do, by the share of the heaviest item that the average one has.
        let heaviest = reading.map(|_| table.total() / sample.item_weights(reading).iter().sum::<f64>());
        let design_effect = sample.design_effect() * heaviest.unwrap_or(1.0);
        (table.counts().diag().to_owned(), table.row_totals(), table.column_totals(), design_effect)
    };
    let readings: Vec<_> = sample.readings().map(under).collect();
    let of_label = |(level, label): (usize, &String)| {
        let share_of = |items: fn(f64, f64, f64) -> f64| {
            Estimate::covering(readings.iter().map(|(agreed, by_people, by_reviewer, design_effect)| {
                let items = items(agreed[level], by_people[level], by_reviewer[level]);
                rare_share(agreed[level] / design_effect, items / design_effect)
            }))
        };
        // F1 rises with the share of agreement among the items that either side gave the label, and so do its bounds.
        let f1 = |share: f64| 2.0 * share / (1.0 + share);
        let f1 = match share_of(|agreed, by_people, by_reviewer| by_people + by_reviewer - agreed) {
            Estimate::Defined(it) => Estimate::new(f1(it.value), f1(it.low), f1(it.high), it.level),
            undefined => undefined,
        };
        let (precision, recall) = (share_of(|_, _, by_reviewer| by_reviewer), share_of(|_, by_people, _| by_people));
        LabelFigures { label: label.clone(), support: readings[0].1[level], precision, recall, f1 }
    };
    labels.iter().enumerate().map(of_label).collect()
}

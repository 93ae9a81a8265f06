//! The figures of a cell that decide nothing: those of each label, and those on raw scores.

use crate::{
    evidence::{Evidence, Sample},
    report::{Kind, LabelFigures, ScoreFigures},
    stats::{Estimate, kendall, pearson, rare_share, spearman},
};

/// Precision, recall and F1 for each label of the sample's table.
pub fn per_label(sample: &Sample) -> Vec<LabelFigures> {
    if sample.scale().kind == Kind::Scores || sample.is_empty() {
        return Vec::new();
    }
    let under = |reading| {
        let table = sample.table_under(reading);
        // A reading's weights count as the items' own do, by the share of the heaviest item that the average one has.
        let heaviest = reading.map(|_| table.total() / sample.item_weights(reading).iter().sum::<f64>());
        let design_effect = sample.design_effect() * heaviest.unwrap_or(1.0);
        (table.counts().diag().to_owned(), table.row_totals(), table.column_totals(), design_effect)
    };
    let readings: Vec<_> = sample.readings().map(under).collect();
    let of_label = |(at, &level): (usize, &usize)| {
        let share_of = |items: fn(f64, f64, f64) -> f64| {
            Estimate::covering(readings.iter().map(|(agreed, by_people, by_reviewer, design_effect)| {
                rare_share(
                    agreed[at] / design_effect,
                    items(agreed[at], by_people[at], by_reviewer[at]) / design_effect,
                )
            }))
        };
        LabelFigures {
            label: sample.scale().names[level].to_string(),
            support: readings[0].1[at],
            precision: share_of(|_, _, by_reviewer| by_reviewer),
            recall: share_of(|_, by_people, _| by_people),
            // F1 rises with the agreement on the items that either side gave the label, and so do its bounds.
            f1: share_of(|agreed, one, other| one + other - agreed).map(|share| 2.0 * share / (1.0 + share)),
        }
    };
    sample.levels().iter().enumerate().map(of_label).collect()
}

/// Errors and correlations.
pub fn on_scores(evidence: &Evidence, sample: &Sample) -> ScoreFigures {
    if sample.scale().kind != Kind::Scores || sample.is_empty() {
        return ScoreFigures::default();
    }
    let values = |sample: &Sample| sample.items().map(|item| evidence.values(sample.cell, item)).collect::<Vec<_>>();
    let (all, weights) = (values(sample), sample.item_weights(sample.first_reading()));
    let mean = |of_error: fn(f64) -> f64| {
        let errors = all.iter().zip(&weights).map(|((reviewer, human), weight)| weight * of_error(reviewer - human));
        Some(errors.sum::<f64>() / weights.iter().sum::<f64>()).filter(|mean| mean.is_finite())
    };
    let uniform = if sample.is_weighted() { &values(&sample.thinned()) } else { &all };
    ScoreFigures {
        bias: mean(|error| error),
        mae: mean(f64::abs),
        rmse: mean(|error| error * error).map(f64::sqrt),
        pearson: pearson(uniform),
        spearman: spearman(uniform),
        kendall: kendall(uniform),
    }
}

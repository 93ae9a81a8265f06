//! The figures of a cell that decide nothing: those of each label, and those on raw scores.

use crate::{
    evidence::{Evidence, Sample},
    ratings::Level,
    report::{Kind, LabelFigures, ScoreFigures},
    stats::{kendall, pearson, rare_share, spearman},
};

/// Precision, recall and F1 for each label of the sample's table.
pub fn per_label(sample: &Sample) -> Vec<LabelFigures> {
    let of_label = |(&level, support): (&usize, f64)| {
        let own = level as Level;
        let agreement = |counts: fn(bool, bool) -> bool| {
            sample.share(|human, said| counts(human == own, said == own).then_some(human == said), rare_share)
        };
        LabelFigures {
            label: sample.scale().name(own).to_string(),
            support,
            precision: agreement(|_, by_reviewer| by_reviewer),
            recall: agreement(|by_people, _| by_people),
            // F1 rises with the agreement on the items that either side gave the label, and so do its bounds.
            f1: agreement(|by_people, by_reviewer| by_people || by_reviewer).map(|share| 2.0 * share / (1.0 + share)),
        }
    };
    let has_labels = sample.scale().kind != Kind::Scores && !sample.is_empty();
    sample.levels().iter().zip(sample.table().row_totals()).filter(|_| has_labels).map(of_label).collect()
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
    let uniform = &values(&sample.thinned());
    ScoreFigures {
        bias: mean(|error| error),
        mae: mean(f64::abs),
        rmse: mean(|error| error * error).map(f64::sqrt),
        pearson: pearson(uniform),
        spearman: spearman(uniform),
        kendall: kendall(uniform),
    }
}

//! Errors and correlations, on raw scores.

use crate::{
    evidence::{Evidence, Sample},
    report::{Kind, ScoreFigures},
    stats::{Moments, kendall, pearson, spearman},
};

pub fn figures(evidence: &Evidence, sample: &Sample) -> ScoreFigures {
    if sample.scale().kind != Kind::Scores {
        return ScoreFigures::default();
    }
    let values = |sample: &Sample| sample.items().map(|item| evidence.values(sample.cell, item)).collect::<Vec<_>>();
    let (all, weights) = (values(sample), sample.item_weights(sample.first_reading()));
    let mean = |of_error: fn(f64) -> f64| {
        let mut errors = Moments::default();
        for (&(reviewer, human), &weight) in all.iter().zip(&weights).filter(|(_, weight)| **weight > 0.0) {
            errors.add_many(of_error(reviewer - human), weight);
        }
        errors.mean()
    };
    let thinned = sample.is_weighted().then(|| values(&sample.thinned()));
    let uniform = thinned.as_ref().unwrap_or(&all);
    ScoreFigures {
        bias: mean(|error| error),
        mae: mean(f64::abs),
        rmse: mean(|error| error * error).map(f64::sqrt),
        pearson: pearson(uniform),
        spearman: spearman(uniform),
        kendall: kendall(uniform),
    }
}

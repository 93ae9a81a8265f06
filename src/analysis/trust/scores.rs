//! Errors and correlations, on raw scores.

use crate::{
    analysis::current::CurrentRatings,
    ratings::{Cell, cell_ratings::by_item},
    report::{Kind, ScoreFigures},
    stats::{Moments, kendall, pearson, spearman},
};

pub fn figures(ratings: &CurrentRatings, cell: &Cell) -> ScoreFigures {
    if ratings.scale(cell).kind != Kind::Scores {
        return ScoreFigures::default();
    }
    let pairs: Vec<_> = by_item(ratings.deciding_pairs(cell)).map(|item| ratings.values(cell, item)).collect();
    let mean = |of_error: fn(f64) -> f64| {
        pairs
            .iter()
            .map(|(reviewer_level, human_level)| of_error(reviewer_level - human_level))
            .collect::<Moments>()
            .mean()
    };
    ScoreFigures {
        bias: mean(|error| error),
        mae: mean(f64::abs),
        rmse: mean(|error| error * error).map(f64::sqrt),
        pearson: pearson(&pairs),
        spearman: spearman(&pairs),
        kendall: kendall(&pairs),
    }
}

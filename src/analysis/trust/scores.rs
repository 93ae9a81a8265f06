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
    let items = by_item(ratings.deciding_pairs(cell));
    let values: Vec<_> = items.map(|item| (item[0].item, ratings.values(cell, item))).collect();
    let mean = |of_error: fn(f64) -> f64| {
        let mut errors = Moments::default();
        for &(item, (reviewer, human)) in &values {
            errors.add_many(of_error(reviewer - human), ratings.gold.weight(item, cell.dimension));
        }
        errors.mean()
    };
    let uniform = values.iter().filter(|(item, _)| !ratings.gold.is_drawn(*item, cell.dimension));
    let pairs: Vec<_> = uniform.map(|(_, values)| *values).collect();
    ScoreFigures {
        bias: mean(|error| error),
        mae: mean(f64::abs),
        rmse: mean(|error| error * error).map(f64::sqrt),
        pearson: pearson(&pairs),
        spearman: spearman(&pairs),
        kendall: kendall(&pairs),
    }
}

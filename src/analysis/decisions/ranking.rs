//! Ranks the cells of each dimension by their agreement with people. Ranks that cannot be told apart overlap.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::{
    evidence::Evidence,
    ingest::Id,
    ratings::Cell,
    report::{RankedCell, Trust},
    stats::{Interval, sort_key},
};

/// The chance of putting any two equal cells of a dimension in an order.
const SIGNIFICANCE: f64 = 0.05;

/// Past this many steps for all the pairs of a dimension, cells are told apart by their own bounds instead.
const MOST_STEPS: u64 = 2_000_000;

/// Every dimension that has two or more cells with a kappa. `trust` is in the order of the cells.
///
/// A cell that is [`Trust::is_unearned`] is left out.
pub fn rank(evidence: &Evidence, trust: &[Trust]) -> Vec<RankedCell> {
    let dimensions = evidence.cells.all.par_chunk_by(|a, b| a.dimension == b.dimension);
    dimensions.flat_map_iter(|cells| rank_dimension(evidence, cells, trust)).collect()
}

fn rank_dimension<'a>(evidence: &Evidence, cells: &'a [Cell], trust: &[Trust]) -> Vec<RankedCell> {
    let with_kappa = |cell: &'a Cell| {
        let trust = &trust[cell.id.index()];
        let is_ranked = !cell.retired && trust.n >= evidence.settings.trust.min_human && !trust.is_unearned();
        Some((cell, trust, trust.kappa.interval().filter(|_| is_ranked)?))
    };
    let mut ranked: Vec<(&Cell, &Trust, Interval)> = cells.iter().filter_map(with_kappa).collect();
    if ranked.len() < 2 {
        return Vec::new();
    }
    ranked.sort_by_key(|(.., kappa)| Reverse(sort_key(kappa.value)));

    let pairs = ranked.len() * (ranked.len() - 1) / 2;
    let steps = |(cell, trust, _): &(&Cell, &Trust, _)| trust.n + evidence.scale(cell).levels().pow(2) as u64;
    let is_paired = pairs as u64 * ranked.iter().map(steps).max().unwrap_or(0) <= MOST_STEPS;
    let samples: Vec<_> = ranked.iter().map(|(cell, ..)| evidence.deciding(cell)).collect();
    // The places of the better and the worse of two cells, if they clearly differ.
    let in_order = |upper: usize, lower: usize| {
        if !is_paired {
            return (ranked[upper].2.low > ranked[lower].2.high).then_some((upper, lower));
        }
        let difference = samples[upper].difference(&samples[lower]).ok()?;
        let is_clear = difference.p_value() * (pairs as f64) < SIGNIFICANCE;
        is_clear.then_some(if difference.value() > 0.0 { (upper, lower) } else { (lower, upper) })
    };
    let with_lower = |upper| (upper + 1..ranked.len()).filter_map(|lower| in_order(upper, lower)).collect::<Vec<_>>();
    let orders: Vec<_> = (0..ranked.len()).into_par_iter().flat_map_iter(with_lower).collect();

    let unranked = |&(cell, trust, _): &(&Cell, &Trust, _)| RankedCell {
        cell: trust.cell.clone(),
        verdict: trust.verdict,
        n: trust.n,
        kappa: trust.kappa.clone(),
        best_rank: 1,
        worst_rank: ranked.len() as u64,
        cost: evidence.mean_cost(cell),
    };
    let mut ranking: Vec<_> = ranked.iter().map(unranked).collect();
    for (better, worse) in orders {
        ranking[better].worst_rank -= 1;
        ranking[worse].best_rank += 1;
    }
    ranking
}

//! A draw with replacement that favours the items with rare ratings.

use super::pool::{Rating, chance_distances};
use crate::stats::Weights;

/// The odds that suit one reviewer, for each of its `ratings`. Their mean is 1.
///
/// An item's odds follow the root of how far its rating is from the others. Any positive odds would keep the test
/// valid, and these make it about as quick as it can be.
pub fn odds_of(levels: usize, weights: Weights, ratings: impl Iterator<Item = Rating> + Clone) -> Vec<f64> {
    let chance = chance_distances(levels, weights, ratings.clone());
    let root = |[first, second]: Rating| chance[first].midpoint(chance[second]).sqrt();
    let (items, sum) = (ratings.clone().count() as f64, ratings.clone().map(root).sum::<f64>());
    ratings.map(|rating| if sum > 0.0 { root(rating) * items / sum } else { 1.0 }).collect()
}

/// The position of the item that each ticket goes to, without end. `odds` may not be empty.
///
/// The generator is SplitMix64. It is written out because a stored draw has to give the same tickets in every release.
pub fn tickets(odds: &[f64], seed: u64) -> impl Iterator<Item = usize> + use<> {
    let add = |total: &mut f64, odds: &f64| {
        *total += odds;
        Some(*total)
    };
    let running_totals: Vec<_> = odds.iter().scan(0.0, add).collect();
    (1u64..).map(move |ticket| {
        let mut bits = seed.wrapping_add(ticket.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        let uniform = ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 53) as f64;
        let last = running_totals.len() - 1;
        running_totals.partition_point(|&total| total <= uniform * running_totals[last]).min(last)
    })
}

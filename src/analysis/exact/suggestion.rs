//! Says when a draw would decide a waiting cell on clearly fewer labels.

use super::{ITEMS_PER_LABEL, earlier};
use crate::{
    analysis::{current::CurrentRatings, forecast, paired::PairedItems},
    ratings::Cell,
    stats::betting::{PoolEntry, RatedPool, odds_of},
};

/// A draw is suggested if it needs at most this share of the labels, and saves at least this many.
const CLEARLY_FEWER: f64 = 0.75;
const WORTH_SAVING: u64 = 15;

/// About how many labels a first draw would need, if that is clearly fewer than `needed` and the pool allows as many.
pub fn labels_with_a_draw(ratings: &CurrentRatings, cell: &Cell, paired: &PairedItems, needed: u64) -> Option<u64> {
    if !cell.gated || !ratings.draws.is_empty() || ratings.queue_counts.servable == 0 || needed < WORTH_SAVING {
        return None;
    }
    let (counts, levels) = (ratings.counts_by_level(cell), ratings.scale(cell).levels());
    let used =
        counts.iter().enumerate().filter(|(_, copies)| **copies > 0.0).map(|(level, &copies)| ([level; 2], copies));
    used.clone().nth(1)?;
    // A draw takes the mean of every cell's odds. The others are taken to favour none of this cell's ratings.
    let cells = ratings.cells.all.iter().filter(|other| other.is_live()).count() as f64;
    let shared = |((rating, copies), own): (_, f64)| PoolEntry { rating, odds: (own + cells - 1.0) / cells, copies };
    let entries: Vec<_> = used.clone().zip(odds_of(levels, paired.rule.weights, used)).map(shared).collect();

    let pool = RatedPool::new(levels, paired.rule.weights, &entries);
    let (kappa, threshold) = (forecast::planned_kappa(paired), paired.rule.settings.min_kappa);
    let wealth_needed = super::attempts::FIRST_ATTEMPT / paired.rule.error_share;
    let if_worthwhile = |earlier| {
        let labels = ratings.labels_to_give(pool.planned_labels(kappa, threshold, wealth_needed, earlier)?.max(1));
        let fits = labels * ITEMS_PER_LABEL <= (pool.size() / paired.design_effect) as u64;
        let is_clearly_fewer = labels as f64 <= CLEARLY_FEWER * needed as f64 && labels + WORTH_SAVING <= needed;
        (fits && is_clearly_fewer).then_some(labels)
    };
    // Finding out whether the labels so far would count takes a pass over the log, so the best case is tried first.
    let at_best = if_worthwhile(paired.items)?;
    if earlier::labels(ratings, cell, |_| true).is_ok() { Some(at_best) } else { if_worthwhile(0) }
}

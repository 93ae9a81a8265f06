//! Says when a draw would decide a waiting cell on clearly fewer labels.

use super::{ITEMS_PER_LABEL, earlier};
use crate::{
    analysis::{bar::Bar, forecast},
    evidence::{Evidence, Sample},
    stats::betting::{PoolEntry, RatedPool, odds_of},
};

/// A draw is suggested if it needs at most this share of the labels, and saves at least this many.
const CLEARLY_FEWER: f64 = 0.75;
const WORTH_SAVING: u64 = 15;

/// About how many labels a first draw would need, if that is clearly fewer than `needed` and the pool allows as many.
pub fn labels_with_a_draw(evidence: &Evidence, bar: &Bar, sample: &Sample, needed: u64) -> Option<u64> {
    let (cell, weights) = (sample.cell, sample.kappa_weights());
    // A draw proves kappa alone, and only a uniform sample says what kappa to plan for.
    let threshold = bar.required.min_kappa.filter(|_| !bar.required.has_rates() && !sample.is_weighted())?;
    if !cell.gated || !evidence.draws.is_empty() || evidence.queue_counts.servable == 0 || needed < WORTH_SAVING {
        return None;
    }
    let (counts, levels) = (evidence.counts_by_level(cell), evidence.scale(cell).levels());
    let used =
        counts.iter().enumerate().filter(|(_, copies)| **copies > 0.0).map(|(level, &copies)| ([level; 2], copies));
    used.clone().nth(1)?;
    // A draw takes the mean of every cell's odds. The others are taken to favour none of this cell's ratings.
    let cells = evidence.cells.all.iter().filter(|other| other.is_live()).count() as f64;
    let shared = |((rating, copies), own): (_, f64)| PoolEntry { rating, odds: (own + cells - 1.0) / cells, copies };
    let entries: Vec<_> = used.clone().zip(odds_of(levels, weights, used)).map(shared).collect();

    let pool = RatedPool::new(levels, weights, &entries);
    let kappa = forecast::planned_kappa(bar, threshold, sample);
    let wealth_needed = super::attempts::FIRST_ATTEMPT / bar.error_share;
    let if_worthwhile = |earlier| {
        let labels = evidence.labels_to_give(pool.planned_labels(kappa, threshold, wealth_needed, earlier)?.max(1));
        let fits = labels * ITEMS_PER_LABEL <= (pool.size() / sample.design_effect()) as u64;
        let is_clearly_fewer = labels as f64 <= CLEARLY_FEWER * needed as f64 && labels + WORTH_SAVING <= needed;
        (fits && is_clearly_fewer).then_some(labels)
    };
    // Finding out whether the labels so far would count takes a pass over the log, so the best case is tried first.
    let at_best = if_worthwhile(sample.count())?;
    if earlier::labels(evidence, cell, |_| true).is_ok() { Some(at_best) } else { if_worthwhile(0) }
}

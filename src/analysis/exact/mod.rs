//! The exact rule: a verdict with a proved error rate, about the items of a draw.

mod attempts;
mod earlier;
pub mod explanation;
mod opening;
mod pool_ratings;
mod proof;

pub use opening::{Opened, open};

use super::forecast::GOOD_KAPPA;
use crate::{
    evidence::Evidence,
    ratings::Cell,
    report::{Proof, Verdict},
};

/// A draw serves at most one label for this many independent items. The proof is about the pool, and with more labels
/// it would also tell apart a pool that was lucky from the work that it is a sample of.
const ITEMS_PER_LABEL: u64 = 10;

/// On this many labels of a new draw, an estimate under the threshold ends the PASS of the draw before.
const LABELS_TO_DOUBT: u64 = 30;

/// The true kappa that is planned for before any label.
fn good_kappa(threshold: f64) -> f64 {
    GOOD_KAPPA.max(threshold.midpoint(1.0))
}

/// What the draws say of one cell.
pub struct CellProofs {
    /// The proof that a verdict would rest on, or sentences that say why there is none.
    pub deciding: Result<Proof, String>,
    /// The proof on the last draw, while that is undecided and the verdict of the one before still stands.
    pub next: Option<Proof>,
}

/// `error_share` is the part of the chance of false trust that is left after the versions tried on held-out labels.
pub fn assess(evidence: &Evidence, cell: &Cell, error_share: f64) -> CellProofs {
    let Some(last) = evidence.draws.len().checked_sub(1) else {
        let cause = "The exact rule needs a draw, and none is open. Pass --state, or open one: quis draw open";
        return CellProofs { deciding: Err(cause.into()), next: None };
    };
    let on_draw = |draw| proof::of_cell(evidence, cell, draw, error_share);
    let latest = on_draw(last);
    let stands = |old: &Proof| {
        let Some(new) = latest.as_ref().ok().filter(|new| new.awaits_labels()) else { return false };
        let looks_poor = new.labels >= LABELS_TO_DOUBT && new.kappa.value() < Some(evidence.settings.trust.min_kappa);
        old.verdict == Verdict::Fail || (old.verdict == Verdict::Pass && new.labels_left > 0 && !looks_poor)
    };
    match last.checked_sub(1).and_then(|draw| on_draw(draw).ok()).filter(stands) {
        Some(standing) => CellProofs { deciding: Ok(standing), next: latest.ok() },
        None => CellProofs { deciding: latest, next: None },
    }
}

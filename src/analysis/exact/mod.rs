//! The exact rule: a verdict with a proved error rate, about the items of a draw.

mod attempts;
mod earlier;
pub mod explanation;
mod opening;
mod pool_ratings;
mod proof;
mod suggestion;

pub use opening::{Opened, open};
pub use suggestion::labels_with_a_draw;

use super::current::CurrentRatings;
use crate::{
    ratings::Cell,
    report::{Proof, Verdict},
};

/// A draw serves at most one label for this many independent items. The proof is about the pool, and with more labels
/// it would also tell apart a pool that was lucky from the work that it is a sample of.
const ITEMS_PER_LABEL: u64 = 10;

/// What the draws say of one cell.
pub struct CellProofs {
    /// The proof that a verdict would rest on, or sentences that say why there is none.
    pub deciding: Result<Proof, String>,
    /// The proof on the last draw, while that is undecided and the verdict of the one before still stands.
    pub next: Option<Proof>,
}

/// `error_share` is the part of the chance of false trust that is left after the versions tried on held-out labels.
pub fn assess(ratings: &CurrentRatings, cell: &Cell, error_share: f64) -> CellProofs {
    let Some(last) = ratings.draws.len().checked_sub(1) else {
        let cause = "The exact rule needs a draw, and none is open. Pass --state, or open one: quis draw open";
        return CellProofs { deciding: Err(cause.into()), next: None };
    };
    let on_draw = |draw| proof::of_cell(ratings, cell, draw, error_share);
    let latest = on_draw(last);
    let before = last.checked_sub(1).filter(|_| latest.as_ref().is_ok_and(Proof::awaits_labels));
    match before.and_then(|draw| on_draw(draw).ok()).filter(|proof| proof.verdict != Verdict::Blocked) {
        Some(standing) => CellProofs { deciding: Ok(standing), next: latest.ok() },
        None => CellProofs { deciding: latest, next: None },
    }
}

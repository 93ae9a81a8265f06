//! Opening a draw, for the exact rule.

use super::Answer;
use crate::{
    analysis::exact::{self, Opened},
    dataset::Dataset,
    error::{Error, ErrorCode, Result},
    report::{DrawStanding, DrawSummary, Proof, Trust, Verdict},
    state::{Draw, DrawCell},
    store,
};

/// How a draw is opened. The default freezes every rated item that has content.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct DrawRequest {
    /// Put items that have no content in the pool too, for people who look them up elsewhere.
    pub ids_only: bool,
    /// Let no earlier label count toward the proof, because they are not a uniform sample of tonight's items.
    pub without_earlier_labels: bool,
    /// Open it even though the last draw has no label yet. That one still counts as an attempt.
    pub abandon: bool,
    /// For simulations only. The proof does not hold for a seed that was chosen.
    #[doc(hidden)]
    pub seed: Option<u64>,
}

impl Dataset {
    /// Freezes the rated items as the pool of a new draw, and adds that to `state`. Labelling then serves its items.
    ///
    /// It is BLOCKED, and no draw is opened, if the pool is too small, the last draw has no label yet, or a finding is a
    /// blocker.
    ///
    /// # Errors
    ///
    /// If no `state` is set, or the state cannot be read or written.
    pub fn open_draw(&self, request: &DrawRequest) -> Result<Answer<Option<DrawSummary>>> {
        let (Some(folder), Some(now)) = (&self.config.state, self.config.present()) else {
            return Err(Error::usage("a draw is kept in a state folder", "Pass --state DIR, or set `state`."));
        };
        let no_seed = |cause| Error::new(ErrorCode::Internal, format!("no random seed: {cause}"), "Try again.");
        let seed = request.seed.map_or_else(getrandom::u64, Ok).map_err(no_seed)?;
        store::state::update(folder, |state| {
            self.note_lost_baseline(state);
            let before = self.assess_against(Some(state))?;
            if before.analysis.blocker().is_some() {
                return Ok(before.answer(Verdict::Blocked, String::new(), None));
            }
            // How the last draw ended decides how hard the next one is, so that is noted first.
            let cells = &before.analysis.trust;
            state.note_proofs(cells, self.config.trust.min_kappa);
            let opened = match untouched(cells).filter(|_| !request.abandon) {
                Some(Proof { draw, .. }) => Err(format!(
                    "{draw} is open and has no label yet. Label it, or pass --abandon, which makes the next draw harder."
                )),
                None => exact::open(
                    &before.evidence,
                    &state.draws,
                    (now, seed),
                    request.ids_only,
                    !request.without_earlier_labels,
                ),
            };
            Ok(match opened {
                Ok(Opened { draw, notices }) => {
                    let answer = before.answer(Verdict::Pass, notices.join(" "), Some(summary(&draw)));
                    state.add_draw(draw);
                    answer
                }
                Err(reason) => before.answer(Verdict::Blocked, format!("No draw was opened. {reason}"), None),
            })
        })
    }
}

/// A proof on the last draw, if that draw serves every gated cell and nobody has begun to label it.
fn untouched(cells: &[Trust]) -> Option<&Proof> {
    let proofs: Option<Vec<_>> = cells.iter().filter(|cell| cell.gated).map(Trust::latest_proof).collect();
    proofs.filter(|all| all.iter().all(|proof| proof.labels == 0 && proof.awaits_labels()))?.pop()
}

pub fn summary(draw: &Draw) -> DrawSummary {
    let standing = |cell: &DrawCell| DrawStanding {
        cell: cell.name.clone(),
        verdict: cell.verdict,
        labels: cell.labels,
        wealth_needed: cell.wealth_needed,
    };
    DrawSummary {
        id: draw.id.clone(),
        opened_at: draw.opened_at.to_string(),
        items: draw.pool.content.items.len() as u64,
        most_labels: draw.most_tickets,
        cells: draw.cells.iter().map(standing).collect(),
    }
}

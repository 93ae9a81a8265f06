//! A cell whose figures would pass is challenged, and keeps its PASS only if it survives every challenge.
//!
//! Each challenge is one file that asks whether the PASS holds on the evidence that speaks for the cell now.
//! docs/challenges.md describes them.

mod candidate;
mod clock_set_back;
mod label_age;
mod labels_outdated;
pub mod missing_labels;
mod model_changed;
mod not_blind;
mod outcome;
pub mod selected;
pub mod tuning;

pub use candidate::Candidate;
pub use model_changed::inherited_pass;
use outcome::Outcome;
pub use outcome::{ChallengeResult, Objection};

/// A challenge, under its name in `trust[].challenges`.
type Challenge = (&'static str, fn(&Candidate) -> Outcome);

const MISSING_LABELS: Challenge = ("missing_labels", missing_labels::examine);
const TUNING: Challenge = ("tuning_unchecked", tuning::examine);

/// These ask whether the labels still speak for the reviewer. A comparison is held to them too.
const LABELS_STILL_APPLY: [Challenge; 4] = [
    ("clock_set_back", clock_set_back::examine),
    ("model_changed", model_changed::examine),
    ("labels_outdated", labels_outdated::examine),
    ("label_age", label_age::examine),
];

fn results(candidate: &Candidate, all: impl Iterator<Item = Challenge>) -> impl Iterator<Item = ChallengeResult> {
    all.map(|(name, examine)| ChallengeResult { name, outcome: examine(candidate) })
        .chain(not_blind::examine(candidate))
}

/// Puts every challenge to a cell whose figures pass. If several withhold the PASS, the first explains it.
pub fn run(candidate: &Candidate) -> Vec<ChallengeResult> {
    let all = [MISSING_LABELS].into_iter().chain(LABELS_STILL_APPLY).chain([TUNING]);
    results(candidate, all).chain(selected::results(candidate, true)).collect()
}

/// The first objection that the cell's labels no longer speak for it, that they were not blind or, `with_tuning`, that
/// it was tuned to them.
pub fn first_objection(candidate: &Candidate, with_tuning: bool) -> Option<Objection> {
    let challenges = LABELS_STILL_APPLY.into_iter().chain(with_tuning.then_some(TUNING));
    results(candidate, challenges).find_map(|result| result.objection().cloned())
}

//! A cell whose figures would pass is challenged, and keeps its PASS only if it survives every challenge.
//!
//! Each challenge is one file that asks whether the PASS holds on the evidence that speaks for the cell now.
//! docs/challenges.md describes them.

mod clock_set_back;
mod label_age;
mod labels_outdated;
pub mod missing_labels;
mod model_changed;
mod not_blind;
mod outcome;
pub mod selected;
pub mod tuning;

use itertools::chain;
pub use model_changed::inherited_pass;
use outcome::Outcome;
pub use outcome::{Candidate, ChallengeResult, Objection, for_report, objections};

/// Puts every challenge to a cell whose figures pass. If several withhold the PASS, the first explains it.
pub fn run(candidate: &Candidate) -> Vec<ChallengeResult> {
    let missing = ("missing_labels", missing_labels::examine(candidate));
    chain!([missing], on_labels(candidate, true), selected::results(candidate, true)).collect()
}

/// These ask whether the labels still speak for the reviewer, whether it was tuned to them if `with_tuning`, and
/// whether they were blind. A comparison is held to them too.
pub fn on_labels(candidate: &Candidate, with_tuning: bool) -> Vec<ChallengeResult> {
    let still_apply = [
        ("clock_set_back", clock_set_back::examine(candidate)),
        ("model_changed", model_changed::examine(candidate)),
        ("labels_outdated", labels_outdated::examine(candidate)),
        ("label_age", label_age::examine(candidate)),
    ];
    let tuning = with_tuning.then(|| ("tuning_unchecked", tuning::examine(candidate)));
    chain!(still_apply, tuning, not_blind::examine(candidate)).collect()
}

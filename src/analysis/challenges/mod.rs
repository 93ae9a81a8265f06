//! A cell whose figures would pass is challenged, and keeps its PASS only if it survives every challenge.
//!
//! Each challenge is one file that asks whether the PASS holds on the evidence that speaks for the cell now.
//! docs/challenges.md describes them.

mod candidate;
mod challenge;
mod clock_set_back;
mod label_age;
mod labels_outdated;
pub mod missing_labels;
mod model_changed;
mod not_blind;
pub mod selected;
pub mod tuning;

pub use candidate::Candidate;
use challenge::ChallengeDefinition;
pub use challenge::{ChallengeResult, Objection};
pub use model_changed::inherited_pass;

/// The challenges that ask whether the labels still speak for the reviewer. A comparison is held to these too.
const OF_THE_PRESENT: &[ChallengeDefinition] =
    &[clock_set_back::CHALLENGE, model_changed::CHALLENGE, labels_outdated::CHALLENGE, label_age::CHALLENGE];

/// Puts every challenge to a cell whose figures pass. If several withhold the PASS, the first explains it.
pub fn run(candidate: &Candidate) -> Vec<ChallengeResult> {
    let all = [&missing_labels::CHALLENGE].into_iter().chain(OF_THE_PRESENT).chain([&tuning::CHALLENGE]);
    let results = all.map(|challenge| challenge.result((challenge.examine)(candidate)));
    results.chain(not_blind::examine(candidate)).chain(selected::results(candidate, true)).collect()
}

/// The first objection that the cell's labels no longer speak for it, that they were not blind or, `with_tuning`, that it was tuned to them.
pub fn first_objection(candidate: &Candidate, with_tuning: bool) -> Option<Objection> {
    let mut challenges = OF_THE_PRESENT.iter().chain(with_tuning.then_some(&tuning::CHALLENGE));
    let objection = challenges.find_map(|challenge| match (challenge.examine)(candidate) {
        challenge::Outcome::Withheld(objection) => Some(objection),
        _ => None,
    });
    objection.or_else(|| not_blind::examine(candidate)?.objection().cloned())
}

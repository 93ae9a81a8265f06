//! A cell whose figures would pass is challenged, and keeps its PASS only if it survives every challenge.
//!
//! Each challenge is one file that looks for one way in which the evidence was selected. Where it finds that beyond
//! chance, it assesses the cell again without the benefit. docs/challenges.md describes them.

mod candidate;
mod challenge;
mod lean;
mod predecessors;
mod ratings_by_day;
mod second_looks;

use std::collections::BTreeSet;

pub use candidate::Candidate;
pub use challenge::ChallengeResult;
use challenge::{ChallengeDefinition, Objection, Outcome};
pub use model_changed::inherited_pass;

use crate::{
    ratings::{Cell, Ratings},
    report::{Code, Finding},
    words,
};

/// Declares each file as a module, and lists its `CHALLENGE` in `CHALLENGES`.
macro_rules! challenges {
    ($($file:ident,)*) => {
        $(mod $file;)*
        const CHALLENGES: &[ChallengeDefinition] = &[$($file::CHALLENGE),*];
    };
}

// A cell that several challenges withhold is explained by the first of them.
challenges! {
    clock_set_back,
    set_aside,
    revised_work,
    retries,
    relabelling,
    uneven_coverage,
    low_coverage,
    unrepresentative_gold,
    model_changed,
    labels_outdated,
    label_age,
    tuned_on_gold,
}

/// Puts every challenge to a cell.
pub fn run(candidate: &Candidate) -> Vec<ChallengeResult> {
    CHALLENGES.iter().map(|challenge| challenge.result((challenge.examine)(candidate))).collect()
}

/// One finding for each code that a challenge raised against a cell in use. `results` are in the order of the cells.
pub fn findings(ratings: &Ratings, results: &[Vec<ChallengeResult>]) -> Vec<Finding> {
    let live = || ratings.cells.all.iter().zip(results).filter(|(cell, _)| cell.is_live());
    let mut raised: Vec<(Code, _, _, _)> = Vec::new();
    for (cell, results) in live() {
        for result in results {
            match &result.outcome {
                Outcome::Withheld(objection) => raised.push((result.code, true, cell, objection)),
                Outcome::Unchecked(code, objection) => raised.push((*code, false, cell, objection)),
                Outcome::Survived(_) | Outcome::NotApplicable(_) => {}
            }
        }
    }
    raised.sort_by_key(|(code, _, _, objection)| (*code, objection.severity));
    let finding = |cases: &[(Code, bool, &Cell, &Objection)]| {
        let (code, is_withheld, _, worst) = cases[0];
        let cells = cases.iter().map(|(_, _, cell, _)| cell.id).collect::<BTreeSet<_>>();
        let share = words::of(cells.len() as u64, live().count() as u64, "check");
        let lead = if is_withheld { "A PASS was withheld from" } else { "A PASS could not be fully challenged in" };
        let list = words::list(
            cases.iter().map(|(_, _, cell, objection)| format!("{} ({})", ratings.name(cell), objection.what)),
        );
        Finding { severity: worst.severity, ..Finding::new(code, format!("{lead} {share}: {list}."), &worst.way_out) }
    };
    raised.chunk_by(|a, b| a.0 == b.0).map(finding).collect()
}

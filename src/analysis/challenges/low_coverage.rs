//! A reviewer that has a row for fewer of the labelled items than `trust.min_coverage` requires.

use super::{
    candidate::Candidate,
    challenge::{ChallengeDefinition, Objection, Outcome},
};
use crate::{
    ratings::cell_ratings::by_item,
    report::Code,
    stats::reaches,
    words::{of, percent},
};

pub const CHALLENGE: ChallengeDefinition =
    ChallengeDefinition { name: "low_coverage", code: Code::LowCoverage, examine };

fn examine(Candidate { ratings, cell, gold, .. }: &Candidate) -> Outcome {
    let required = ratings.settings.trust.min_coverage;
    if required == 0.0 {
        return Outcome::NotApplicable("no `trust.min_coverage` is set");
    }
    let covered = by_item(&gold.split(ratings.cell_ratings(cell)).0).count() as u64;
    let labelled = by_item(&gold.0).count() as u64;
    let what =
        format!("it has a row for {}, and {} is required", of(covered, labelled, "labelled item"), percent(required));
    if reaches(covered as f64 / labelled as f64, required) {
        Outcome::Survived(what)
    } else {
        Outcome::Withheld(Objection::new(CHALLENGE.code, what))
    }
}

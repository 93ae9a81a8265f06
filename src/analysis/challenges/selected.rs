//! The selection that the evidence has already taken out of a cell's figures, as challenges that a report can list.

use super::{Candidate, ChallengeResult, Objection, Outcome};
use crate::report::Code;

const KINDS: [(Code, &str); 3] = [
    (Code::SelectiveRetries, "it answered no labelled item twice"),
    (Code::SelectiveRelabelling, "no item was labelled twice"),
    (Code::TunedOnGold, "it differs from no predecessor mainly on the labelled items"),
];

const QUESTION: &str = "Say how the items were picked: --sampling by_rating if by the reviewer's rating, --sampling by_label if by people's label, or --sampling random.";
const LABEL_AT_RANDOM: &str = "Add labels on items drawn at random, with `quis label`, and give quis the whole log.";

/// One result for each kind of selection. `passes` says whether the cell passes without the benefit.
pub fn results(Candidate { evidence, cell, sample, .. }: &Candidate, passes: bool) -> Vec<ChallengeResult> {
    let selected = evidence.selected(cell);
    let outcome = |code: Code, nothing_to_examine| match selected.found.iter().find(|found| found.code == code) {
        Some(found) if passes => Outcome::Survived(format!("{}, and it passes on {}", found.what, found.instead)),
        Some(it) => {
            Outcome::Withheld(Objection::new(code, format!("{}, and it does not pass on {}", it.what, it.instead)))
        }
        None => match selected.ruled_out.iter().find(|(own, _)| *own == code) {
            Some((_, clause)) => Outcome::Survived(clause.clone()),
            None => Outcome::NotApplicable(nothing_to_examine),
        },
    };
    let picking = match (picking_doubt(sample), passes) {
        (Some(doubt), true) => Outcome::Survived(format!("{}, and it passes however they were picked", doubt.what)),
        (Some(doubt), false) => Outcome::Withheld(doubt),
        (None, _) => {
            Outcome::NotApplicable("its labels are like the rest of the log, or are weighed as they were picked")
        }
    };
    let of_kinds = KINDS.into_iter().map(|(code, nothing_to_examine)| (code, outcome(code, nothing_to_examine)));
    let all = of_kinds.chain([(Code::UnrepresentativeGold, picking)]);
    all.map(|(code, outcome)| ChallengeResult { name: code.name(), outcome }).collect()
}

/// Why the labels may not stand for the log, with the question or the step that would settle it.
pub fn picking_doubt(sample: &crate::evidence::Sample) -> Option<Objection> {
    let (what, way_out) = match (sample.flaw(), &sample.design.gap) {
        (Some(flaw), _) => (flaw, LABEL_AT_RANDOM),
        (None, Some(gap)) => (format!("the labelled items are unlike the rest: {gap}"), QUESTION),
        (None, None) => return None,
    };
    Some(Objection::new(Code::UnrepresentativeGold, what).fixed_by(way_out))
}

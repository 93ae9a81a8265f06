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
    let decided = |doubt: Objection, how: &str| match passes {
        true => Outcome::Survived(format!("{}, and it passes {how}", doubt.what)),
        false => Outcome::Withheld(Objection { what: format!("{}, and it does not pass {how}", doubt.what), ..doubt }),
    };
    let of_kind = |(code, nothing): (Code, _)| {
        let found = selected.found.iter().find(|it| it.code == code);
        let found = found.map(|it| decided(Objection::new(code, it.what.clone()), &format!("on {}", it.instead)));
        let ruled_out = selected.ruled_out.iter().find(|it| it.0 == code).map(|it| Outcome::Survived(it.1.clone()));
        (code.name(), found.or(ruled_out).unwrap_or(Outcome::NotApplicable(nothing)))
    };
    let alike = Outcome::NotApplicable("its labels are like the rest of the log, or are weighed as they were picked");
    let picking = picking_doubt(sample)
        .map_or(alike, |it| if passes { decided(it, "however they were picked") } else { Outcome::Withheld(it) });
    KINDS.map(of_kind).into_iter().chain([(Code::UnrepresentativeGold.name(), picking)]).collect()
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

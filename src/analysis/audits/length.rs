//! Does length move the reviewer's ratings more than it moves people's?

use super::{AuditDefinition, AuditOutcome, Subject, bias};
use crate::{ingest::OptionalField, ratings::RatingPair, report::Code, stats::mid_rank_among};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "length",
    title: "Does length sway the reviewer more than it sways people?",
    needs: "`length`, or `length_a` and `length_b` for pairs, on 10 or more items with gold that differ in length.",
    all_clear: bias::ALL_CLEAR,
    run: |subject| Vec::from_iter(of_pairs(subject).or_else(|| of_single(subject))),
    raises: Some(Code::LengthBias),
};

const LENGTH: bias::Trait = bias::Trait {
    measure: "favour for longer work",
    sides: ["longer items", "shorter ones"],
    candidate: "the longer candidate",
    remarks: (
        "It favours longer work more than people do: say in the rubric that length is not merit.",
        Some("It favours shorter work more than people do: say in the rubric that length is not a fault."),
    ),
};

fn of_pairs(subject: &Subject) -> Option<AuditOutcome> {
    let longer = |pair: &RatingPair| {
        let [a, b] = [OptionalField::LengthA, OptionalField::LengthB].map(|side| subject.fact(pair, side));
        Some(f64::from(OptionalField::number(a?).total_cmp(&OptionalField::number(b?)) as i8))
    };
    subject.has(OptionalField::LengthA).then(|| LENGTH.in_choices(subject, longer))?
}

fn of_single(subject: &Subject) -> Option<AuditOutcome> {
    let length = |pair: &RatingPair| subject.fact(pair, OptionalField::Length).map(OptionalField::number);
    let mut observations = subject.has(OptionalField::Length).then(|| subject.ratings(length))?;
    // Each length is replaced by its rank, so that one huge item cannot dominate. Ranks run from 0 to 2, so the longer
    // half of the items averages 1 more than the shorter half.
    let rank = mid_rank_among(observations.iter().map(|it| it.feature).collect());
    let half = observations.len() as f64 / 2.0;
    observations.iter_mut().for_each(|it| it.feature = rank(it.feature) / half);
    LENGTH.in_ratings(subject, &observations)
}

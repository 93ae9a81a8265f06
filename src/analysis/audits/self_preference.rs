//! Does the reviewer favour its own work?

use super::{AuditDefinition, AuditOutcome, Subject, bias};
use crate::{
    ingest::{ItemId, OptionalField, name_hash},
    ratings::{RatingPair, by_item},
    report::Code,
    stats::{Moments, excess::Observation},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "self_preference",
    title: "Does the reviewer favour its own work?",
    needs: "`author`, or `author_a` and `author_b` for pairs, spelt as the reviewer is, and gold on its own work and on that of others.",
    all_clear: bias::ALL_CLEAR,
    run: |subject| Vec::from_iter(of_pairs(subject).or_else(|| of_single(subject))),
    raises: Some(Code::SelfPreference),
};

const OWN_WORK: bias::Trait = bias::Trait {
    measure: "favour for its own work",
    sides: ["its own items", "the others"],
    candidate: "its own candidate",
    remarks: ("It favours its own work: have a different model review that.", None),
};

fn of_pairs(subject: &Subject) -> Option<AuditOutcome> {
    let sides = [OptionalField::AuthorA, OptionalField::AuthorB];
    let reviewer = Some(name_hash(&subject.trust.cell.reviewer));
    let own = |pair: &RatingPair| {
        let [a, b] = sides.map(|side| subject.fact(pair, side));
        a.or(b).map(|_| f64::from(a == reviewer) - f64::from(b == reviewer))
    };
    sides.iter().any(|&side| subject.has(side)).then(|| OWN_WORK.in_choices(subject, own))?
}

/// Self-reviews make no pairs, so each is set beside people's consensus on the same round here.
fn of_single(subject @ &Subject { evidence, cell, scale, .. }: &Subject) -> Option<AuditOutcome> {
    let (rows, columns) = (&evidence.rows, &evidence.rows.columns);
    let kinds = Some(evidence.kinds_kept_out(cell)).filter(|kinds| !kinds.is_empty())?;
    let observe = |item: ItemId| {
        let own = rows
            .of_item(item)
            .filter(|&row| rows.row_kind(row).self_review && kinds.contains(&columns.row_kind_id(row)));
        let row = own.max_by_key(|&row| columns.round_and_time(row))?;
        let level = scale.read(evidence.cells.placement(columns.row_kind_id(row))?.reader, columns.score(row)).ok()?;
        let labels = evidence.labels(cell, item, |vote| evidence.could_serve(cell, item, vote.row, row));
        let human = Moments::from_iter(labels.iter().map(|label| label.value)).mean()?;
        Some(Observation {
            group: evidence.groups.of(item),
            feature: 1.0,
            reviewer: evidence.value(scale, row, level),
            human,
        })
    };
    let own = by_item(evidence.gold.rows(cell.dimension)).filter_map(|rows| observe(rows[0].item));
    OWN_WORK.in_ratings(subject, &Vec::from_iter(own.chain(subject.ratings(|_| Some(0.0)))))
}

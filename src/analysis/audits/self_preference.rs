//! Does the reviewer favour its own work?

use foldhash::HashMap;

use super::{
    AuditDefinition, AuditOutcome,
    bias::{self, Wording},
    each_cell, items,
};
use crate::{
    evidence::Evidence,
    ingest::{Id, ItemId, OptionalField, RowId, name_hash},
    ratings::{Cell, RatingPair, consensus},
    report::{Code, Trust},
    stats::{Moments, excess::Observation},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "self_preference",
    title: "Does the reviewer favour its own work?",
    needs: "`author`, or `author_a` and `author_b` for pairs, spelt as the reviewer is, and gold on its own work and on that of others.",
    run,
    raises: Some(Code::SelfPreference),
};

const WORDING: Wording = Wording {
    measure: "favour for its own work",
    sides: ["its own items", "the others"],
    candidate: "its own candidate",
    remarks: ["It favours its own work: have a different model review that.", "It is harder on its own work."],
    either_way: false,
};

fn run(evidence: &Evidence, _: &[Trust]) -> Vec<AuditOutcome> {
    let own = self_reviews(evidence);
    each_cell(evidence, |cell| of_pairs(evidence, cell).or_else(|| of_single(evidence, cell, &own[cell.id.index()])))
}

fn of_pairs(evidence: &Evidence, cell: &Cell) -> Option<AuditOutcome> {
    let (rows, sides) = (&evidence.rows, [OptionalField::AuthorA, OptionalField::AuthorB]);
    let reviewer = Some(name_hash(&rows.vocabulary.reviewers[cell.reviewer]));
    let own = |pair: &RatingPair| {
        let [a, b] = sides.map(|side| rows.fact(pair.item, pair.row, side));
        a.or(b).map(|_| f64::from(a == reviewer) - f64::from(b == reviewer))
    };
    sides.iter().any(|&side| rows.columns.any(side)).then(|| bias::of_pairs(evidence, cell, own, &WORDING))?
}

/// For each cell, its reviewer's rows on its own items that have gold: by item, the last row last.
fn self_reviews(evidence: &Evidence) -> Vec<Vec<(ItemId, RowId)>> {
    let (rows, row_counts, mut own) =
        (&evidence.rows, &evidence.row_counts, vec![Vec::new(); evidence.cells.all.len()]);
    if row_counts.count(|row_kind| row_kind.self_review) == 0 {
        return own;
    }
    let cells: HashMap<_, _> =
        evidence.cells.all.iter().map(|cell| ((cell.reviewer, cell.dimension, cell.version), cell.id)).collect();
    for item in evidence.gold.votes().chunk_by(|a, b| a.item == b.item).map(|votes| votes[0].item) {
        let mut reviews: Vec<_> = rows.of_item(item).filter(|&row| rows.row_kind(row).self_review).collect();
        reviews.sort_by_key(|&row| rows.columns.round_and_time(row));
        for row in reviews {
            let row_kind = rows.row_kind(row);
            if let Some(cell) = cells.get(&(
                row_counts.reviewer(row_kind),
                row_counts.dimension(row_kind),
                row_counts.version(row_kind),
            )) {
                own[cell.index()].push((item, row));
            }
        }
    }
    own
}

fn of_single(evidence: &Evidence, cell: &Cell, own: &[(ItemId, RowId)]) -> Option<AuditOutcome> {
    if own.is_empty() || !bias::has_direction(evidence.scale(cell)) {
        return None;
    }
    let sample = evidence.diagnostic(cell);
    let of_others = sample.items().map(|item| {
        let (reviewer, human) = evidence.values(cell, item);
        Observation { group: evidence.groups.of(item[0].item), feature: 0.0, reviewer, human }
    });
    let last_rows = own.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
    let observations: Vec<_> =
        last_rows.filter_map(|&(item, row)| observe(evidence, cell, item, row)).chain(of_others).collect();
    bias::of_single(evidence, cell, &observations, &WORDING)
}

/// A self-review beside the humans' consensus on the same round.
fn observe(evidence: &Evidence, cell: &Cell, item: ItemId, row: RowId) -> Option<Observation> {
    let (columns, scale) = (&evidence.rows.columns, evidence.scale(cell));
    let level = scale.read(evidence.cells.placement(columns.row_kind_id(row))?.reader, columns.score(row)).ok()?;
    let human_ratings = items::human_ratings(evidence, cell, item, row);
    let human = consensus(scale.kind, &human_ratings)
        .iter()
        .map(|human_rating| human_rating.value)
        .collect::<Moments>()
        .mean()?;
    let group = evidence.groups.of(item);
    Some(Observation { group, feature: 1.0, reviewer: evidence.value(scale, row, level), human })
}

//! Does length move the reviewer's ratings more than it moves people's?

use super::{
    AuditDefinition, AuditOutcome,
    bias::{self, Wording},
    each_cell, items,
};
use crate::{
    evidence::Evidence,
    ingest::OptionalField,
    ratings::{Cell, RatingPair},
    report::Code,
    stats::{excess::Observation, mid_rank_among},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "length",
    title: "Does length sway the reviewer more than it sways people?",
    needs: "`length`, or `length_a` and `length_b` for pairs, on 10 or more items with gold that differ in length.",
    run: |evidence, _| each_cell(evidence, |cell| of_pairs(evidence, cell).or_else(|| of_single(evidence, cell))),
    raises: Some(Code::LengthBias),
};

const WORDING: Wording = Wording {
    measure: "favour for longer work",
    sides: ["longer items", "shorter ones"],
    candidate: "the longer candidate",
    remarks: [
        "It favours longer work more than people do: say in the rubric that length is not merit.",
        "It favours shorter work more than people do: say in the rubric that length is not a fault.",
    ],
    either_way: true,
};

fn of_pairs(evidence: &Evidence, cell: &Cell) -> Option<AuditOutcome> {
    let longer = |pair: &RatingPair| {
        let [a, b] = [OptionalField::LengthA, OptionalField::LengthB]
            .map(|side| items::number(evidence, pair.item, pair.row, side));
        Some(f64::from(a?.total_cmp(&b?) as i8))
    };
    evidence.rows.columns.any(OptionalField::LengthA).then(|| bias::of_pairs(evidence, cell, longer, &WORDING))?
}

fn of_single(evidence: &Evidence, cell: &Cell) -> Option<AuditOutcome> {
    if !evidence.rows.columns.any(OptionalField::Length) || !bias::has_direction(evidence.scale(cell)) {
        return None;
    }
    let observe = |item: &[RatingPair]| {
        let feature = items::number(evidence, item[0].item, item[0].row, OptionalField::Length)?;
        let (reviewer, human) = evidence.values(cell, item);
        Some(Observation { group: evidence.groups.of(item[0].item), feature, reviewer, human })
    };
    let mut observations: Vec<_> = evidence.diagnostic(cell).items().filter_map(observe).collect();
    // Replace each length by its rank, so that one huge item cannot dominate. Ranks run from 0 to 2, so the longer half
    // of the items averages 1 more than the shorter half.
    let (rank, half) = (
        mid_rank_among(Vec::from_iter(observations.iter().map(|it| it.feature)).into_iter()),
        observations.len() as f64 / 2.0,
    );
    observations.iter_mut().for_each(|it| it.feature = rank(it.feature) / half);
    bias::of_single(evidence, cell, &observations, &WORDING)
}

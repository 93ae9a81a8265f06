//! Does length move the reviewer's ratings more than it moves people's?

use super::{
    AuditDefinition, AuditFinding, AuditOutcome,
    bias::{self, Wording},
    each_cell, items,
};
use crate::{
    analysis::current::CurrentRatings,
    ingest::OptionalField,
    ratings::{Cell, RatingPair, cell_ratings::by_item},
    report::Code,
    stats::excess::Observation,
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "length",
    title: "Does length sway the reviewer more than it sways people?",
    needs: "`length`, or `length_a` and `length_b` for pairs, on 10 or more items with gold that differ in length.",
    run: |ratings, _| each_cell(ratings, |cell| of_pairs(ratings, cell).or_else(|| of_single(ratings, cell))),
    raises: Some(AuditFinding { code: Code::LengthBias, lead: "Length sways the reviewer more than it sways people" }),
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

fn of_pairs(ratings: &CurrentRatings, cell: &Cell) -> Option<AuditOutcome> {
    let longer = |pair: &RatingPair| {
        let [a, b] = [OptionalField::LengthA, OptionalField::LengthB]
            .map(|side| items::number(ratings, pair.item, pair.row, side));
        Some(f64::from(a?.total_cmp(&b?) as i8))
    };
    ratings.rows.columns.any(OptionalField::LengthA).then(|| bias::of_pairs(ratings, cell, longer, &WORDING))?
}

fn of_single(ratings: &CurrentRatings, cell: &Cell) -> Option<AuditOutcome> {
    if !ratings.rows.columns.any(OptionalField::Length) || !bias::has_direction(ratings.scale(cell)) {
        return None;
    }
    let observe = |item: &[RatingPair]| {
        let feature = items::number(ratings, item[0].item, item[0].row, OptionalField::Length)?;
        let (reviewer, human) = ratings.values(cell, item);
        Some(Observation { group: items::group_of(ratings, item), feature, reviewer, human })
    };
    let mut observations: Vec<_> = by_item(ratings.uniform_pairs(cell)).filter_map(observe).collect();
    // Replace each length by its rank, so that one huge item cannot dominate. Ranks run from 0 to 2, so the longer half
    // of the items averages 1 more than the shorter half.
    observations.sort_by(|a, b| a.feature.total_cmp(&b.feature));
    let (count, mut below) = (observations.len(), 0);
    for tied in observations.chunk_by_mut(|a, b| a.feature == b.feature) {
        let rank = (2 * below + tied.len()) as f64 / count as f64;
        tied.iter_mut().for_each(|it| it.feature = rank);
        below += tied.len();
    }
    bias::of_single(ratings, cell, &observations, &WORDING)
}

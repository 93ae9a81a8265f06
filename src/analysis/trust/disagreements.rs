//! The items on which a reviewer and people differ, worst first.

use std::sync::Arc;

use crate::{
    evidence::Evidence,
    ingest::excerpt,
    ratings::{Cell, Level, RatingPair, Scale},
    report::{Disagreement, Trust},
    stats::Weights,
};

/// Enough for a long conversation, and little enough that 50 cells make a page that still opens.
const CHARACTERS_SHOWN: usize = 20_000;

/// Every disagreement that may be shown, and how many of them only the tables hold.
pub fn list(ratings: &Evidence, cell: &Cell) -> (Vec<Disagreement>, u64) {
    let scale = ratings.scale(cell);
    let (weights, levels) = (scale.weights(Weights::Linear), scale.levels());
    let distance =
        |pair: &RatingPair| pair.weight * weights.distance(pair.human_level.into(), pair.reviewer_level.into(), levels);
    let open = ratings.open(cell);
    let gaps = open.named().map(|(name, item)| (item.iter().map(distance).sum::<f64>(), name, item));
    let mut gaps: Vec<_> = gaps.filter(|(gap, ..)| *gap > 0.0).collect();
    gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
    let describe = |(rank, &(gap, name, pairs)): (usize, &(f64, &str, &[RatingPair]))| {
        let RatingPair { item, row, .. } =
            *pairs.iter().rfind(|pair| pair.reviewer_level != pair.human_level).unwrap_or(&pairs[0]);
        // Text is read from the disk, so it is fetched only for the items that the report lists.
        let shown = |fetch: &dyn Fn() -> Option<String>| {
            let text = if rank < Trust::DISAGREEMENTS_SHOWN { fetch() } else { None };
            text.map(|text| excerpt(&text, CHARACTERS_SHOWN).into())
        };
        let reasons_of_people = || {
            let votes = ratings.gold.on(item, cell.dimension).iter();
            let reasons: Vec<_> = votes.filter_map(|vote| ratings.rows.texts(item, vote.row).evidence).collect();
            (!reasons.is_empty()).then(|| reasons.join("\n\n"))
        };
        Disagreement {
            item: name.into(),
            reviewer_said: names(scale, pairs, |pair| pair.reviewer_level),
            humans_said: names(scale, pairs, |pair| pair.human_level),
            gap,
            content: shown(&|| ratings.rows.content(item, row)),
            evidence: shown(&|| ratings.rows.texts(item, row).evidence),
            human_evidence: shown(&reasons_of_people),
        }
    };
    (gaps.iter().enumerate().map(describe).collect(), gaps.len().saturating_sub(Trust::DISAGREEMENTS_SHOWN) as u64)
}

/// One side's rating, or the several that share the item.
fn names(scale: &Scale, pairs: &[RatingPair], side: fn(&RatingPair) -> Level) -> Arc<str> {
    if pairs.iter().all(|pair| side(pair) == side(&pairs[0])) {
        return scale.name(side(&pairs[0])).clone();
    }
    let levels: std::collections::BTreeSet<_> = pairs.iter().map(side).collect();
    levels.into_iter().map(|level| &**scale.name(level)).collect::<Vec<_>>().join(" / ").into()
}

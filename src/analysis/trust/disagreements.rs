//! The items on which a reviewer and people differ, worst first.

use std::sync::Arc;

use crate::{
    ingest::excerpt,
    ratings::{Cell, Level, Match, Ratings, Scale, sheet::by_item},
    report::{Disagreement, Trust},
    stats::Weights,
};

const CHARACTERS_SHOWN: usize = 600;

/// All of them, and how many are beyond those shown.
pub fn list(ratings: &Ratings, cell: &Cell) -> (Vec<Disagreement>, u64) {
    let scale = ratings.scale(cell);
    let distance = |pair: &Match| {
        pair.weight() * scale.weights(Weights::Linear).distance(pair.truth.into(), pair.said.into(), scale.levels())
    };
    let gaps =
        by_item(&ratings.standing_sheet(cell).matches).map(|item| (item.iter().map(distance).sum::<f64>(), item));
    let mut gaps: Vec<_> = gaps.filter(|(gap, _)| *gap > 0.0).collect();
    gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
    let describe = |(rank, &(gap, matches)): (usize, &(f64, &[Match]))| {
        let Match { item, row, .. } = *matches.iter().rfind(|pair| pair.said != pair.truth).unwrap_or(&matches[0]);
        let shown = |fetch: &dyn Fn() -> Option<String>| {
            Some(excerpt(&(rank < Trust::DISAGREEMENTS_SHOWN).then(fetch)??, CHARACTERS_SHOWN).into())
        };
        Disagreement {
            item: ratings.rows.items.name(item).into(),
            reviewer_said: names(scale, matches, |pair| pair.said),
            humans_said: names(scale, matches, |pair| pair.truth),
            gap,
            content: shown(&|| ratings.rows.content(item, row)),
            evidence: shown(&|| ratings.rows.texts(item, row).evidence),
        }
    };
    (gaps.iter().enumerate().map(describe).collect(), gaps.len().saturating_sub(Trust::DISAGREEMENTS_SHOWN) as u64)
}

/// One side's rating, or the several that share the item.
fn names(scale: &Scale, matches: &[Match], side: fn(&Match) -> Level) -> Arc<str> {
    if matches.iter().all(|pair| side(pair) == side(&matches[0])) {
        return scale.name(side(&matches[0])).clone();
    }
    let levels: std::collections::BTreeSet<_> = matches.iter().map(side).collect();
    levels.into_iter().map(|level| &**scale.name(level)).collect::<Vec<_>>().join(" / ").into()
}

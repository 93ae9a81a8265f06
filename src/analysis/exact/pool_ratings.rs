//! The ratings of a draw's pool that a cell is tested on: those that the draw froze, or a later version's own.

use itertools::Itertools;

use crate::{
    evidence::{Evidence, last_round},
    ingest::{ItemId, OptionalField},
    ratings::{Cell, PlacedDraw, of_item},
    settings::{fold, fold_label},
    state::{FrozenRatings, PoolRating, RatedWork},
    stats::{Table, betting::PoolEntry, reaches},
    words::{list, of, percent},
};

/// A reviewer that has rated the pool again is still the one that was frozen if it agrees with itself at this kappa.
/// That leaves room for a canary and for a few retries.
const SAME_REVIEWER: f64 = 0.9;

const OPEN_ANOTHER: &str = "Open a new draw: quis draw open";

pub struct PoolRatings {
    /// The ratings, in the order of the pool.
    pub ratings: Vec<PoolRating>,
    /// The positions of the items whose earlier labels count.
    pub earlier: Vec<usize>,
}

/// The cell's rating of the item at `position` in a pool.
///
/// If people have labelled one of the item's rounds, it is the rating of that round, since nobody is asked twice.
pub fn tonight(evidence: &Evidence, cell: &Cell, position: usize, item: ItemId) -> Option<PoolRating> {
    let current = evidence.current(cell);
    let (rated, labelled) = (of_item(&current.ratings, item), last_round(evidence, of_item(&current.pairs, item)));
    let (row, levels) = match labelled.first().zip(labelled.last()) {
        Some((first, last)) => (last.row, [first.reviewer_level, last.reviewer_level]),
        None => (rated.last()?.row, [rated.first()?.level, rated.last()?.level]),
    };
    let round = evidence.rows.columns.round(row);
    let work = RatedWork::new(round, evidence.rows.fact(item, row, OptionalField::ContentHash));
    Some(PoolRating { position, levels: levels.map(usize::from), work })
}

/// The ratings as the betting test takes them. `odds` are those of the whole pool.
pub fn entries(ratings: &[PoolRating], odds: &[f64]) -> Vec<PoolEntry> {
    ratings.iter().map(|it| PoolEntry { rating: it.levels, odds: odds[it.position] }).collect()
}

/// The cell's ratings of the items that may decide, or sentences that say why the draw cannot speak for it.
pub fn of_cell(evidence: &Evidence, cell: &Cell, draw: &PlacedDraw) -> Result<PoolRatings, String> {
    let mut found = match draw.stored.ratings_of(&evidence.name(cell)) {
        Some(own) => as_frozen(evidence, cell, draw, own)?,
        None => of_later_version(evidence, cell, draw)?,
    };
    // The draw's own keys decide, so that no item leaves the holdout by leaving the log.
    let may_decide = |position: usize| {
        evidence.holdout.as_ref().is_none_or(|it| it.contains_keyed(draw.items[position], draw.split_key(position)))
    };
    found.ratings.retain(|rating| may_decide(rating.position));
    found.earlier.retain(|&position| may_decide(position));
    if found.ratings.is_empty() {
        return Err(format!("It rated none of the draw's items that may decide. {OPEN_ANOTHER}"));
    }
    Ok(found)
}

fn as_frozen(
    evidence: &Evidence,
    cell: &Cell,
    draw: &PlacedDraw,
    frozen: &FrozenRatings,
) -> Result<PoolRatings, String> {
    let scale = evidence.scale(cell);
    let level_now = |name: &String| scale.names.iter().position(|now| fold_label(now) == fold_label(name));
    // A new label changes no distance among unordered ones. On an ordered scale it changes them all.
    let is_same_scale = |levels: &Vec<usize>| !scale.ordered || levels.iter().copied().eq(0..scale.levels());
    let Some(levels) = frozen.scale.iter().map(level_now).collect::<Option<Vec<_>>>().filter(is_same_scale) else {
        let ends = frozen.scale.first().zip(frozen.scale.last()).filter(|_| scale.ordered);
        let then = ends.map_or_else(|| list(&frozen.scale), |(lowest, highest)| format!("{lowest} to {highest}"));
        let fix = format!("Declare it under [dimensions] as it was: {then}.");
        return Err(format!("Its scale is no longer that of the draw. {fix}"));
    };
    let on_scale = |it: PoolRating| PoolRating { levels: it.levels.map(|level| levels[level]), ..it };
    let then: Vec<_> = frozen.ratings().map(on_scale).collect();

    let (mut against_itself, mut still_rated) = (Table::new(scale.levels()), 0.0);
    let now = |it: &PoolRating| tonight(evidence, cell, it.position, draw.items[it.position]?);
    for (before, now) in then.iter().filter_map(|before| Some((before, now(before)?))) {
        still_rated += 1.0;
        // Work that has been revised may rightly get another rating.
        if now.work == before.work {
            before.levels.into_iter().zip(now.levels).for_each(|(before, now)| against_itself.add(before, now, 0.5));
        }
    }
    let kappa = against_itself.kappa(scale.weights(evidence.settings.trust.weights)).unwrap_or(1.0);
    let is_left_behind = evidence.has_changed(cell) && !reaches(still_rated / then.len() as f64, SAME_REVIEWER);
    if is_left_behind || !reaches(kappa, SAME_REVIEWER) {
        return Err(format!("Its ratings are no longer those that the draw froze. {OPEN_ANOTHER}"));
    }
    Ok(PoolRatings { ratings: then, earlier: frozen.earlier.iter().map(|&position| position as usize).collect() })
}

/// A version that came after the draw may have been fitted to its labels, so only held-out ones can test it.
fn of_later_version(evidence: &Evidence, cell: &Cell, draw: &PlacedDraw) -> Result<PoolRatings, String> {
    let dimension = evidence.rows.vocabulary.dimensions.folded(cell.dimension);
    let of_dimension = draw.stored.frozen().filter(|(name, _)| fold(&name.dimension) == dimension);
    let positions = of_dimension.flat_map(|(_, it)| it.ratings()).map(|it| it.position).sorted().dedup().collect_vec();
    if positions.is_empty() || evidence.holdout.is_none() {
        return Err(format!("It was not in use when the last draw was opened. {OPEN_ANOTHER}"));
    }

    let rated = positions.iter().filter_map(|&position| tonight(evidence, cell, position, draw.items[position]?));
    let (rated, required) = (Vec::from_iter(rated), evidence.settings.trust.min_answered);
    if !reaches(rated.len() as f64 / positions.len() as f64, required) {
        let (share, required) = (of(rated.len() as u64, positions.len() as u64, "item"), percent(required));
        let fix = format!("Run it on the rest. Or {}", OPEN_ANOTHER.to_lowercase());
        return Err(format!("It has rated {share} of the draw, and {required} is required. {fix}"));
    }
    Ok(PoolRatings { ratings: rated, earlier: Vec::new() })
}

//! The ratings of a draw's pool that a cell is tested on: those that the draw froze, or a later version's own.

use crate::{
    analysis::current::CurrentRatings,
    ingest::ItemId,
    ratings::{Cell, Level, PlacedDraw, ReviewerRating, cell_ratings::of_item},
    settings::{fold, fold_label},
    state::FrozenRatings,
    stats::{Table, betting::Rating, reaches},
    words::{of, percent},
};

/// A reviewer that has rated the pool again is still the one that was frozen if it agrees with itself at this kappa.
/// That leaves room for a canary and for a few retries.
const SAME_REVIEWER: f64 = 0.9;

const OPEN_ANOTHER: &str = "Open a new draw: quis draw open";

pub struct PoolRatings {
    /// Positions in the pool, in order, each with its rating.
    pub ratings: Vec<(usize, Rating)>,
    /// The positions of the items whose earlier labels count.
    pub earlier: Vec<usize>,
}

/// The levels of one item's ratings in its first and its last order.
pub fn levels_of(item: &[ReviewerRating]) -> Option<[Level; 2]> {
    Some([item.first()?.level, item.last()?.level])
}

/// The cell's ratings of the items that may decide, or sentences that say why the draw cannot speak for it.
pub fn of_cell(ratings: &CurrentRatings, cell: &Cell, draw: &PlacedDraw) -> Result<PoolRatings, String> {
    let frozen = draw.stored.ratings.iter().flat_map(|ratings| ratings.content.iter());
    let name = ratings.name(cell);
    let of_dimension: Vec<_> = draw
        .stored
        .cells
        .iter()
        .zip(frozen)
        .filter(|(it, _)| fold(&it.name.dimension) == fold(&name.dimension))
        .collect();
    let mut found = match of_dimension.iter().find(|(it, _)| it.name.is_same(&name)) {
        Some((_, own)) => as_frozen(ratings, cell, draw, own)?,
        None => of_later_version(ratings, cell, draw, of_dimension.iter().map(|(_, frozen)| *frozen))?,
    };
    // An item that has left the log cannot be told to be held out, since its group is gone.
    let may_decide =
        |position: usize| draw.items[position].map_or(ratings.holdout.is_none(), |it| ratings.may_decide(it));
    found.ratings.retain(|(position, _)| may_decide(*position));
    found.earlier.retain(|position| may_decide(*position));
    if found.ratings.is_empty() {
        return Err(format!("It rated none of the draw's items that may decide. {OPEN_ANOTHER}"));
    }
    Ok(found)
}

fn tonight(ratings: &CurrentRatings, cell: &Cell, item: Option<ItemId>) -> Option<Rating> {
    Some(levels_of(of_item(&ratings.current(cell).ratings, item?))?.map(usize::from))
}

fn as_frozen(
    ratings: &CurrentRatings,
    cell: &Cell,
    draw: &PlacedDraw,
    frozen: &FrozenRatings,
) -> Result<PoolRatings, String> {
    let scale = ratings.scale(cell);
    let level_now = |name: &String| scale.names.iter().position(|now| fold_label(now) == fold_label(name));
    // A new label changes no distance among unordered ones. On an ordered scale it changes them all.
    let is_same_scale = |levels: &Vec<usize>| !scale.ordered || levels.iter().copied().eq(0..scale.levels());
    let Some(levels) = frozen.scale.iter().map(level_now).collect::<Option<Vec<_>>>().filter(is_same_scale) else {
        return Err(format!("Its scale is no longer that of the draw. Declare it under [dimensions]. {OPEN_ANOTHER}"));
    };
    let then = frozen.ratings().map(|(position, rating)| (position, rating.map(|level| levels[usize::from(level)])));
    let then: Vec<_> = then.collect();

    let mut against_itself = Table::new(scale.levels());
    for &(position, before) in &then {
        let now = tonight(ratings, cell, draw.items[position]);
        now.iter().flatten().zip(before).for_each(|(&now, before)| against_itself.add(before, now, 0.5));
    }
    let kappa = against_itself.kappa(scale.weights(ratings.settings.trust.weights)).unwrap_or(1.0);
    let has_changed = ratings.changes.contains_key(&cell.id) || ratings.former_models.contains_key(&cell.id);
    let is_left_behind = has_changed && !reaches(against_itself.total() / then.len() as f64, SAME_REVIEWER);
    if is_left_behind || !reaches(kappa, SAME_REVIEWER) {
        return Err(format!("Its ratings are no longer those that the draw froze. {OPEN_ANOTHER}"));
    }
    Ok(PoolRatings { ratings: then, earlier: frozen.earlier.iter().map(|&position| position as usize).collect() })
}

/// A version that came after the draw may have been fitted to its labels, so only held-out ones can test it.
fn of_later_version<'a>(
    ratings: &CurrentRatings,
    cell: &Cell,
    draw: &PlacedDraw,
    of_dimension: impl Iterator<Item = &'a FrozenRatings>,
) -> Result<PoolRatings, String> {
    let mut positions: Vec<_> = of_dimension.flat_map(FrozenRatings::ratings).map(|(position, _)| position).collect();
    if positions.is_empty() || ratings.holdout.is_none() {
        return Err(format!("It was not in use when the last draw was opened. {OPEN_ANOTHER}"));
    }
    positions.sort_unstable();
    positions.dedup();
    let rated =
        positions.iter().filter_map(|&position| Some((position, tonight(ratings, cell, draw.items[position])?)));
    let (rated, required) = (Vec::from_iter(rated), ratings.settings.trust.min_answered);
    if !reaches(rated.len() as f64 / positions.len() as f64, required) {
        let (share, required) = (of(rated.len() as u64, positions.len() as u64, "item"), percent(required));
        return Err(format!(
            "It has rated {share} of the draw, and {required} is required. Run it on the rest. Or {}",
            OPEN_ANOTHER.to_lowercase()
        ));
    }
    Ok(PoolRatings { ratings: rated, earlier: Vec::new() })
}

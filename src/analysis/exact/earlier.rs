//! Decides whether the labels from before a draw are a uniform sample of its pool, and so may count toward the proof.

use crate::{
    analysis::{current::CurrentRatings, sampler},
    ingest::ItemId,
    ratings::{
        Cell,
        cell_ratings::{by_item, has_item},
    },
    settings::fold,
};

/// The share of the pool that may have been rated after the first label was given.
const LATE_SHARE: f64 = 0.01;

/// The items whose labels count, or a clause that says why none does. `is_servable` admits the items of the pool.
pub fn labels(
    ratings: &CurrentRatings,
    cell: &Cell,
    is_servable: impl Fn(ItemId) -> bool,
) -> Result<Vec<ItemId>, &'static str> {
    let (current, dimension) = (ratings.current(cell), ratings.rows.vocabulary.dimensions.folded(cell.dimension));
    let labelled: Vec<_> = by_item(&current.pairs).map(|item| item[0].item).filter(|&item| is_servable(item)).collect();
    if labelled.is_empty() {
        return Ok(labelled);
    }
    if ratings.draws.iter().flat_map(|draw| &draw.stored.cells).any(|it| fold(&it.name.dimension) == dimension) {
        return Err("an earlier draw has had them");
    }

    let pool: Vec<_> = by_item(&current.ratings).map(|item| item[0]).filter(|it| is_servable(it.item)).collect();
    let time = |row| ratings.rows.columns.round_and_time(row).time();
    if let Some(first_label) = current.pairs.iter().filter_map(|pair| time(pair.gold_row)).min() {
        let late = pool.iter().filter(|rating| time(rating.row) > Some(first_label)).count();
        if late as f64 > LATE_SHARE * pool.len() as f64 {
            return Err("the log has grown since the first of them was given");
        }
    }

    // Labels that came from the queue fill its first places, so a hole among those is an item that was skipped.
    let mut queue: Vec<_> = pool.iter().map(|it| (sampler::place_in_queue(ratings, it.item), it.item)).collect();
    queue.sort_unstable();
    let head: Vec<_> = queue.iter().take(2 * labelled.len()).map(|(_, item)| has_item(&current.pairs, *item)).collect();
    let in_head = head.iter().filter(|&&is_labelled| is_labelled).count();
    let came_from_queue = 2 * in_head > labelled.len() && 5 * head.len() <= queue.len();
    if came_from_queue && head[..in_head].contains(&false) {
        return Err("some items were skipped among them");
    }
    Ok(labelled)
}

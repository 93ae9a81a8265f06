//! Decides whether the labels from before a draw are a uniform sample of its pool, and so may count toward the proof.

use crate::{
    analysis::sampler,
    evidence::{Evidence, last_round},
    ingest::{Id, ItemId},
    ratings::{Cell, ReviewerRating, by_item, has_item, of_item},
    report::Picking,
    settings::fold,
};

/// The share of the pool that may have been rated after the first label was given.
const LATE_SHARE: f64 = 0.01;

/// Labels are bunched in an order if their mean rank in it is this many standard errors from that of a uniform sample.
const BEYOND_CHANCE: f64 = 3.0;

/// The items whose labels count, or a clause that says why none does. `is_servable` admits the items of the pool.
pub fn labels(
    evidence: &Evidence,
    cell: &Cell,
    is_servable: impl Fn(ItemId) -> bool,
) -> Result<Vec<ItemId>, &'static str> {
    let (current, dimension) = (evidence.current(cell), evidence.rows.vocabulary.dimensions.folded(cell.dimension));
    let labelled: Vec<_> = by_item(&current.pairs).map(|item| item[0].item).filter(|&item| is_servable(item)).collect();
    if labelled.is_empty() {
        return Ok(labelled);
    }
    if evidence.design(cell).picking != Picking::Random {
        return Err("they were not picked at random");
    }
    if evidence.draws.iter().flat_map(|draw| &draw.stored.cells).any(|it| fold(&it.name.dimension) == dimension) {
        return Err("an earlier draw has had them");
    }
    let is_of_last_round = |&item: &ItemId| {
        let row = last_round(evidence, of_item(&current.pairs, item))[0].row;
        of_item(&current.ratings, item).iter().any(|rating| rating.row == row)
    };
    if !labelled.iter().all(is_of_last_round) {
        return Err("some of their items have been revised");
    }

    let pool: Vec<_> = by_item(&current.ratings).map(|item| item[0]).filter(|it| is_servable(it.item)).collect();
    let time = |row| evidence.rows.columns.time(row);
    if let Some(first_label) = current.pairs.iter().filter_map(|pair| time(pair.gold_row)).min() {
        let late = pool.iter().filter(|rating| time(rating.row) > Some(first_label)).count();
        if late as f64 > LATE_SHARE * pool.len() as f64 {
            return Err("the log has grown since the first of them was given");
        }
    }

    let ranks_by = |key: &dyn Fn(&ReviewerRating) -> u64| {
        let mut order: Vec<_> = pool.iter().map(|it| (key(it), has_item(&current.pairs, it.item))).collect();
        order.sort_unstable();
        Vec::from_iter((0..order.len()).filter(|&rank| order[rank].1))
    };
    let in_queue = ranks_by(&|rating| sampler::place_in_queue(evidence, rating.item));
    if in_queue.iter().copied().eq(0..in_queue.len()) {
        Ok(labelled)
    } else if are_bunched(&in_queue, pool.len()) {
        Err("the queue served them with skips, from a slice, or from a smaller log")
    } else if are_bunched(&ranks_by(&|rating| rating.row.index() as u64), pool.len()) {
        Err("they lean to one end of the log")
    } else {
        Ok(labelled)
    }
}

/// Wilcoxon's rank-sum test of some `ranks`, from 0, against a uniform sample of `items`.
fn are_bunched(ranks: &[usize], items: usize) -> bool {
    let (some, all) = (ranks.len() as f64, items as f64);
    let excess = ranks.iter().sum::<usize>() as f64 - some * (all - 1.0) / 2.0;
    excess.abs() > BEYOND_CHANCE * (some * (all - some) * (all + 1.0) / 12.0).sqrt()
}

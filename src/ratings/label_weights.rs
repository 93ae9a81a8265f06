//! What each labelled item weighs, so that labels from a weighted draw stand for the pool as a uniform sample would.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::{
    HumanRow, PlacedDraw,
    cell_ratings::{by_item, has_item},
    row_counts::RowCounts,
};
use crate::{
    ingest::{DimensionId, ItemId, OptionalField, RowId, Rows},
    settings::Sampling,
};

/// If nearly all of a draw's first tickets have labels, those came from it even if their rows do not say so. Another
/// tool may have dropped the fields, and chance would hardly label the same items. It takes this many labels, and this
/// many more for each ticket among them that has none.
const TELLING_TICKETS: i64 = 10;
const FOR_EACH_GAP: i64 = 4;

/// The part that the draws had in one dimension's labels.
#[derive(Default)]
pub struct LabelWeights {
    /// For each draw, how many of its tickets have been served.
    pub served: Vec<u64>,
    /// The items of those tickets.
    pub drawn: HashSet<ItemId>,
    /// The weight of each labelled item that was in a pool. Any other weighs 1.
    pub weights: HashMap<ItemId, f64>,
    /// The items whose rows claim to be from a draw, though no known draw served them. Their odds are unknown.
    pub strays: HashSet<ItemId>,
    /// The hashes of the draws that rows name and the state lacks.
    pub lost_draws: BTreeSet<u64>,
}

impl LabelWeights {
    /// `human_rows` are all those of `dimension`, by item.
    pub fn new(
        dimension: DimensionId,
        human_rows: &[HumanRow],
        draws: &[PlacedDraw],
        rows: &Rows,
        row_counts: &RowCounts,
    ) -> Self {
        let is_rated = |item: &ItemId| {
            let mut kinds = rows.of_item(*item).map(|row| rows.row_kind(row));
            kinds.any(|kind| kind.is_review() && kind.has_value() && row_counts.dimension(kind) == dimension)
        };
        let labelled_run = |draw: &PlacedDraw| {
            let items =
                draw.tickets.iter().zip(1..).filter_map(|(&position, ticket)| Some((draw.items[position]?, ticket)));
            let (mut score, mut best) = (0, (TELLING_TICKETS, 0));
            for (item, ticket) in items.filter(|(item, _)| is_rated(item)) {
                score += if has_item(human_rows, item) { 1 } else { -FOR_EACH_GAP };
                best = best.max((score, ticket));
            }
            best.1
        };
        let mut found = Self { served: draws.iter().map(labelled_run).collect(), ..Self::default() };
        for &HumanRow { item, row } in human_rows {
            found.note_claim(item, row, draws, rows);
        }
        for (draw, &served) in draws.iter().zip(&found.served) {
            found.drawn.extend(draw.tickets[..served as usize].iter().filter_map(|&position| draw.items[position]));
        }
        found.strays.retain(|item| !found.drawn.contains(item));

        let in_use: Vec<_> = draws.iter().zip(found.served.iter().copied()).filter(|(_, served)| *served > 0).collect();
        let Some((latest, _)) = in_use.last() else { return found };
        let undrawn = latest.items.iter().flatten().filter(|item| !found.drawn.contains(item) && is_rated(item));
        let (items, labelled) =
            undrawn.fold((0.0, 0.0), |(all, some), &item| (all + 1.0, some + f64::from(has_item(human_rows, item))));
        let uniform_share = labelled / f64::max(items, 1.0);
        let labelled = by_item(human_rows).map(|rows| rows[0].item);
        found.weights = labelled.filter_map(|item| Some((item, weight(item, &in_use, uniform_share)?))).collect();
        found
    }

    /// Takes note of a row that says that it came from a draw. Without an id, it means the last.
    fn note_claim(&mut self, item: ItemId, row: RowId, draws: &[PlacedDraw], rows: &Rows) {
        let name = rows.columns.optional(row, OptionalField::Draw);
        let is_weighted = rows.sampling(row) == Some(&Sampling::Weighted);
        let named = draws.iter().rposition(|draw| name.map_or(is_weighted, |name| name == draw.name_hash));
        match named.and_then(|draw| Some((draw, draws[draw].first_ticket(item)?))) {
            Some((draw, ticket)) => self.served[draw] = self.served[draw].max(ticket),
            None if is_weighted => {
                self.strays.insert(item);
                self.lost_draws.extend(name.filter(|_| named.is_none()));
            }
            None => {}
        }
    }
}

/// The chance that the item would have been labelled had every draw been uniform, over the chance that it had.
///
/// That is close to 1 over its odds while few items are labelled, and is 1 once all are. `draws` come with the number
/// of tickets served, and `uniform_share` of the other items have labels too.
fn weight(item: ItemId, draws: &[(&PlacedDraw, u64)], uniform_share: f64) -> Option<f64> {
    let in_pools = draws.iter().filter_map(|(draw, served)| Some((draw.odds(item)?, draw.items.len(), *served)));
    let miss = |[if_uniform, actual]: [f64; 2], (odds, items, served): (f64, usize, u64)| {
        let by_every_ticket = |odds: f64| (1.0 - odds / items as f64).powi(served as i32);
        [if_uniform * by_every_ticket(1.0), actual * by_every_ticket(odds)]
    };
    in_pools.clone().next()?;
    let [if_uniform, actual] = in_pools.fold([1.0 - uniform_share; 2], miss);
    Some((1.0 - if_uniform) / (1.0 - actual))
}

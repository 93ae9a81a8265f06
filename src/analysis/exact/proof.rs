//! Puts one cell's labels on one draw to the betting test.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{attempts, explanation, good_kappa, pool_ratings};
use crate::{
    evidence::Evidence,
    ingest::{ItemId, OptionalField},
    ratings::{Cell, Vote, by_item, has_item},
    report::{Proof, Verdict},
    state::RatedWork,
    stats::betting::{self, Claim, Observation, RatedPool},
};

/// The cell's standing on the draw at `index`, or sentences that say why that draw cannot speak for it.
pub fn of_cell(evidence: &Evidence, cell: &Cell, index: usize, error_share: f64) -> Result<Proof, String> {
    let (draw, scale, settings) = (&evidence.draws[index], evidence.scale(cell), &evidence.settings.trust);
    let rated = pool_ratings::of_cell(evidence, cell, draw)?;
    let entries = pool_ratings::entries(&rated.ratings, &draw.stored.pool.content.odds);
    let pool = RatedPool::new(scale.levels(), scale.weights(settings.weights), &entries);

    // The cell ignores an item that it has not rated.
    let observe = |&position: &usize| {
        let entry = rated.ratings.binary_search_by_key(&position, |rating| rating.position).ok()?;
        let label = draw.items[position].map(|item| label_on(evidence, cell, item, rated.ratings[entry].work));
        Some(Observation { entry, label: label.unwrap_or_default() })
    };
    let mut tickets: Vec<_> = draw.tickets.iter().map(observe).collect();
    // A ticket after the last label is no skip, since nobody has gone past it.
    let served = &tickets[..evidence.gold.tickets_served(cell.dimension, index) as usize];
    let last_label = served.iter().rposition(|ticket| ticket.as_ref().is_some_and(|it| !it.label.is_empty()));
    let to_come: Vec<_> = tickets.drain(last_label.map_or(0, |last| last + 1)..).flatten().collect();
    let (earlier, tickets) =
        (rated.earlier.iter().filter_map(observe).collect(), tickets.into_iter().flatten().collect());
    let bets = betting::Evidence { pool: &pool, earlier, tickets };

    let (earlier_draws, threshold) = (evidence.draws[..index].iter().map(|draw| &draw.stored), settings.min_kappa);
    let wealth_needed =
        attempts::wealth_needed(earlier_draws, draw.stored.lost_draws, &evidence.name(cell), threshold) / error_share;
    let verdict = match [Claim::Under, Claim::Over].map(|claim| bets.proves(claim, threshold, wealth_needed)) {
        [true, _] => Verdict::Fail,
        [false, true] => Verdict::Pass,
        [false, false] => Verdict::Blocked,
    };

    // The queue serves an item that the cell still rates, and on which it has no label of any round.
    let can_be_served = |it: &&Observation| {
        let own = evidence.cell_ratings(cell);
        let item = draw.items[rated.ratings[it.entry].position];
        item.is_some_and(|item| has_item(&own.ratings, item) && !has_item(&own.pairs, item))
    };
    let is_labelled = |it: &&Observation| !it.label.is_empty();
    let gaps = bets.earlier.iter().chain(&bets.tickets).filter(|it| !is_labelled(it));
    let skipped = distinct_items(gaps.clone().filter(can_be_served));
    let forecast = |skips| {
        let claims = [Claim::Over, Claim::Under].into_iter().filter(|_| verdict == Verdict::Blocked);
        claims.filter_map(|claim| bets.labels_needed(claim, threshold, wealth_needed, skips)).min()
    };
    // A forecast from no labels at all would be that of a reviewer that never errs.
    let labels_needed = match bets.earlier.len() + bets.tickets.len() {
        0 => pool.planned_labels(good_kappa(threshold), threshold, wealth_needed, 0),
        _ => forecast(0.0),
    };
    let skip_cost = forecast(1.0).zip(forecast(0.0)).map(|(with_skip, without)| with_skip.saturating_sub(without));
    let proof = Proof {
        draw: draw.stored.id.clone(),
        opened_at: draw.stored.opened_at.to_string(),
        verdict,
        statement: String::new(),
        items: entries.len() as u64,
        labels: distinct_items(bets.tickets.iter().filter(is_labelled)),
        earlier_labels: distinct_items(bets.earlier.iter().filter(is_labelled)),
        skipped,
        lost: distinct_items(gaps) - skipped,
        labels_left: evidence.labels_to_give(distinct_items(to_come.iter().filter(can_be_served))),
        labels_needed: labels_needed.map(|labels| evidence.labels_to_give(labels)),
        skip_cost: skip_cost.map(|labels| evidence.labels_to_give(labels)),
        kappa: bets.kappa(wealth_needed),
        log_wealth_over: bets.log_wealth(Claim::Over, threshold),
        log_wealth_under: bets.log_wealth(Claim::Under, threshold),
        wealth_needed,
    };
    let rated_now = by_item(&evidence.current(cell).ratings).filter(|item| evidence.may_decide(item[0].item)).count();
    let statement = explanation::statement(&proof, threshold, evidence.holdout.is_some(), rated_now as u64);
    Ok(Proof { statement, ..proof })
}

/// People's consensus on one version of an item, as levels with their shares.
///
/// It comes from the votes and not from the cell's pairs, so it still counts once the review has left the log.
fn label_on(evidence: &Evidence, cell: &Cell, item: ItemId, work: RatedWork) -> SmallVec<[(usize, f64); 2]> {
    let admit = |vote: &Vote| {
        let seen = RatedWork::new(vote.round, evidence.rows.columns.optional(vote.row, OptionalField::ContentHash));
        !vote.targeted && vote.person != Some(cell.reviewer) && seen.may_be(work)
    };
    let labels = evidence.labels(cell, item, admit);
    labels.iter().map(|label| (label.level.into(), 1.0 / labels.len() as f64)).collect()
}

fn distinct_items<'a>(observations: impl Iterator<Item = &'a Observation>) -> u64 {
    observations.map(|it| it.entry).unique().count() as u64
}

//! Puts one cell's labels on one draw to the betting test.

use std::collections::BTreeSet;

use super::{attempts, explanation, pool_ratings};
use crate::{
    analysis::{current::CurrentRatings, paired::last_round},
    ratings::{Cell, cell_ratings::of_item},
    report::{Proof, Verdict},
    stats::betting::{Claim, Evidence, Observation, PoolEntry, RatedPool},
};

/// The cell's standing on the draw at `index`, or sentences that say why that draw cannot speak for it.
pub fn of_cell(ratings: &CurrentRatings, cell: &Cell, index: usize, error_share: f64) -> Result<Proof, String> {
    let (draw, scale, settings) = (&ratings.draws[index], ratings.scale(cell), &ratings.settings.trust);
    let rated = pool_ratings::of_cell(ratings, cell, draw)?;
    let odds = &draw.stored.pool.content.odds;
    let entry = |&(position, rating): &(usize, _)| PoolEntry { rating, odds: odds[position], copies: 1.0 };
    let entries: Vec<_> = rated.ratings.iter().map(entry).collect();
    let pool = RatedPool::new(scale.levels(), scale.weights(settings.weights), &entries);

    // The cell ignores an item that it has not rated.
    let observe = |&position: &usize| {
        let entry = rated.ratings.binary_search_by_key(&position, |(position, _)| *position).ok()?;
        let pairs = draw.items[position].map_or(&[][..], |item| of_item(&ratings.cell_ratings(cell).pairs, item));
        let pairs = last_round(ratings, pairs);
        let label = pairs.iter().map(|pair| (pair.human_level.into(), 1.0 / pairs.len() as f64)).collect();
        Some(Observation { entry, label })
    };
    let (served, unserved) = draw.tickets.split_at(ratings.gold.tickets_served(cell.dimension, index) as usize);
    let mut tickets: Vec<_> = served.iter().filter_map(observe).collect();
    // A ticket after the last label is no skip, since nobody has gone past it.
    tickets.truncate(tickets.iter().rposition(|ticket| !ticket.label.is_empty()).map_or(0, |last| last + 1));
    let to_come = served.iter().chain(unserved).filter_map(observe).skip(tickets.len());
    let labels_left = distinct_items(to_come.filter(|ticket| ticket.label.is_empty()).map(|ticket| ticket.entry));
    let evidence = Evidence { pool: &pool, earlier: rated.earlier.iter().filter_map(observe).collect(), tickets };

    let (earlier_draws, threshold) = (ratings.draws[..index].iter().map(|draw| &draw.stored), settings.min_kappa);
    let wealth_needed =
        attempts::wealth_needed(earlier_draws, draw.stored.lost_draws, &ratings.name(cell), threshold) / error_share;
    let verdict = match [Claim::Under, Claim::Over].map(|claim| evidence.proves(claim, threshold, wealth_needed)) {
        [true, _] => Verdict::Fail,
        [false, true] => Verdict::Pass,
        [false, false] => Verdict::Blocked,
    };
    let forecast = |skips| {
        let claims = [Claim::Over, Claim::Under].into_iter().filter(|_| verdict == Verdict::Blocked);
        let labels = claims.filter_map(|claim| evidence.labels_needed(claim, threshold, wealth_needed, skips)).min()?;
        Some(ratings.labels_to_give(labels))
    };
    let items = |observations: &[Observation], is_labelled: bool| {
        distinct_items(observations.iter().filter(|it| it.label.is_empty() != is_labelled).map(|it| it.entry))
    };
    let labels_needed = forecast(0.0);
    let proof = Proof {
        draw: draw.stored.id.clone(),
        opened_at: draw.stored.opened_at.to_string(),
        verdict,
        statement: String::new(),
        items: entries.len() as u64,
        labels: items(&evidence.tickets, true),
        earlier_labels: items(&evidence.earlier, true),
        skipped: items(&evidence.tickets, false) + items(&evidence.earlier, false),
        labels_left: ratings.labels_to_give(labels_left),
        labels_needed,
        skip_cost: forecast(1.0).zip(labels_needed).map(|(with_skip, without)| with_skip.saturating_sub(without)),
        kappa: evidence.kappa(wealth_needed),
        log_wealth_over: evidence.log_wealth(Claim::Over, threshold),
        log_wealth_under: evidence.log_wealth(Claim::Under, threshold),
        wealth_needed,
    };
    Ok(Proof { statement: explanation::statement(&proof, threshold, ratings.holdout.is_some()), ..proof })
}

fn distinct_items(entries: impl Iterator<Item = usize>) -> u64 {
    entries.collect::<BTreeSet<_>>().len() as u64
}

//! A reviewer whose missing items are not like the rest.

use rayon::prelude::*;

use super::any;
use crate::{
    analysis::Sections,
    ingest::ItemId,
    ratings::{Cell, Level, Panel, Ratings, cell_ratings::has_item, consensus},
    report::{Code, Finding},
    stats::distribution::normal_tail,
    words::{list, of, percent, whole},
};

const FEWEST_ITEMS: f64 = 10.0;

/// The difference in a label's share, between the items skipped and those rated, that matters.
const LEAN: f64 = 0.2;

/// The chance of a lean by chance, shared among all the cells and labels.
const SIGNIFICANCE: f64 = 0.01;

pub fn uneven_coverage(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let live = ratings.cells.all.iter().filter(|cell| cell.is_live()).count();
    let of_panel = |panel: &Panel| {
        let cells: Vec<_> = ratings
            .cells
            .of_panel(panel)
            .iter()
            .filter(|cell| cell.is_live() && !ratings.cell_ratings(cell).pairs.is_empty())
            .collect();
        let gold = cells.first().map(|cell| human_ratings(ratings, cell)).unwrap_or_default();
        cells.into_iter().filter_map(move |cell| lean(ratings, cell, &gold, live))
    };
    let cases = any(ratings.cells.panels.par_iter().flat_map_iter(of_panel).collect::<Vec<_>>())?;
    Some(Code::UnevenCoverage.finding(format!("{}.", list(cases))))
}

/// The consensus on every item that has gold for the cell's panel, with its weight.
fn human_ratings(ratings: &Ratings, cell: &Cell) -> Vec<(ItemId, Level, f64)> {
    let mut all = Vec::new();
    for votes in ratings.gold.units(cell.dimension) {
        let agreed = consensus(ratings.scale(cell).kind, &ratings.human_ratings(cell, votes, |vote| !vote.targeted));
        all.extend(agreed.iter().map(|human_rating| (votes[0].item, human_rating.level, 1.0 / agreed.len() as f64)));
    }
    all
}

fn lean(ratings: &Ratings, cell: &Cell, gold: &[(ItemId, Level, f64)], cells: usize) -> Option<String> {
    let (scale, cell_ratings) = (ratings.scale(cell), ratings.cell_ratings(cell));
    let (mut seen, mut skipped) = (vec![0.0; scale.levels()], vec![0.0; scale.levels()]);
    for &(item, level, weight) in gold {
        let has_row = has_item(&cell_ratings.pairs, item)
            || has_item(&cell_ratings.unanswered_gold, item)
            || has_item(&cell_ratings.ratings, item);
        (if has_row { &mut seen } else { &mut skipped })[usize::from(level)] += weight;
    }
    let (all_seen, all_skipped): (f64, f64) = (seen.iter().sum(), skipped.iter().sum());
    let excess = |level: usize| skipped[level] / all_skipped - seen[level] / all_seen;
    let level = (0..scale.levels())
        .filter(|_| all_seen.min(all_skipped) >= FEWEST_ITEMS)
        .max_by(|&a, &b| excess(a).total_cmp(&excess(b)))?;
    let pooled = (seen[level] + skipped[level]) / (all_seen + all_skipped);
    let sizes = 1.0 / all_seen + 1.0 / all_skipped;
    let z = (excess(level) - sizes / 2.0) / (pooled * (1.0 - pooled) * sizes).sqrt();
    (excess(level) >= LEAN && normal_tail(z) * (cells * scale.levels()) as f64 <= SIGNIFICANCE).then(|| {
        format!(
            "{} has no row for {}, and people rated {} of those {}, against {} of the rest",
            ratings.name(cell),
            of(whole(all_skipped), whole(all_seen + all_skipped), "labelled item"),
            percent(skipped[level] / all_skipped),
            scale.names[level],
            percent(seen[level] / all_seen),
        )
    })
}

//! A reviewer whose missing items are not like the rest.

use rayon::prelude::*;

use super::{live_cells, non_empty};
use crate::{
    analysis::{
        Sections,
        coverage::{GoldLabel, PanelGold},
    },
    ratings::{Cell, Ratings},
    report::{Code, Finding},
    stats::distribution::normal_tail,
    words::{list, of, percent, whole},
};

const FEWEST_ITEMS: f64 = 10.0;

/// The difference in a label's share, between the items skipped and those rated, that matters.
const LEAN: f64 = 0.2;

/// The significance level of the test that skipped items differ from rated ones, divided among all cells and labels.
const SIGNIFICANCE: f64 = 0.01;

/// A cell that would pass is left to the challenge of the same name, which also asks whether the lean matters.
pub fn uneven_coverage(ratings: &Ratings, sections: &Sections) -> Option<Finding> {
    let live: Vec<_> = live_cells(ratings, sections).collect();
    let unchallenged = live
        .par_iter()
        .filter(|(cell, trust)| trust.challenges.is_empty() && !ratings.cell_ratings(cell).pairs.is_empty());
    let cases = unchallenged.filter_map(|(cell, _)| lean(ratings, cell, &sections.panel_gold[cell.panel], live.len()));
    Some(Code::UnevenCoverage.finding(format!("{}.", list(non_empty(cases.collect::<Vec<_>>())?))))
}

fn lean(ratings: &Ratings, cell: &Cell, gold: &PanelGold, cells: usize) -> Option<String> {
    let (scale, cell_ratings) = (ratings.scale(cell), ratings.cell_ratings(cell));
    let (mut seen, mut skipped) = (vec![0.0; scale.levels()], vec![0.0; scale.levels()]);
    let (covered, missing) = gold.split(cell_ratings);
    let weight = |label: &GoldLabel| label.weight * ratings.gold.weight(label.item, cell.dimension);
    covered.iter().for_each(|label| seen[usize::from(label.level)] += weight(label));
    missing.iter().for_each(|label| skipped[usize::from(label.level)] += weight(label));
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

//! Do the reviewers agree with one another, and do the humans?

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::{
    evidence::CrossTable,
    ingest::{Id, ItemId},
    limits,
    ratings::{Cell, Panel, Ratings, Scale},
    report::{Agreement, HumanAgreement, Pair},
    stats::{Coding, Estimate, krippendorff_alpha},
    words,
};

/// One entry for each panel. `people` is the answer of `agree`, which owns the figure for the humans.
pub fn measure(ratings: &Ratings, people: &[HumanAgreement]) -> Vec<Agreement> {
    let of_panel = |panel: &Panel| {
        let (names, cells, scale) =
            (&ratings.rows.vocabulary, ratings.cells.of_panel(panel), &ratings.scales[panel.scale]);
        let (dimension, rubric_version) =
            (names.dimensions[panel.dimension].to_string(), names.versions[panel.version].to_string());
        let of_dimension = people.iter().filter(|it| it.dimension == dimension);
        let humans = of_dimension.max_by_key(|it| (it.rubric_version == rubric_version, it.current));
        let human_alpha =
            humans.map_or_else(|| Estimate::undefined("no item has two raters"), |it| it.alpha.deciding().clone());
        let (alpha, pairs) = rayon::join(
            || krippendorff_alpha(scale.metric(), 0.025, |visit| visit_items(ratings, cells, scale, visit)),
            || pairs(ratings, cells, scale),
        );
        let reviewers_unpaired = cells.len().saturating_sub(limits::REVIEWERS_IN_PAIRS) as u64;
        Agreement { dimension, rubric_version, alpha, human_alpha, pairs, reviewers_unpaired }
    };
    ratings.cells.panels.par_iter().map(of_panel).collect()
}

/// Every two cells that share an item. Past the limit, only those with the most ratings are paired.
fn pairs(ratings: &Ratings, cells: &[Cell], scale: &Scale) -> Vec<Pair> {
    let mut cells = Vec::from_iter(cells);
    cells.sort_by_key(|cell| Reverse(ratings.cell_ratings(cell).ratings.len()));
    cells.truncate(limits::REVIEWERS_IN_PAIRS);
    cells.sort_by_key(|cell| cell.id);
    let pair = |two: [&Cell; 2]| {
        let crossed = CrossTable::of_cells(ratings, scale, two.map(|cell| &ratings.cell_ratings(cell).ratings[..]));
        let [a, b] = two.map(|cell| ratings.rows.vocabulary.reviewers[cell.reviewer].to_string());
        let n = Some(words::whole(crossed.table.total())).filter(|&shared| shared > 0)?;
        Some(Pair { a, b, n, kappa: crossed.kappa(0.05) })
    };
    let with_later = |(at, first): (usize, &&'_ Cell)| {
        Vec::from_iter(cells[at + 1..].iter().filter_map(|later| pair([first, later])))
    };
    cells.par_iter().enumerate().with_max_len(1).flat_map_iter(with_later).collect()
}

/// Hands each item's ratings and group to `visit`. They are gathered for a few neighbouring items at a time, so that the
/// cells' lists never have to be merged.
fn visit_items(ratings: &Ratings, cells: &[Cell], scale: &Scale, visit: &mut dyn FnMut(&[Coding], Option<u64>)) {
    let mut unread: Vec<_> = cells.iter().map(|cell| &ratings.cell_ratings(cell).ratings[..]).collect();
    let mut neighbours = vec![Vec::new(); 64];
    while let Some(start) =
        unread.iter().filter_map(|own| Some(own.first()?.item.index())).min().filter(|_| cells.len() > 1)
    {
        for (own, rater) in unread.iter_mut().zip(0..) {
            while let Some(codings) = own.first().and_then(|next| neighbours.get_mut(next.item.index() - start)) {
                codings.push(Coding { rater, weight: own[0].weight() as f32, value: ratings.value_of(scale, &own[0]) });
                *own = &own[1..];
            }
        }
        for (codings, item) in neighbours.iter_mut().zip(start..).filter(|(codings, _)| !codings.is_empty()) {
            visit(codings, ratings.groups.of(ItemId::at(item)));
            codings.clear();
        }
    }
}

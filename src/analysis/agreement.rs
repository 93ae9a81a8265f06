//! Do the reviewers agree with one another, and do the humans?

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, binary_heap::PeekMut},
};

use rayon::prelude::*;

use super::groups;
use crate::{
    limits,
    ratings::{Cell, HumanRatings, Level, Panel, Ratings, ReviewerRating, Scale, keep_last_per_person},
    report::{Agreement, Pair},
    stats::{Coding, Estimate, Table, krippendorff_alpha},
    words,
};

pub fn measure(ratings: &Ratings) -> Vec<Agreement> {
    let of_dimension = |panels: &[Panel]| -> Vec<_> {
        // Where no gold names a version, the humans' alpha is the same under all that share a scale.
        let is_versioned = ratings.gold.votes_by_item(panels[0].dimension).flatten().any(|vote| vote.version.is_some());
        let gold_of = |panel: &Panel| (panel.scale, is_versioned.then_some(panel.version));
        let distinct: BTreeMap<_, _> =
            panels.iter().map(|panel| (gold_of(panel), &ratings.cells.of_panel(panel)[0])).collect();
        let human_alphas: BTreeMap<_, _> =
            distinct.into_par_iter().map(|(gold, cell)| (gold, human_alpha(ratings, cell))).collect();
        panels.par_iter().map(|panel| of_panel(ratings, panel, human_alphas[&gold_of(panel)].clone())).collect()
    };
    ratings.cells.panels.par_chunk_by(|a, b| a.dimension == b.dimension).flat_map_iter(of_dimension).collect()
}

fn human_alpha(ratings: &Ratings, cell: &Cell) -> Estimate {
    krippendorff_alpha(ratings.scale(cell).metric(), |visit| {
        for votes in ratings.gold.votes_by_item(cell.dimension).filter(|votes| votes.len() > 1) {
            let mut human_ratings = ratings.human_ratings(cell, votes, |vote| vote.is_uniform());
            human_ratings.sort_by_key(|rating| rating.round);
            for mut round in human_ratings.chunk_by(|a, b| a.round == b.round).map(HumanRatings::from_slice) {
                keep_last_per_person(&mut round);
                let codings =
                    round.iter().zip(0..).map(|(rating, rater)| Coding { rater, weight: 1.0, value: rating.value });
                visit(&Vec::from_iter(codings), ratings.groups.of(votes[0].item));
            }
        }
    })
}

fn of_panel(ratings: &Ratings, panel: &Panel, human_alpha: Estimate) -> Agreement {
    let (names, cells) = (&ratings.rows.vocabulary, ratings.cells.of_panel(panel));
    let scale = &ratings.scales[panel.scale];
    let merged = |cells: &[&Cell]| PanelRatings::new(ratings, if cells.len() > 1 { cells } else { &[] });
    let (all_ratings, paired) = (merged(&Vec::from_iter(cells)), busiest(ratings, cells));
    let fewer_ratings = (paired.len() < cells.len()).then(|| merged(&paired));
    let paired_ratings = fewer_ratings.as_ref().unwrap_or(&all_ratings);
    let pairs_from = |first| pairs_of(ratings, &paired, paired_ratings, first);
    let (alpha, pairs) = rayon::join(
        || krippendorff_alpha(scale.metric(), |visit| all_ratings.visit_codings(ratings, scale, visit)),
        || (0..paired_ratings.positions.len()).into_par_iter().flat_map_iter(pairs_from).collect(),
    );
    Agreement {
        dimension: names.dimensions[panel.dimension].to_string(),
        rubric_version: names.versions[panel.version].to_string(),
        alpha,
        human_alpha,
        pairs,
        reviewers_unpaired: (cells.len() - paired.len()) as u64,
    }
}

/// The cells that are compared two by two: all of them, or past the limit those with the most ratings.
fn busiest<'a>(ratings: &Ratings, cells: &'a [Cell]) -> Vec<&'a Cell> {
    let mut cells = Vec::from_iter(cells);
    cells.sort_by_key(|cell| Reverse(ratings.cell_ratings(cell).ratings.len()));
    cells.truncate(limits::REVIEWERS_IN_PAIRS);
    cells.sort_by_key(|cell| cell.id);
    cells
}

/// The agreement of the reviewer at `first` with each later one that shares an item with it.
fn pairs_of(ratings: &Ratings, cells: &[&Cell], panel_ratings: &PanelRatings, first: usize) -> Vec<Pair> {
    let (scale, names) = (ratings.scale(cells[first]), &ratings.rows.vocabulary.reviewers);
    let mut tables = vec![None; cells.len()];
    for &position in &panel_ratings.positions[first] {
        let own = panel_ratings.merged[position as usize];
        for other in panel_ratings.merged[position as usize + 1..].iter().take_while(|rating| !rating.starts_item) {
            let table = tables[other.rater as usize].get_or_insert_with(|| Table::new(scale.levels()));
            table.add(
                own.level.into(),
                other.level.into(),
                ReviewerRating::weigh(own.halved) * ReviewerRating::weigh(other.halved),
            );
        }
    }
    let pair = |(table, other): (&Option<Table>, &&Cell)| {
        let effect = groups::effect_between(ratings, [cells[first], other], table.as_ref()?);
        let table = scale.trimmed(table.as_ref()?);
        Some(Pair {
            a: names[cells[first].reviewer].to_string(),
            b: names[other.reviewer].to_string(),
            n: words::whole(table.total()),
            kappa: table.scaled(1.0 / effect).kappa_bounds(scale.weights(ratings.settings.trust.weights), 0.05),
        })
    };
    tables.iter().zip(cells).skip(first + 1).filter_map(pair).collect()
}

/// One reviewer's rating, in the merged list of a panel's ratings.
#[derive(Clone, Copy)]
struct PanelRating {
    /// The reviewer's position in the panel.
    rater: u32,
    level: Level,
    halved: bool,
    /// This is the first rating of its item.
    starts_item: bool,
}

/// The ratings of all the reviewers of one dimension and version.
struct PanelRatings<'a> {
    /// Each reviewer's own ratings.
    by_reviewer: Vec<&'a [ReviewerRating]>,
    /// For each reviewer, where each of its ratings is in `merged`.
    positions: Vec<Vec<u32>>,
    /// All the ratings, sorted by item and then by reviewer.
    merged: Vec<PanelRating>,
}

impl<'a> PanelRatings<'a> {
    fn new(ratings: &'a Ratings, cells: &[&Cell]) -> Self {
        let by_reviewer: Vec<_> = cells.iter().map(|cell| &ratings.cell_ratings(cell).ratings[..]).collect();
        let mut positions: Vec<_> = by_reviewer.iter().map(|own| Vec::with_capacity(own.len())).collect();
        let mut merged = Vec::with_capacity(by_reviewer.iter().map(|own| own.len()).sum());
        let mut heads: BinaryHeap<_> = by_reviewer
            .iter()
            .zip(0u32..)
            .filter_map(|(own, rater)| Some(Reverse((own.first()?.item, rater))))
            .collect();
        let mut last_item = None;
        while let Some(mut head) = heads.peek_mut() {
            let rater = head.0.1;
            let (own, placed) = (by_reviewer[rater as usize], &mut positions[rater as usize]);
            let ReviewerRating { item, level, halved, .. } = own[placed.len()];
            placed.push(merged.len() as u32);
            merged.push(PanelRating { rater, level, halved, starts_item: last_item.replace(item) != Some(item) });
            match own.get(placed.len()) {
                Some(next) => head.0.0 = next.item,
                None => drop(PeekMut::pop(head)),
            }
        }
        Self { by_reviewer, positions, merged }
    }

    /// Hands each item's ratings and group to `visit`, as Krippendorff's alpha takes them.
    fn visit_codings(&self, ratings: &Ratings, scale: &Scale, visit: &mut dyn FnMut(&[Coding], Option<u64>)) {
        let (mut taken, mut codings) = (vec![0; self.by_reviewer.len()], Vec::new());
        for of_item in self.merged.chunk_by(|_, next| !next.starts_item) {
            let first_rater = of_item[0].rater as usize;
            let item = self.by_reviewer[first_rater][taken[first_rater]].item;
            codings.clear();
            codings.extend(of_item.iter().map(|&PanelRating { rater, .. }| {
                let rating = &self.by_reviewer[rater as usize][taken[rater as usize]];
                taken[rater as usize] += 1;
                Coding { rater, weight: rating.weight() as f32, value: ratings.value_of(scale, rating) }
            }));
            visit(&codings, ratings.groups.of(item));
        }
    }
}

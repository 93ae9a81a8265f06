//! Do the reviewers agree with one another, and do the humans?

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, binary_heap::PeekMut},
};

use rayon::prelude::*;

use super::groups;
use crate::{
    ratings::{Cell, HumanRatings, Level, Panel, Ratings, ReviewerRating, Scale, one_each},
    report::{Agreement, Pair},
    stats::{Coding, Estimate, Table, krippendorff_alpha},
    words,
};

pub fn measure(ratings: &Ratings) -> Vec<Agreement> {
    let of_dimension = |panels: &[Panel]| -> Vec<_> {
        // Where no gold names a version, the humans' alpha is the same under all that share a scale.
        let is_versioned = ratings.gold.units(panels[0].dimension).flatten().any(|vote| vote.version.is_some());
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
        for votes in ratings.gold.units(cell.dimension).filter(|votes| votes.len() > 1) {
            let mut human_ratings = ratings.human_ratings(cell, votes, |vote| !vote.targeted);
            human_ratings.sort_by_key(|human_rating| human_rating.round);
            for mut round in human_ratings.chunk_by(|a, b| a.round == b.round).map(HumanRatings::from_slice) {
                one_each(&mut round);
                visit(
                    &round
                        .iter()
                        .zip(0..)
                        .map(|(human_rating, rater)| Coding { rater, weight: 1.0, value: human_rating.value })
                        .collect::<Vec<_>>(),
                    ratings.groups.of(votes[0].item),
                );
            }
        }
    })
}

fn of_panel(ratings: &Ratings, panel: &Panel, human_alpha: Estimate) -> Agreement {
    let (names, cells) = (&ratings.rows.vocabulary, ratings.cells.of_panel(panel));
    let scale = &ratings.scales[panel.scale];
    let by_item = ByItem::new(ratings, if cells.len() > 1 { cells } else { &[] });
    let (alpha, pairs) = rayon::join(
        || krippendorff_alpha(scale.metric(), |visit| by_item.visit_codings(ratings, scale, visit)),
        || {
            (0..by_item.positions.len())
                .into_par_iter()
                .flat_map_iter(|first| pairs_of(ratings, cells, &by_item, first))
                .collect()
        },
    );
    Agreement {
        dimension: names.dimensions[panel.dimension].to_string(),
        rubric_version: names.versions[panel.version].to_string(),
        alpha,
        human_alpha,
        pairs,
    }
}

/// The pairs of one reviewer with each later one. Two that share no item cost nothing.
fn pairs_of(ratings: &Ratings, cells: &[Cell], by_item: &ByItem, first: usize) -> Vec<Pair> {
    let (scale, names) = (ratings.scale(&cells[first]), &ratings.rows.vocabulary.reviewers);
    let mut tables = vec![None; cells.len()];
    for &position in &by_item.positions[first] {
        let own = by_item.seats[position as usize];
        for other in by_item.seats[position as usize + 1..].iter().take_while(|seat| !seat.first) {
            let table = tables[other.rater as usize].get_or_insert_with(|| Table::new(scale.levels()));
            table.add(
                own.level.into(),
                other.level.into(),
                ReviewerRating::weigh(own.halved) * ReviewerRating::weigh(other.halved),
            );
        }
    }
    let pair = |(table, other): (&Option<Table>, &Cell)| {
        let effect = groups::effect_between(ratings, [&cells[first], other], table.as_ref()?);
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

/// A mark, among those of its item.
#[derive(Clone, Copy)]
struct PanelRating {
    rater: u32,
    level: Level,
    halved: bool,
    /// It opens the marks of a new item.
    first: bool,
}

/// A panel's marks, merged by item and then by reviewer.
struct ByItem<'a> {
    /// Each reviewer's marks, and the position of each among the seats.
    reviewer_ratings: Vec<&'a [ReviewerRating]>,
    positions: Vec<Vec<u32>>,
    seats: Vec<PanelRating>,
}

impl<'a> ByItem<'a> {
    fn new(ratings: &'a Ratings, cells: &[Cell]) -> Self {
        let reviewer_ratings: Vec<_> = cells.iter().map(|cell| &ratings.cell_ratings(cell).ratings[..]).collect();
        let mut positions: Vec<_> =
            reviewer_ratings.iter().map(|reviewer_ratings| Vec::with_capacity(reviewer_ratings.len())).collect();
        let mut seats =
            Vec::with_capacity(reviewer_ratings.iter().map(|reviewer_ratings| reviewer_ratings.len()).sum());
        let mut heads: BinaryHeap<_> = reviewer_ratings
            .iter()
            .zip(0u32..)
            .filter_map(|(reviewer_ratings, rater)| Some(Reverse((reviewer_ratings.first()?.item, rater))))
            .collect();
        let mut last_item = None;
        while let Some(mut head) = heads.peek_mut() {
            let rater = head.0.1;
            let (own, placed) = (reviewer_ratings[rater as usize], &mut positions[rater as usize]);
            let ReviewerRating { item, level, halved, .. } = own[placed.len()];
            placed.push(seats.len() as u32);
            seats.push(PanelRating { rater, level, halved, first: last_item.replace(item) != Some(item) });
            match own.get(placed.len()) {
                Some(next) => head.0.0 = next.item,
                None => drop(PeekMut::pop(head)),
            }
        }
        Self { reviewer_ratings, positions, seats }
    }

    fn visit_codings(&self, ratings: &Ratings, scale: &Scale, visit: &mut dyn FnMut(&[Coding], Option<u64>)) {
        let (mut taken, mut codings) = (vec![0; self.reviewer_ratings.len()], Vec::new());
        for seats in self.seats.chunk_by(|_, next| !next.first) {
            let item = self.reviewer_ratings[seats[0].rater as usize][taken[seats[0].rater as usize]].item;
            codings.clear();
            codings.extend(seats.iter().map(|seat| {
                let rater = seat.rater as usize;
                let rating = &self.reviewer_ratings[rater][taken[rater]];
                taken[rater] += 1;
                Coding { rater: seat.rater, weight: rating.weight() as f32, value: ratings.value_of(scale, rating) }
            }));
            visit(&codings, ratings.groups.of(item));
        }
    }
}

//! Do the reviewers agree with one another, and do the humans?

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, binary_heap::PeekMut},
};

use rayon::prelude::*;

use super::groups;
use crate::{
    ingest::Detail,
    ratings::{Ballots, Cell, Level, Panel, Ratings, one_each},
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
            let mut ballots = ratings.ballots(cell, votes, |vote| !vote.targeted);
            ballots.sort_by_key(|ballot| ballot.round);
            for mut round in ballots.chunk_by(|a, b| a.round == b.round).map(Ballots::from_slice) {
                one_each(&mut round);
                visit(
                    &round
                        .iter()
                        .zip(0..)
                        .map(|(ballot, rater)| Coding { rater, weight: 1.0, value: ballot.value })
                        .collect::<Vec<_>>(),
                    groups::of_item(ratings, votes[0].item),
                );
            }
        }
    })
}

fn of_panel(ratings: &Ratings, panel: &Panel, human_alpha: Estimate) -> Agreement {
    let (names, cells) = (&ratings.rows.vocabulary, ratings.cells.of_panel(panel));
    let by_item = ByItem::new(ratings, if cells.len() > 1 { cells } else { &[] });
    let (alpha, pairs) = rayon::join(
        || {
            krippendorff_alpha(ratings.scales[panel.scale].metric(), |visit| {
                by_item
                    .items()
                    .enumerate()
                    .for_each(|(at, item)| visit(item, by_item.groups.get(at).copied().flatten()))
            })
        },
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
    for &(position, end) in &by_item.positions[first] {
        let (position, others) = (position as usize, position as usize + 1..end as usize);
        let (own, level) = (by_item.codings[position], by_item.levels[position]);
        for (other, other_level) in by_item.codings[others.clone()].iter().zip(&by_item.levels[others]) {
            let table = tables[other.rater as usize].get_or_insert_with(|| Table::new(scale.levels()));
            table.add(level.into(), usize::from(*other_level), (own.weight * other.weight).into());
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

/// A panel's marks, merged by item and then by reviewer.
struct ByItem {
    codings: Vec<Coding>,
    levels: Vec<Level>,
    ends: Vec<u32>,
    /// The key of each item's group. Empty where no row has one.
    groups: Vec<Option<u64>>,
    /// For each reviewer, the position of each of its marks and the end of that mark's item.
    positions: Vec<Vec<(u32, u32)>>,
}

impl ByItem {
    fn new(ratings: &Ratings, cells: &[Cell]) -> Self {
        let mut rest: Vec<_> = cells.iter().map(|cell| &ratings.sheet(cell).marks[..]).collect();
        let total = rest.iter().map(|marks| marks.len()).sum();
        let mut merged = Self {
            codings: Vec::with_capacity(total),
            levels: Vec::with_capacity(total),
            ends: Vec::new(),
            groups: Vec::new(),
            positions: rest.iter().map(|marks| Vec::with_capacity(marks.len())).collect(),
        };
        let mut heads: BinaryHeap<_> =
            rest.iter().zip(0u32..).filter_map(|(marks, rater)| Some(Reverse((marks.first()?.item, rater)))).collect();
        while let Some(&Reverse((item, _))) = heads.peek() {
            while let Some(mut head) = heads.peek_mut().filter(|head| head.0.0 == item) {
                let rater = head.0.1;
                let marks = &mut rest[rater as usize];
                let mark = marks[0];
                let value = ratings.value(ratings.scale(&cells[0]), mark.row, mark.level);
                merged.codings.push(Coding { rater, weight: mark.weight() as f32, value });
                merged.levels.push(mark.level);
                *marks = &marks[1..];
                match marks.first() {
                    Some(next) => head.0.0 = next.item,
                    None => drop(PeekMut::pop(head)),
                }
            }
            let (start, end) = (merged.ends.last().copied().unwrap_or(0), merged.codings.len() as u32);
            (start..end).for_each(|position| {
                merged.positions[merged.codings[position as usize].rater as usize].push((position, end))
            });
            merged.ends.push(end);
            merged.groups.extend(ratings.rows.columns.any(Detail::Group).then(|| groups::of_item(ratings, item)));
        }
        merged
    }

    fn items(&self) -> impl Iterator<Item = &[Coding]> {
        std::iter::once(&0)
            .chain(&self.ends)
            .zip(&self.ends)
            .map(|(start, end)| &self.codings[*start as usize..*end as usize])
    }
}

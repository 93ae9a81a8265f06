//! Do the reviewers agree with one another, and do the humans?

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, binary_heap::PeekMut},
};

use rayon::prelude::*;

use crate::{
    evidence::groups,
    limits,
    ratings::{Cell, Level, Panel, Ratings, ReviewerRating, Scale},
    report::{Agreement, HumanAgreement, Pair},
    stats::{Coding, Estimate, Table, krippendorff_alpha},
    words,
};

/// One entry for each panel. `people` is the answer of `agree`, which owns the figure for the humans.
pub fn measure(ratings: &Ratings, people: &[HumanAgreement]) -> Vec<Agreement> {
    let names = &ratings.rows.vocabulary;
    let human_alpha = |panel: &Panel| {
        let of_dimension = people.iter().filter(|it| *it.dimension == *names.dimensions[panel.dimension]);
        let own = of_dimension.clone().find(|it| *it.rubric_version == *names.versions[panel.version]);
        let section = own.or(of_dimension.clone().find(|it| it.current));
        section.map_or_else(|| Estimate::undefined("no item has two raters"), |it| it.alpha.deciding().clone())
    };
    ratings.cells.panels.par_iter().map(|panel| of_panel(ratings, panel, human_alpha(panel))).collect()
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
        || krippendorff_alpha(scale.metric(), 0.025, |visit| all_ratings.visit_codings(ratings, scale, visit)),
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

//! The earlier selves of a reviewer, which it may have been tuned from: its earlier versions, the reviewers that were
//! retired in its favour, and its own earlier answers.

use std::{borrow::Cow, iter::successors};

use super::SIGNIFICANCE;
use crate::{
    evidence::{Evidence, Sample},
    ingest::{ItemId, RowId},
    ratings::{Cell, Level, RatingPair, ReviewerRating, has_item, join, of_item},
    report::Code,
    stats::{Selection, TOLERANCE, Table, selection_p_value},
    words::{of, percent},
};

/// A copy of a tuned version does not differ from the one before it, so older ones are compared too, up to this many.
const MOST_CELLS: usize = 8;

pub struct Predecessor<'a> {
    /// What a sentence calls it, such as "v1" or "its first answers".
    pub name: String,
    /// `None` for the reviewer's own earlier answers.
    pub cell: Option<&'a Cell>,
    /// Sorted by item.
    ratings: Cow<'a, [ReviewerRating]>,
}

impl Evidence {
    /// The cell's predecessors that have ratings on its scale, oldest first.
    pub fn predecessors<'a>(&'a self, cell: &'a Cell) -> Vec<Predecessor<'a>> {
        let previous = |cell: &&Cell| Some(&self.cells[cell.previous?]);
        let siblings = self.cells.of_dimension(cell.dimension).iter();
        let retired = siblings.filter(|other| other.retired && other.current && other.reviewer != cell.reviewer);
        let mut cells: Vec<_> = retired.chain(successors(previous(&cell), previous)).collect();
        // The oldest stays, since it is the least likely to have been tuned.
        cells.drain(MOST_CELLS.min(cells.len()).saturating_sub(1)..cells.len().saturating_sub(1));
        cells.retain(|other| self.scale(other).is_like(self.scale(cell)));
        let of_cell = |earlier: &'a Cell| {
            let name = self.name(earlier);
            let name = if earlier.reviewer == cell.reviewer { name.rubric_version } else { name.reviewer };
            Predecessor { name, cell: Some(earlier), ratings: self.cell_ratings(earlier).ratings[..].into() }
        };
        let answer = |item, level| ReviewerRating { item, row: RowId::default(), level, halved: false, rounded: false };
        let first_day =
            self.repeated(cell).chunk_by(|a, b| a.item == b.item).map(|days| answer(days[0].item, days[0].level));
        let before_last = self.cell_ratings(cell).repeats.iter().map(|repeat| answer(repeat.item, repeat.earlier));
        let own = [("its first answers", first_day.collect()), ("its previous answers", before_last.collect())];
        let own = own.map(|(name, ratings)| Predecessor { name: name.into(), cell: None, ratings });
        cells.into_iter().rev().map(of_cell).chain(own.into_iter().filter(|own| !own.ratings.is_empty())).collect()
    }
}

impl Predecessor<'_> {
    /// Fewer unlabelled items than this, rated under both, cannot show how much two versions differ.
    pub const FEWEST_UNLABELLED: u64 = 30;

    pub fn has_rated(&self, item: ItemId) -> bool {
        has_item(&self.ratings, item)
    }

    /// The sample, with each item as this rated it, where it did.
    pub fn in_place_of<'a>(&self, sample: &Sample<'a>) -> Sample<'a> {
        let mut pairs = Vec::new();
        for &pair in sample.pairs() {
            let old = of_item(&self.ratings, pair.item);
            let as_before = |it: &ReviewerRating| RatingPair {
                reviewer_level: it.level,
                weight: pair.weight * it.weight(),
                ..pair
            };
            pairs.extend(old.iter().map(as_before).chain(old.is_empty().then_some(pair)));
        }
        sample.with(pairs)
    }

    /// Counts the items whose rating changed against those that are labelled, apart for each rating that this gave. Gold
    /// that was balanced by rating then does not look like tuning.
    pub fn changes(&self, evidence: &Evidence, sample: &Sample) -> Vec<Selection> {
        let (cell, scale) = (sample.cell, sample.scale());
        // A draw favours the items that the cell itself rated rarely, so those differ more often from any other version. But
        // the cell cannot have been fitted to labels that were drawn after its ratings were frozen.
        let name = evidence.name(cell);
        let before_freezing = evidence.draws.iter().position(|draw| draw.stored.has_frozen(&name));
        let served = |index: usize| evidence.gold.tickets_served(cell.dimension, index);
        let came_later = |item| {
            let has_served = |&at: &usize| evidence.draws[at].first_ticket(item).is_some_and(|it| it <= served(at));
            before_freezing.is_some() && (0..evidence.draws.len()).find(has_served) >= before_freezing
        };
        let mut labelled = sample.items().map(|item| item[0].item).filter(|&item| !came_later(item)).peekable();
        // The unlabelled items and the labelled ones, by their old rating and their new.
        let mut tables = [(); 2].map(|()| Table::new(scale.levels()));
        for (old, new) in join(&self.ratings, &evidence.current(cell).ratings) {
            while labelled.next_if(|&item| item < new[0].item).is_some() {}
            let is_labelled = labelled.peek() == Some(&new[0].item);
            // An item whose label does not decide the verdict may still have been tuned to, so it is on neither side.
            if is_labelled || !evidence.has_label(cell, new[0].item) {
                let [old, new] = [old, new].map(|item| item[item.len() - 1].level.into());
                tables[usize::from(is_labelled)].add(old, new, 1.0);
            }
        }
        let all = tables[0].plus(&tables[1]);
        let distance = |old: usize, new: usize| scale.distance(sample.kappa_weights(), old as Level, new as Level);
        let squares = all.squares();
        let usual = squares.iter().map(|&(old, new, items)| items * distance(old, new)).sum::<f64>() / all.total();
        let of_square = |&(old, new, items): &(usize, usize, f64)| {
            let [items, chosen] = [items, tables[1].counts()[[old, new]]].map(|items| items as u64);
            let changed = u64::from(distance(old, new) > usual + TOLERANCE);
            Selection { items, with_trait: changed * items, chosen, chosen_with_trait: changed * chosen }
        };
        squares.chunk_by(|a, b| a.0 == b.0).map(|of_old_rating| of_old_rating.iter().map(of_square).sum()).collect()
    }
}

/// How many times as often a version has to differ on labelled items as on unlabelled ones.
const FAR_MORE: f64 = 1.5;

/// Finds a reviewer that was patched to fit the labelled items, and so differs from a predecessor mainly on those. Beside
/// that are the sample's pairs with only as much change from the predecessor as the other items show.
pub fn tuning<'a>(evidence: &'a Evidence, sample: &Sample<'a>) -> Option<(super::Selection, Vec<RatingPair>)> {
    let predecessors = (!sample.is_empty()).then(|| evidence.predecessors(sample.cell))?;
    let level = SIGNIFICANCE / predecessors.len() as f64;
    let examine = |old: Predecessor<'a>| {
        let by_old_rating = old.changes(evidence, sample);
        let on_labelled: Selection = by_old_rating.iter().copied().sum();
        let carried_over = on_labelled.complement().chosen_share() / on_labelled.chosen_share();
        let is_tuned = on_labelled.complement().chosen >= Predecessor::FEWEST_UNLABELLED
            && carried_over * FAR_MORE <= 1.0
            && selection_p_value(by_old_rating) <= level;
        is_tuned.then_some((carried_over, on_labelled, old))
    };
    let (carried_over, on_labelled, old) =
        predecessors.into_iter().filter_map(examine).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let labelled = of(on_labelled.chosen_with_trait, on_labelled.chosen, "labelled item");
    let others = percent(on_labelled.complement().chosen_share());
    let what = format!("it differs from {} on {labelled} and on {others} of the unlabelled ones", old.name);
    let scaled = |sample: &Sample, share: f64| {
        let pairs = sample.pairs().iter().map(|pair| RatingPair { weight: pair.weight * share, ..*pair });
        pairs.filter(|pair| pair.weight > 0.0).collect::<Vec<_>>()
    };
    let mut pairs = [scaled(sample, carried_over), scaled(&old.in_place_of(sample), 1.0 - carried_over)].concat();
    pairs.sort_by_key(|pair| pair.item);
    let instead = "only as much of that change as the unlabelled items show";
    Some((super::Selection { code: Code::TunedOnGold, what, instead }, pairs))
}

//! The earlier selves of a reviewer, which it may have been tuned from: its earlier versions, the reviewers that were
//! retired in its favour, and its own earlier answers.

use std::{collections::BTreeMap, iter::successors};

use crate::{
    evidence::{Evidence, Sample},
    ingest::ItemId,
    ratings::{
        Cell, Level, RatingPair,
        cell_ratings::{OfItem, join, of_item},
    },
    stats::{TOLERANCE, selection::Selection},
};

/// A copy of a tuned version does not differ from the one before it, so older ones are compared too, up to this many.
const MOST_CELLS: usize = 8;

/// What a predecessor said of one item.
#[derive(Clone, Copy)]
struct EarlierRating {
    item: ItemId,
    level: Level,
    /// The rating's share of its item, which is a half where the item was shown in both orders.
    weight: f64,
}

impl OfItem for EarlierRating {
    fn item(&self) -> ItemId {
        self.item
    }
}

pub struct Predecessor<'a> {
    /// What a sentence calls it, such as "v1" or "its first answers".
    pub name: String,
    /// `None` for the reviewer's own earlier answers.
    pub cell: Option<&'a Cell>,
    /// Sorted by item.
    ratings: Vec<EarlierRating>,
}

/// Where a predecessor's ratings come from.
enum EarlierSelf<'a> {
    Cell(&'a Cell),
    /// The answer before the last, on each item that has one.
    PreviousAnswers,
    /// The first day's answer, on each item that was rated on several days.
    FirstDay,
}

impl Evidence {
    /// The cell's predecessors that have ratings on its scale, oldest first. They are made one at a time, since each
    /// may be large.
    pub fn predecessors<'a>(&'a self, cell: &'a Cell) -> impl ExactSizeIterator<Item = Predecessor<'a>> {
        let previous = |cell: &&Cell| Some(&self.cells[cell.previous?]);
        let siblings = self.cells.of_dimension(cell.dimension).iter();
        let retired = siblings.filter(|other| other.retired && other.current && other.reviewer != cell.reviewer);
        let mut cells: Vec<_> = retired.chain(successors(previous(&cell), previous)).collect();
        // The oldest stays, since it is the least likely to have been tuned.
        cells.drain(MOST_CELLS.min(cells.len()).saturating_sub(1)..cells.len().saturating_sub(1));
        cells.retain(|other| self.scale(other).is_like(self.scale(cell)));
        let mut sources: Vec<_> = cells.into_iter().rev().map(EarlierSelf::Cell).collect();
        sources.extend((!self.repeated(cell).is_empty()).then_some(EarlierSelf::FirstDay));
        sources.extend((!self.cell_ratings(cell).repeats.is_empty()).then_some(EarlierSelf::PreviousAnswers));
        sources.into_iter().map(move |source| self.predecessor(cell, source))
    }

    fn predecessor<'a>(&self, cell: &Cell, source: EarlierSelf<'a>) -> Predecessor<'a> {
        let whole = |item, level| EarlierRating { item, level, weight: 1.0 };
        let own = |name: &str, ratings| Predecessor { name: name.into(), cell: None, ratings };
        match source {
            EarlierSelf::Cell(earlier) => {
                let name = self.name(earlier);
                let said = self.cell_ratings(earlier).ratings.iter();
                Predecessor {
                    name: if earlier.reviewer == cell.reviewer { name.rubric_version } else { name.reviewer },
                    cell: Some(earlier),
                    ratings: said.map(|it| EarlierRating { weight: it.weight(), ..whole(it.item, it.level) }).collect(),
                }
            }
            EarlierSelf::PreviousAnswers => {
                let repeats = self.cell_ratings(cell).repeats.iter();
                own("its previous answers", repeats.map(|repeat| whole(repeat.item, repeat.earlier)).collect())
            }
            EarlierSelf::FirstDay => {
                let items = self.repeated(cell).chunk_by(|a, b| a.item == b.item);
                own("its first answers", items.map(|days| whole(days[0].item, days[0].level)).collect())
            }
        }
    }
}

impl Predecessor<'_> {
    /// Fewer unlabelled items than this, rated under both, cannot show how much two versions differ.
    pub const FEWEST_UNLABELLED: u64 = 30;

    pub fn has_rated(&self, item: ItemId) -> bool {
        !of_item(&self.ratings, item).is_empty()
    }

    /// The sample, with each item as this rated it, where it did.
    pub fn in_place_of<'a>(&self, sample: &Sample<'a>) -> Sample<'a> {
        let mut pairs = Vec::new();
        for pair in sample.items().flatten() {
            let old = of_item(&self.ratings, pair.item);
            let as_before = |old: &EarlierRating| RatingPair {
                reviewer_level: old.level,
                weight: pair.weight * old.weight,
                ..*pair
            };
            pairs.extend(old.iter().map(as_before).chain(old.is_empty().then_some(*pair)));
        }
        sample.with(pairs)
    }

    /// Counts the items whose rating changed against those that are labelled, apart for each rating that this gave. Gold
    /// that was balanced by rating then does not look like tuning.
    pub fn changes(&self, evidence: &Evidence, sample: &Sample) -> Vec<Selection> {
        let (cell, old) = (sample.cell, &self.ratings);
        let new = &evidence.current(cell).ratings;
        // Items are counted by the two ratings first, since a log has many items and a scale few levels.
        let mut counts = foldhash::HashMap::<_, [u64; 2]>::default();
        // A draw favours the items that the cell itself rated rarely, so those differ more often from any other version. But
        // the cell cannot have been fitted to labels that were drawn after its ratings were frozen.
        let name = evidence.name(cell);
        let before_freezing = evidence.draws.iter().position(|draw| draw.stored.has_frozen(&name));
        let came_later = |item| {
            let served = |index: usize| {
                evidence.draws[index]
                    .first_ticket(item)
                    .is_some_and(|ticket| ticket <= evidence.gold.tickets_served(cell.dimension, index))
            };
            before_freezing
                .is_some_and(|earlier| (0..evidence.draws.len()).find(|&index| served(index)) >= Some(earlier))
        };
        let mut labelled = sample.items().map(|item| item[0].item).filter(|&item| !came_later(item)).peekable();
        join(old, new, |old, new| {
            while labelled.next_if(|&item| item < new[0].item).is_some() {}
            let is_labelled = labelled.peek() == Some(&new[0].item);
            // An item whose label does not decide the verdict may still have been tuned to, so it is on neither side.
            if !is_labelled && !evidence.gold.on(new[0].item, cell.dimension).is_empty() {
                return;
            }
            counts.entry((old[old.len() - 1].level, new[new.len() - 1].level)).or_default()
                [usize::from(is_labelled)] += 1;
        });
        let counts = BTreeMap::from_iter(counts);
        let distance = |(old, new): (Level, Level)| {
            sample.kappa_weights().distance(old.into(), new.into(), sample.scale().levels())
        };
        let items: u64 = counts.values().flatten().sum();
        let total: f64 = counts.iter().map(|(levels, counts)| distance(*levels) * (counts[0] + counts[1]) as f64).sum();
        let mut by_old_rating = BTreeMap::<_, Selection>::new();
        for (levels, [unlabelled, labelled]) in counts {
            let changed = u64::from(distance(levels) > total / items as f64 + TOLERANCE);
            let more = Selection {
                items: unlabelled + labelled,
                with_trait: changed * (unlabelled + labelled),
                chosen: labelled,
                chosen_with_trait: changed * labelled,
            };
            let stratum = by_old_rating.entry(levels.0).or_default();
            *stratum = [*stratum, more].into_iter().sum();
        }
        by_old_rating.into_values().collect()
    }
}

//! The earlier selves of a reviewer, which it may have been tuned from: its earlier versions, the reviewers that were
//! retired in its favour, and its own earlier answers.

use std::iter::successors;

use super::candidate::Candidate;
use crate::{
    ingest::ItemId,
    ratings::{Cell, Level, cell_ratings::OfItem},
};

/// A copy of a tuned version does not differ from the one before it, so older ones are compared too, up to this many.
const MOST_CELLS: usize = 8;

/// What a predecessor said of one item.
#[derive(Clone, Copy)]
pub struct EarlierRating {
    pub item: ItemId,
    pub level: Level,
    /// The rating's share of its item, which is a half where the item was shown in both orders.
    pub weight: f64,
}

impl OfItem for EarlierRating {
    fn item(&self) -> ItemId {
        self.item
    }
}

pub struct Predecessor {
    /// What a sentence calls it, such as "v1" or "its earlier answers".
    pub name: String,
    /// Whether it is an earlier version by name, which shows that someone changed the reviewer on purpose.
    pub is_version: bool,
    /// Sorted by item.
    pub ratings: Vec<EarlierRating>,
}

/// The candidate's predecessors that have ratings on its scale. They are made one at a time, since each may be large.
pub fn of<'a>(candidate: &'a Candidate) -> impl ExactSizeIterator<Item = Predecessor> + 'a {
    let Candidate { ratings, cell, scale, .. } = candidate;
    let previous = |cell: &&Cell| Some(&ratings.cells[cell.previous?]);
    let siblings = ratings.cells.of_dimension(cell.dimension).iter();
    let retired = siblings.filter(|other| other.retired && other.current && other.reviewer != cell.reviewer);
    let cells = retired.chain(successors(previous(cell), previous)).filter(|other| ratings.scale(other).is_like(scale));
    let mut sources: Vec<_> = cells.map(EarlierSelf::Cell).collect();
    // The oldest stays, since it is the least likely to have been tuned.
    sources.drain(MOST_CELLS.min(sources.len()).saturating_sub(1)..sources.len().saturating_sub(1));
    if !ratings.cell_ratings(cell).repeats.is_empty() {
        sources.push(EarlierSelf::PreviousAnswers);
    }
    if !ratings.repeated(cell).is_empty() {
        sources.push(EarlierSelf::FirstDay);
    }
    sources.into_iter().map(|source| source.predecessor(candidate))
}

/// Where a predecessor's ratings come from.
enum EarlierSelf<'a> {
    Cell(&'a Cell),
    /// The answer before the last, on each item that has one.
    PreviousAnswers,
    /// The first day's answer, on each item that was rated on several days.
    FirstDay,
}

impl EarlierSelf<'_> {
    fn predecessor(&self, Candidate { ratings, cell, .. }: &Candidate) -> Predecessor {
        let whole = |item, level| EarlierRating { item, level, weight: 1.0 };
        let own = |name: &str, ratings| Predecessor { name: name.into(), is_version: false, ratings };
        match self {
            Self::Cell(earlier) => {
                let (name, is_version) = (ratings.name(earlier), earlier.reviewer == cell.reviewer);
                let said = ratings.cell_ratings(earlier).ratings.iter();
                let said = said.map(|rating| EarlierRating {
                    item: rating.item,
                    level: rating.level,
                    weight: rating.weight(),
                });
                Predecessor {
                    name: if is_version { name.rubric_version } else { name.reviewer },
                    is_version,
                    ratings: said.collect(),
                }
            }
            Self::PreviousAnswers => {
                let repeats = ratings.cell_ratings(cell).repeats.iter();
                own("its previous answers", repeats.map(|repeat| whole(repeat.item, repeat.earlier)).collect())
            }
            Self::FirstDay => {
                let items = ratings.repeated(cell).chunk_by(|a, b| a.item == b.item);
                own("its first answers", items.map(|days| whole(days[0].item, days[0].level)).collect())
            }
        }
    }
}

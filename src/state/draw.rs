//! A draw: a frozen pool of rated items, with the odds and the seed that say which of them are labelled.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::report::{CellName, Verdict};

/// Only the last draws can still give a verdict, so the ratings of older ones are let go.
pub const DRAWS_WITH_RATINGS: usize = 2;

/// Nothing in a draw changes once it is open, except what is noted of each cell's progress.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    pub id: String,
    pub opened_at: Timestamp,
    pub seed: u64,
    /// How many tickets may count.
    pub most_tickets: u64,
    /// How many draws the gold named that the state did not have, when this one was opened.
    pub lost_draws: u64,
    pub cells: Vec<DrawCell>,
    pub pool: InFile<DrawPool>,
    /// One entry for each of the `cells` that are frozen, which come first.
    pub ratings: Option<InFile<Vec<FrozenRatings>>>,
}

impl Draw {
    /// Whether the cell was current when the draw was opened.
    pub fn has_frozen(&self, name: &CellName) -> bool {
        self.cells.iter().any(|cell| cell.is_frozen && cell.name.is_same(name))
    }

    /// Each frozen cell with its ratings, if those are still kept.
    pub fn frozen(&self) -> impl Iterator<Item = (&CellName, &FrozenRatings)> {
        self.cells.iter().map(|cell| &cell.name).zip(self.ratings.iter().flat_map(|ratings| ratings.content.iter()))
    }

    pub fn ratings_of(&self, cell: &CellName) -> Option<&FrozenRatings> {
        self.frozen().find(|(name, _)| name.is_same(cell)).map(|(_, ratings)| ratings)
    }
}

/// A large part of the state, which is stored in a file of its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "T: Default")]
pub struct InFile<T> {
    /// The digest that names the file. It is `None` until the file is written.
    pub digest: Option<String>,
    #[serde(skip)]
    pub content: Arc<T>,
}

impl<T> From<T> for InFile<T> {
    fn from(content: T) -> Self {
        Self { digest: None, content: content.into() }
    }
}

/// A cell, and how the draw stood for it at the last run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DrawCell {
    #[serde(flatten)]
    pub name: CellName,
    /// It was current when the draw was opened, and is not a later version.
    pub is_frozen: bool,
    pub verdict: Verdict,
    /// The threshold that the verdict was held to.
    pub min_kappa: f64,
    pub labels: u64,
    pub wealth_needed: f64,
}

/// The items of a draw, sorted by id, each with its odds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DrawPool {
    pub items: Vec<String>,
    pub odds: Vec<f64>,
    /// For each item, the hash of its group or id, by which a holdout is chosen. It is empty if no item has a group.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub split_keys: Vec<u64>,
}

/// One cell's rating of one item of a pool.
#[derive(Debug, Clone, Copy)]
pub struct PoolRating {
    pub position: usize,
    /// Its level in each order.
    pub levels: [usize; 2],
    pub work: RatedWork,
}

/// The version of an item that a rating or a label is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct RatedWork {
    pub round: Option<i32>,
    /// Two bytes of the hash of its `content_hash`. They tell a revision apart, and keep the draw small.
    content: Option<u16>,
}

impl RatedWork {
    pub fn new(round: Option<i32>, content_hash: Option<u64>) -> Self {
        Self { round, content: content_hash.map(|hash| (hash >> 32) as u16) }
    }

    /// Whether a label that names this much of its work can be about the `rated` work.
    pub fn may_be(self, rated: Self) -> bool {
        (self.round.is_none() || self.round == rated.round)
            && self.content.zip(rated.content).is_none_or(|(seen, rated)| seen == rated)
    }
}

/// What one cell had said of the pool when the draw was opened.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FrozenRatings {
    /// The name of each level of the scale.
    pub scale: Vec<String>,
    /// For each rated item, how far its position in the pool is past that of the one before. Such steps compress well.
    steps: Vec<u32>,
    /// Its level in each order.
    levels: Vec<[usize; 2]>,
    /// The work that each rating is about. It is empty if no rating names a round or a content hash.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    works: Vec<RatedWork>,
    /// The positions of the items whose earlier labels count as a uniform sample.
    pub earlier: Vec<u32>,
}

impl FrozenRatings {
    /// `ratings` are in the order of the pool.
    pub fn new(scale: Vec<String>, ratings: &[PoolRating], earlier: Vec<u32>) -> Self {
        let positions = ratings.iter().map(|it| it.position as u32);
        let steps = positions.scan(0, |last, position| Some(position - std::mem::replace(last, position))).collect();
        let names_works = ratings.iter().any(|it| it.work != RatedWork::default());
        let works = ratings.iter().filter(|_| names_works).map(|it| it.work).collect();
        Self { scale, steps, levels: ratings.iter().map(|it| it.levels).collect(), works, earlier }
    }

    /// The ratings, in the order of the pool.
    pub fn ratings(&self) -> impl Iterator<Item = PoolRating> {
        let mut position = 0;
        self.steps.iter().zip(&self.levels).enumerate().map(move |(index, (&step, &levels))| {
            position += step as usize;
            PoolRating { position, levels, work: self.works.get(index).copied().unwrap_or_default() }
        })
    }
}

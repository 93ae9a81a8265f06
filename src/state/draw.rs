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
}

/// A large part of a draw, which is stored in a file of its own.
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
}

/// What one cell had said of the pool when the draw was opened.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FrozenRatings {
    /// The name of each level of the scale.
    pub scale: Vec<String>,
    /// For each rated item, how far its position in the pool is past that of the one before. Such steps compress well.
    steps: Vec<u32>,
    /// Its level in each order.
    levels: Vec<[u16; 2]>,
    /// The positions of the items whose earlier labels count as a uniform sample.
    pub earlier: Vec<u32>,
}

impl FrozenRatings {
    /// `ratings` are positions in the pool, in order, each with its levels.
    pub fn new(scale: Vec<String>, ratings: &[(usize, [u16; 2])], earlier: Vec<u32>) -> Self {
        let positions = ratings.iter().map(|(position, _)| *position as u32);
        let steps = positions.scan(0, |last, position| Some(position - std::mem::replace(last, position)));
        Self { scale, steps: steps.collect(), levels: ratings.iter().map(|(_, levels)| *levels).collect(), earlier }
    }

    /// Each rated item's position in the pool, in order, with its levels.
    pub fn ratings(&self) -> impl Iterator<Item = (usize, [u16; 2])> {
        let add = |position: &mut usize, &step: &u32| {
            *position += step as usize;
            Some(*position)
        };
        self.steps.iter().scan(0, add).zip(self.levels.iter().copied())
    }
}

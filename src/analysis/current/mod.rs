//! The ratings that speak for each reviewer as it is now, and the labels that may decide its verdict.

mod holdout;
mod models;
mod narrow;

use std::{collections::BTreeMap, ops::Deref, sync::Arc};

pub use holdout::Holdout;
use rayon::prelude::*;

use super::{
    change::{self, Changes, DailyRating},
    forecast::MOST_LABELS_NEEDED,
};
use crate::{
    ingest::{Id, ItemId, ModelId},
    ratings::{Cell, CellId, CellRatings, RatingPair, Ratings},
};

/// [`Ratings`], which it dereferences to, with each cell's earlier selves and held-out labels told apart.
pub struct CurrentRatings {
    pub all: Arc<Ratings>,
    /// The latest change of each cell that changed under the same name.
    pub changes: Changes,
    /// The models that each cell no longer uses, for the cells that have any.
    pub former_models: BTreeMap<CellId, Vec<ModelId>>,
    pub holdout: Option<Holdout>,
    /// For each cell, its ratings of the items that it rated on two days or more.
    repeated: Vec<Vec<DailyRating>>,
    /// The current ratings of the cells that changed or have former models.
    narrowed: BTreeMap<CellId, CellRatings>,
    /// For each cell, its current pairs that are held out, and those that are not. It is empty without a holdout.
    split: Vec<(Vec<RatingPair>, Vec<RatingPair>)>,
    /// The current pairs that no weighted draw served, for the cells of the dimensions on which one served any.
    uniform: BTreeMap<CellId, Vec<RatingPair>>,
}

impl CurrentRatings {
    pub fn new(all: Arc<Ratings>) -> Self {
        let repeated = change::daily_ratings(&all);
        let holdout = Holdout::new(&all);
        let may_show = |item| holdout.as_ref().is_none_or(|holdout| !holdout.contains(item));
        let (changes, former_models) = (change::find(&all, &repeated, &may_show), models::former(&all));
        let narrowed = narrow::to_current(&all, &changes, &former_models);
        let mut current = Self {
            all,
            changes,
            former_models,
            holdout,
            repeated,
            narrowed,
            split: Vec::new(),
            uniform: BTreeMap::new(),
        };
        if let Some(holdout) = &current.holdout {
            let split = |cell| current.current(cell).pairs.iter().partition(|pair| holdout.contains(pair.item));
            current.split = current.cells.all.par_iter().map(split).collect();
        }
        let uniform = |cell: &Cell| {
            let pairs = current.current(cell).pairs.iter();
            (cell.id, pairs.filter(|pair| !current.gold.is_drawn(pair.item, cell.dimension)).copied().collect())
        };
        current.uniform =
            current.cells.all.iter().filter(|cell| current.gold.is_weighted(cell.dimension)).map(uniform).collect();
        current
    }

    /// The current pairs that are a uniform sample. A figure that does not weigh its items has to rest on these.
    pub fn uniform_pairs(&self, cell: &Cell) -> &[RatingPair] {
        self.uniform.get(&cell.id).unwrap_or(&self.current(cell).pairs)
    }

    /// The cell's ratings since it last changed, by the models that it uses now. That is usually all of them.
    pub fn current(&self, cell: &Cell) -> &CellRatings {
        self.narrowed.get(&cell.id).unwrap_or_else(|| self.cell_ratings(cell))
    }

    /// The pairs that the cell's verdict rests on: the current ones, and with a holdout only those held out.
    pub fn deciding_pairs(&self, cell: &Cell) -> &[RatingPair] {
        self.split.get(cell.id.index()).map_or(&self.current(cell).pairs, |(held_out, _)| held_out)
    }

    /// The current pairs that may be shown item by item: all of them, or with a holdout those that are not held out.
    pub fn tuning_pairs(&self, cell: &Cell) -> &[RatingPair] {
        self.split.get(cell.id.index()).map_or(&self.current(cell).pairs, |(_, open)| open)
    }

    /// Whether a label on the item may decide a verdict.
    pub fn may_decide(&self, item: ItemId) -> bool {
        self.holdout.as_ref().is_none_or(|holdout| holdout.contains(item))
    }

    /// How many labels people have to give for `deciding` of them to count, since only a holdout's share does.
    pub fn labels_to_give(&self, deciding: u64) -> u64 {
        let share = self.holdout.as_ref().map_or(1.0, |holdout| holdout.share);
        ((deciding as f64 / share).ceil() as u64).min(MOST_LABELS_NEEDED)
    }

    /// How many of the cell's current items have each level.
    pub fn counts_by_level(&self, cell: &Cell) -> Vec<f64> {
        let mut counts = vec![0.0; self.scale(cell).levels()];
        self.current(cell).ratings.iter().for_each(|rating| counts[usize::from(rating.level)] += rating.weight());
        counts
    }

    /// Whether an output may show that a reviewer got the item wrong.
    pub fn may_show(&self, item: ItemId) -> bool {
        self.holdout.as_ref().is_none_or(|holdout| !holdout.contains(item))
    }

    /// The cell's ratings of the items that it rated on two days or more, by item and then by day.
    pub fn repeated(&self, cell: &Cell) -> &[DailyRating] {
        &self.repeated[cell.id.index()]
    }
}

impl Deref for CurrentRatings {
    type Target = Ratings;

    fn deref(&self) -> &Ratings {
        &self.all
    }
}

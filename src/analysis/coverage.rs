//! The gold that a cell could have been held to, and how much of it the cell has a row for.

use rayon::prelude::*;

use crate::{
    ingest::{ItemId, RowId},
    ratings::{
        CellRatings, Level, Panel, RatingPair, Ratings,
        cell_ratings::{OfItem, by_item, has_item, join},
        consensus,
    },
};

/// People's consensus on one item. An item has several where labels tie, and they share its weight.
#[derive(Debug, Clone, Copy)]
pub struct GoldLabel {
    pub item: ItemId,
    /// A human row that gave this level.
    pub row: RowId,
    pub level: Level,
    pub weight: f64,
}

impl GoldLabel {
    /// The pair that this label would make with a rating at `reviewer_level`. No review stands behind it.
    pub fn paired_with(&self, reviewer_level: Level) -> RatingPair {
        let Self { item, row, level, weight } = *self;
        RatingPair { item, row, gold_row: row, reviewer_level, human_level: level, weight }
    }
}

impl OfItem for GoldLabel {
    fn item(&self) -> ItemId {
        self.item
    }
}

/// The randomly drawn gold that serves one dimension and rubric version, sorted by item.
pub struct PanelGold(pub Vec<GoldLabel>);

impl PanelGold {
    /// One entry for each panel, in the order of the panels.
    pub fn of_all(ratings: &Ratings) -> Vec<Self> {
        ratings.cells.panels.par_iter().map(|panel| Self::new(ratings, panel)).collect()
    }

    fn new(ratings: &Ratings, panel: &Panel) -> Self {
        let (cell, mut labels) = (&ratings.cells.of_panel(panel)[0], Vec::new());
        for votes in ratings.gold.votes_by_item(panel.dimension) {
            let agreed =
                consensus(ratings.scale(cell).kind, &ratings.human_ratings(cell, votes, |vote| !vote.targeted));
            let (item, weight) = (votes[0].item, 1.0 / agreed.len() as f64);
            labels.extend(agreed.iter().map(|rating| GoldLabel { item, row: rating.row, level: rating.level, weight }));
        }
        Self(labels)
    }

    /// The labels on the items that a cell has a row for, answered or not, and then those on the other items.
    pub fn split(&self, cell: &CellRatings) -> (Vec<GoldLabel>, Vec<GoldLabel>) {
        let mut rated = Vec::new();
        join(&self.0, &cell.ratings, |labels, _| rated.push(labels[0].item));
        let mut rated = rated.into_iter().peekable();
        self.0.iter().partition(|label| {
            while rated.next_if(|&item| item < label.item).is_some() {}
            rated.peek() == Some(&label.item) || has_item(&cell.unanswered_gold, label.item)
        })
    }

    /// The share of the labelled items that a cell has a row for. `None` if there are none.
    pub fn coverage(&self, cell: &CellRatings) -> Option<f64> {
        let labelled = Some(by_item(&self.0).count()).filter(|&items| items > 0)?;
        Some(by_item(&self.split(cell).0).count() as f64 / labelled as f64)
    }
}

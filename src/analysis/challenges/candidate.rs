//! A cell that is up for a verdict, and the means to assess it again on other evidence.

use std::{cell::OnceCell, collections::BTreeMap};

use super::ratings_by_day::{self, RatingsByDay};
use crate::{
    analysis::{
        coverage::PanelGold,
        current::CurrentRatings,
        paired::{PairedItems, TrustRule},
    },
    ingest::ItemId,
    ratings::{
        Cell, RatingPair, Scale,
        cell_ratings::{by_item, has_item},
    },
    state::State,
    stats::{
        TOLERANCE,
        selection::{Selection, selection_p_value},
    },
};

/// The chance that one challenge sees selection where there is none. The cell may still pass without the benefit.
pub const SIGNIFICANCE: f64 = 0.005;

/// Which items are compared with one another in a test for selection.
#[derive(Clone, Copy, PartialEq)]
pub enum Strata {
    /// All of them.
    None,
    /// Only those with the same human label, so that choosing items by their label is no selection.
    ByHumanLabel,
}

/// All that a challenge may look at.
pub struct Candidate<'a> {
    pub ratings: &'a CurrentRatings,
    pub cell: &'a Cell,
    pub scale: &'a Scale,
    /// The pairs that the verdict rests on, sorted by item.
    pub pairs: &'a [RatingPair],
    /// The figures of those pairs.
    pub paired: &'a PairedItems<'a>,
    /// All the gold for the cell's dimension and version, whether or not the cell rated it.
    pub gold: &'a PanelGold,
    pub state: Option<&'a State>,
    ratings_by_day: OnceCell<RatingsByDay>,
}

impl<'a> Candidate<'a> {
    /// `paired` has the figures of the cell's deciding pairs.
    pub fn new(
        ratings: &'a CurrentRatings,
        cell: &'a Cell,
        paired: &'a PairedItems<'a>,
        gold: &'a PanelGold,
        state: Option<&'a State>,
    ) -> Self {
        let (scale, pairs) = (ratings.scale(cell), ratings.deciding_pairs(cell));
        Self { ratings, cell, scale, pairs, paired, gold, state, ratings_by_day: OnceCell::new() }
    }

    /// The cell's current ratings, counted by day and level.
    pub fn ratings_by_day(&self) -> &RatingsByDay {
        self.ratings_by_day.get_or_init(|| ratings_by_day::count(self.ratings, self.cell))
    }

    /// Puts `restored` in the place of the cell's pairs on the same items. If the disagreements are among those beyond
    /// chance, and the cell no longer passes, it gives the share of disagreements among them and among the rest.
    pub fn fails_once_restored(&self, restored: &[RatingPair]) -> Option<[f64; 2]> {
        let others = self.pairs.iter().filter(|pair| !has_item(restored, pair.item));
        let mut together: Vec<_> = others.chain(restored).copied().collect();
        together.sort_by_key(|pair| pair.item);
        let (counts, p_value) = self.disagreements_among(&together, Strata::None, |item| has_item(restored, item));
        (p_value <= SIGNIFICANCE && !self.passes_on(together))
            .then(|| [counts, counts.complement()].map(|side| side.chosen_share()))
    }

    /// The figures that the cell would have under `rule` if `pairs` were its evidence. They may come in any order.
    pub fn assessed_by(&self, rule: TrustRule<'a>, pairs: impl IntoIterator<Item = RatingPair>) -> PairedItems<'a> {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_key(|pair| pair.item);
        PairedItems::new(self.ratings, self.cell, rule, &pairs)
    }

    /// Whether the cell would pass if `pairs` were its evidence.
    pub fn passes_on(&self, pairs: impl IntoIterator<Item = RatingPair>) -> bool {
        self.assessed_by(self.paired.rule, pairs).passes()
    }

    /// Whether the cell would still pass with `more` pairs beside its own.
    pub fn passes_with(&self, more: impl IntoIterator<Item = RatingPair>) -> bool {
        self.passes_on(self.pairs.iter().copied().chain(more))
    }

    /// The pairs that `cell` has on labels that may decide, whenever and by whichever model it rated them.
    pub fn pairs_ever(&self, cell: &Cell) -> Vec<RatingPair> {
        self.ratings
            .cell_ratings(cell)
            .pairs
            .iter()
            .filter(|pair| self.ratings.may_decide(pair.item))
            .copied()
            .collect()
    }

    /// How far one item's pairs are from agreement, from 0 to 1, by the weights of the cell's kappa.
    pub fn error(&self, item: &[RatingPair]) -> f64 {
        let (weights, levels) = (self.paired.rule.weights, self.scale.levels());
        let error = |pair: &RatingPair| {
            pair.weight * weights.distance(pair.human_level.into(), pair.reviewer_level.into(), levels)
        };
        item.iter().map(error).sum()
    }

    /// The error above which an item counts as a disagreement.
    ///
    /// It is the mean error of `pairs`: any miss on labels, and a wider miss than usual on a scale of scores.
    pub fn usual_error(&self, pairs: &[RatingPair]) -> f64 {
        self.error(pairs) / by_item(pairs).count().max(1) as f64 + TOLERANCE
    }

    /// Counts the disagreements among `pairs` against the chosen items, and gives the p-value of a random choice.
    pub fn disagreements_among(
        &self,
        pairs: &[RatingPair],
        strata: Strata,
        is_chosen: impl Fn(ItemId) -> bool,
    ) -> (Selection, f64) {
        let (usual_error, mut by_label) = (self.usual_error(pairs), BTreeMap::<_, Selection>::new());
        for item in by_item(pairs) {
            by_label
                .entry((strata == Strata::ByHumanLabel).then_some(item[0].human_level))
                .or_default()
                .add(self.error(item) > usual_error, is_chosen(item[0].item));
        }
        (by_label.values().copied().sum(), selection_p_value(by_label.into_values()))
    }
}

//! Keeps `compare` and `route` from passing a reviewer on evidence that a challenge would not let stand.

use std::collections::BTreeMap;

use crate::{
    analysis::{
        challenges::{self, Candidate},
        coverage::PanelGold,
        current::CurrentRatings,
        paired::{PairedItems, TrustRule},
        trust,
    },
    ratings::Cell,
    report::{CellName, Challenge, Trust},
    settings::{Rule, TrustSettings},
    state::State,
};

/// How far a cell's kappa may drop, when a challenge recomputes it without the selected evidence, before the challenge
/// objects.
const SLACK: f64 = 0.02;

/// Puts the challenges to any cell, whatever its verdict.
pub struct Challenger<'a> {
    pub ratings: &'a CurrentRatings,
    /// In the order of the panels.
    gold: &'a [PanelGold],
    state: Option<&'a State>,
    /// For each cell whose PASS was withheld, the first challenge that did so.
    withheld: BTreeMap<&'a CellName, &'a Challenge>,
}

impl<'a> Challenger<'a> {
    /// `trust` may be in any order.
    pub fn new(
        ratings: &'a CurrentRatings,
        trust: &'a [Trust],
        gold: &'a [PanelGold],
        state: Option<&'a State>,
    ) -> Self {
        let withheld = trust.iter().filter_map(|trust| Some((&trust.cell, trust.withheld_by()?))).collect();
        Self { ratings, gold, state, withheld }
    }

    /// The part of the chance of false trust that is left to the cell, after the versions tried on held-out labels.
    pub fn error_share(&self, cell: &Cell) -> f64 {
        trust::error_share(self.ratings, cell, self.state)
    }

    /// Sentences that say why the cell's figures cannot be taken as earned, if a challenge shows that.
    ///
    /// A cell that fails has never been challenged, and one that passes only against `min_kappa`. So the challenges are
    /// put again, against `needed_kappa` or a threshold that the cell only just reaches, whichever is lower.
    pub fn objection(&self, cell: &Cell, needed_kappa: f64) -> Option<String> {
        let (ratings, name) = (self.ratings, self.ratings.name(cell));
        if let Some(challenge) = self.withheld.get(&name) {
            return Some(format!(
                "The PASS of {name} is withheld. {} See: quis trust {}",
                challenge.explanation, name.reviewer
            ));
        }
        let (pairs, one_look) =
            (ratings.deciding_pairs(cell), TrustRule { rule: Rule::Once, ..TrustRule::new(ratings, cell) });
        let reached = PairedItems::new(ratings, cell, one_look, pairs).kappa.interval()?.low;
        let settings = TrustSettings { min_kappa: needed_kappa.min(reached - SLACK), ..one_look.settings.clone() };
        let paired = PairedItems::new(ratings, cell, TrustRule { settings: &settings, ..one_look }, pairs);
        let results = challenges::run(&Candidate::new(ratings, cell, &paired, &self.gold[cell.panel], self.state));
        let objection = results.iter().find_map(|result| result.objection())?;
        Some(format!("The figures of {name} are not earned: {}. {}", objection.what, objection.way_out))
    }
}

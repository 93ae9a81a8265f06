//! The sections of the report that the checks for findings read.

use super::{agreement, convergence, coverage::PanelGold, decisions::Challenger, drift, inputs, queue, trust};
use crate::{
    analysis::current::CurrentRatings,
    report::{Agreement, Convergence, Dimension, Drift, Finding, Gold, Policy, Queue, Trust},
    state::State,
};

/// The finished answers to the main questions, before any finding is drawn from them.
pub struct Sections {
    pub policy: Policy,
    pub gold: Gold,
    pub dimensions: Vec<Dimension>,
    /// One entry for each cell, in the order of the cells.
    pub trust: Vec<Trust>,
    /// The findings about the PASSes that were withheld or could not be checked.
    pub challenges: Vec<Finding>,
    /// The gold of each panel, in the order of the panels.
    pub panel_gold: Vec<PanelGold>,
    pub agreement: Vec<Agreement>,
    pub drift: Vec<Drift>,
    pub convergence: Convergence,
    pub queue: Queue,
}

impl Sections {
    pub fn new(ratings: &CurrentRatings, state: Option<&State>) -> Self {
        // Agreement and drift need the most memory, so they go first and the later sections reuse it.
        let (agreement, drift) = rayon::join(|| agreement::measure(ratings), || drift::measure(ratings));
        let panel_gold = PanelGold::of_all(ratings);
        let ((trust, challenges), convergence) =
            rayon::join(|| trust::assess(ratings, &panel_gold, state), || convergence::watch(ratings));
        let drift = drift::conclude(drift, &Challenger::new(ratings, &trust, &panel_gold, state));
        Self {
            policy: trust::policy(&ratings.settings),
            gold: inputs::gold(ratings),
            dimensions: inputs::dimensions(ratings),
            trust,
            challenges,
            panel_gold,
            agreement,
            drift,
            convergence,
            queue: queue::count(ratings),
        }
    }
}

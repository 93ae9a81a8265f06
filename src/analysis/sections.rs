//! The sections of the report that the checks for findings read.

use super::{agreement, convergence, drift, inputs, queue, trust};
use crate::{
    ratings::Ratings,
    report::{Agreement, Convergence, Dimension, Drift, Gold, Policy, Queue, Trust},
};

/// The finished answers to the main questions, before any finding is drawn from them.
pub struct Sections {
    pub policy: Policy,
    pub gold: Gold,
    pub dimensions: Vec<Dimension>,
    /// One entry for each cell, in the order of the cells.
    pub trust: Vec<Trust>,
    pub agreement: Vec<Agreement>,
    pub drift: Vec<Drift>,
    pub convergence: Convergence,
    pub queue: Queue,
}

impl Sections {
    pub fn new(ratings: &Ratings) -> Self {
        // Agreement and drift need the most memory, so they go first and the later sections reuse it.
        let (agreement, drift) = rayon::join(|| agreement::measure(ratings), || drift::compare(ratings));
        let (trust, convergence) = rayon::join(|| trust::assess(ratings), || convergence::watch(ratings));
        Self {
            policy: trust::policy(&ratings.settings),
            gold: inputs::gold(ratings),
            dimensions: inputs::dimensions(ratings),
            trust,
            agreement,
            drift,
            convergence,
            queue: queue::count(ratings),
        }
    }
}

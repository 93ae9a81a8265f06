//! The sections that every question needs, and that the checks for findings read.

use super::{convergence, inputs, queue, trust};
use crate::{
    evidence::Evidence,
    report::{Convergence, Dimension, Finding, Gold, Policy, Queue, Trust},
};

/// Each cell's verdict and the account of the inputs, before any finding is drawn from them.
pub struct Sections {
    pub policy: Policy,
    pub gold: Gold,
    pub dimensions: Vec<Dimension>,
    /// One entry for each cell, in the order of the cells.
    pub trust: Vec<Trust>,
    /// The findings about the PASSes that were withheld, and about selection in the evidence.
    pub challenges: Vec<Finding>,
    pub convergence: Convergence,
    pub queue: Queue,
}

impl Sections {
    pub fn new(evidence: &Evidence) -> Self {
        let ((trust, challenges), convergence) =
            rayon::join(|| trust::assess(evidence), || convergence::watch(evidence));
        Self {
            policy: trust::policy(&evidence.settings),
            gold: inputs::gold(evidence),
            dimensions: inputs::dimensions(evidence),
            trust,
            challenges,
            convergence,
            queue: queue::count(evidence),
        }
    }
}

//! The questions that follow a verdict: which reviewer is better, how good the work is, what may be left to the
//! reviewers, and whether people agree among themselves.

mod agree;
mod challenger;
mod changed_items;
pub mod compare;
mod cost;
pub mod estimate;
pub mod names;
mod outliers;
mod ranking;
pub mod route;

pub use challenger::Challenger;

use crate::report::{Comparisons, HumanAgreement, Route, SliceEstimate, Trust};

/// The sections that a run's report has for these questions. Each is empty where the data does not allow it.
pub struct DecisionSections {
    pub compare: Comparisons,
    pub estimates: Vec<SliceEstimate>,
    pub route: Vec<Route>,
    pub agree: Vec<HumanAgreement>,
}

impl DecisionSections {
    /// `trust` has one entry for each cell, in the order of the cells.
    pub fn new(challenger: &Challenger, trust: &[Trust]) -> Self {
        let ratings = challenger.ratings;
        let compare = || Comparisons {
            margin: ratings.settings.compare.margin,
            pairs: compare::with_previous_versions(challenger),
            ranking: ranking::rank(ratings, trust),
        };
        let ((compare, estimates), (route, agree)) = rayon::join(
            || rayon::join(compare, || estimate::for_report(ratings, trust)),
            || rayon::join(|| route::find(challenger, trust), || agree::measure(ratings)),
        );
        Self { compare, estimates, route, agree }
    }
}

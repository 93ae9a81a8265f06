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

use crate::report::{Comparisons, HumanAgreement, Route, SliceEstimate, Trust, Verdict};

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

    /// A sentence for the next step of a run that fails, if a routing rule passes on a dimension where no reviewer does.
    pub fn use_of_failing(&self, verdict: Verdict, trust: &[Trust]) -> String {
        let has_trusted = |dimension: &str| {
            trust.iter().any(|cell| cell.gated && cell.verdict == Verdict::Pass && cell.cell.dimension == dimension)
        };
        let mut passing = self.route.iter().filter(|route| route.verdict == Verdict::Pass);
        match passing.any(|route| !has_trusted(&route.dimension)) && verdict == Verdict::Fail {
            true => " Some items can still be left to the reviewers: quis route".into(),
            false => String::new(),
        }
    }
}

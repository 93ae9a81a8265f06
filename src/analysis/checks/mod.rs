//! The checks that every question is held to. Each file looks at the evidence and the verdicts for one kind of problem.

mod as_shown;
mod assumptions;
pub mod comparisons;
mod declared;
mod exclusions;
mod habits;

mod odd_ratings;
mod overlap;
mod provenance;

mod reading;
mod suspect;
mod unanimous;

use rayon::prelude::*;

use super::{Problem, queue};
use crate::{evidence::Evidence, report::Trust};

/// A check is given one [`Trust`] for each cell, in the order of the cells.
type Check = fn(&Evidence, &[Trust]) -> Vec<Problem>;

const CHECKS: &[Check] = &[
    as_shown::check,
    assumptions::check,
    declared::check,
    exclusions::check,
    habits::check,
    odd_ratings::check,
    overlap::check,
    provenance::check,
    queue::check,
    reading::check,
    suspect::check,
    unanimous::check,
];

pub fn run(evidence: &Evidence, trust: &[Trust]) -> Vec<Problem> {
    CHECKS.par_iter().with_max_len(1).flat_map_iter(|check| check(evidence, trust)).collect()
}

//! The findings. A check looks at the ratings and the report's sections, and names at most one cause.

mod as_shown;
mod assumptions;
pub mod comparisons;
mod declared;
mod draws;
mod evidence;
mod exclusions;
mod habits;
mod loops;
mod odd_ratings;
mod overlap;
mod pool;
mod provenance;
mod reading;
mod suspect;
mod unanimous;
mod unread;

use rayon::prelude::*;

use crate::{
    analysis::Sections,
    evidence::Evidence,
    ingest::Id,
    ratings::{Cell, Ratings},
    report::{Finding, Trust},
};

type Check = fn(&Ratings, &Sections) -> Option<Finding>;

const CHECKS: &[Check] = &[
    assumptions::reviewer_behind,
    assumptions::round_assumed,
    assumptions::scale_assumed,
    assumptions::version_order_assumed,
    declared::field_never_present,
    declared::required_reviewer_missing,
    declared::unused_setting,
    declared::version_undeclared,
    draws::draw_missing,
    draws::weighted_labels,
    evidence::missing_evidence,
    exclusions::no_ratings,
    exclusions::off_scale,
    exclusions::self_review,
    exclusions::wrong_kind,
    loops::below_target,
    loops::converged,
    loops::never_converges,
    odd_ratings::gold_typo,
    odd_ratings::prose_ratings,
    overlap::content_changed,
    overlap::dimension_unreviewed,
    overlap::gold_unused,
    overlap::queue_starved,
    pool::queue_mismatch,
    provenance::gold_source_unknown,
    provenance::human_in_evals,
    provenance::machine_in_gold,
    reading::ambiguous_field,
    reading::malformed_input,
    reading::malformed_rows,
    reading::ratings_replaced,
    reading::passed_over,
    reading::unreadable_field,
    suspect::suspect_gold,
    unread::column_unread,
];

/// The checks that look at pairs, which only the evidence can give.
const CHECKS_OF_PAIRS: &[fn(&Evidence, &Sections) -> Option<Finding>] = &[
    as_shown::labels_as_shown,
    exclusions::errored_reviews,
    habits::harsh,
    habits::lenient,
    habits::rubber_stamp,
    odd_ratings::failure_as_rating,
    overlap::no_overlap,
    unanimous::unanimous_miss,
];

/// `sections.trust` has to be in the order of the cells.
pub fn run(evidence: &Evidence, sections: &Sections) -> Vec<Finding> {
    let of_all = CHECKS.par_iter().filter_map(|check| check(evidence, sections));
    of_all.chain(CHECKS_OF_PAIRS.par_iter().filter_map(|check| check(evidence, sections))).collect()
}

/// The cells in use today, each with its figures.
fn live_cells<'a>(ratings: &'a Ratings, sections: &'a Sections) -> impl Iterator<Item = (&'a Cell, &'a Trust)> + Clone {
    ratings.cells.all.iter().filter(|cell| cell.is_live()).map(|cell| (cell, &sections.trust[cell.id.index()]))
}

/// The cases as a list, or `None` if there are none, so that a check can return early with `?`.
fn non_empty<T>(cases: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(cases)).filter(|cases| !cases.is_empty())
}

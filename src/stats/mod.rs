//! Mathematics on tables and slices. It knows nothing of the rest of the crate.
//!
//! ```
//! use quis::stats::{Table, Weights};
//!
//! let mut table = Table::new(2);
//! for (human, reviewer, items) in [(0, 0, 20.0), (0, 1, 5.0), (1, 0, 10.0), (1, 1, 15.0)] {
//!     table.add(human, reviewer, items);
//! }
//! let kappa = table.kappa_bounds(Weights::Unweighted, 0.05).interval().unwrap();
//! assert!((kappa.value - 0.4).abs() < 1e-12 && kappa.low < 0.4 && 0.4 < kappa.high);
//! ```

mod alpha;

// For the validity study, and no part of the stable API.
#[doc(hidden)]
pub mod betting;
mod boundary;
pub(crate) mod calibration;
pub(crate) mod change;
pub(crate) mod corrected_mean;
mod correlation;
mod design;
pub(crate) mod distribution;
mod estimate;
pub(crate) mod excess;
pub(crate) mod false_discovery;
mod kappa;

mod moments;
mod selection;
mod share;

pub(crate) mod shift;
mod statistic;
mod strata;

mod table;
mod weights;

pub(crate) use alpha::{Coding, Metric, fleiss_kappa, krippendorff_alpha};
pub use boundary::nightly_alpha;
pub(crate) use correlation::{kendall, mid_rank_among, pearson, spearman};
pub(crate) use design::Group;

// For the validity study, and no part of the stable API.
#[doc(hidden)]
pub use design::Groups;
pub use estimate::{Estimate, Interval, Undefined};
pub(crate) use kappa::kappa_difference;
pub(crate) use moments::Moments;
pub(crate) use selection::{Selection, selection_p_value};
pub use share::wilson;
pub(crate) use share::{Share, exact_share, rare_share, sequential_share};
pub(crate) use statistic::Statistic;
pub(crate) use strata::{Side, Strata};
pub(crate) use table::Square;
pub use table::Table;
pub use weights::Weights;

/// A value this close to a threshold is on it.
pub(crate) const TOLERANCE: f64 = 1e-9;

/// Whether `value` is at or above `threshold`, allowing for rounding.
pub(crate) fn reaches(value: f64, threshold: f64) -> bool {
    value >= threshold - TOLERANCE
}

/// A figure as a sort key that its last bits cannot reorder.
pub(crate) fn sort_key(figure: f64) -> i64 {
    (figure / TOLERANCE).round() as i64
}

/// The ends of a bracket no wider than `width` around the point from 0 to `end` at which `is_past` turns true.
pub(crate) fn bisect(end: f64, width: f64, is_past: impl Fn(f64) -> bool) -> [f64; 2] {
    let mut bracket = [0.0, end];
    while bracket[1] - bracket[0] > width {
        let middle = f64::midpoint(bracket[0], bracket[1]);
        bracket[usize::from(is_past(middle))] = middle;
    }
    bracket
}

/// The lowest number from 1 at which `is_enough` turns true, or else `most`.
pub(crate) fn fewest(most: u64, is_enough: impl Fn(u64) -> bool) -> u64 {
    let whole_range = most.next_power_of_two() as f64;
    (bisect(whole_range, 1.0, |count| is_enough(count as u64))[1] as u64).min(most)
}

#[cfg(test)]
#[track_caller]
pub(crate) fn assert_close(actual: impl Into<Option<f64>>, expected: f64) {
    let actual = actual.into().expect("the figure is undefined");
    assert!((actual - expected).abs() < 1e-7, "{actual} is not {expected}");
}

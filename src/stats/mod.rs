//! Mathematics on tables and slices. It knows nothing of the rest of the crate.

mod estimate;
mod weights;

pub use estimate::{Estimate, Interval, Undefined};
pub use weights::Weights;

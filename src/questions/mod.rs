//! The questions that an [`Assessment`](crate::Assessment) answers, one file each.
//!
//! Each is a method that returns an [`Answer`]. The rules that turn a section of the report into a verdict are here, so
//! that every front end gives the same one.

mod agree;
mod answer;
pub mod baseline;
mod compare;
mod converge;
mod disagreements;
mod draw;
mod drift;
mod estimate;
mod queue;
mod rate_again;
mod route;
mod trust;

pub use answer::{Answer, Topic};
pub use compare::CompareRequest;
pub use disagreements::DisagreementsRequest;
pub use draw::{DrawRequest, summary as draw_summary};
pub use estimate::EstimateRequest;

/// The most names that a reason lists when it offers a choice.
const MOST_CHOICES: usize = 50;

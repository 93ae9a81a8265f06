//! The questions that an [`Assessment`](crate::Assessment) answers, one file each.
//!
//! Each is a method that returns an [`Answer`]. The rules that turn a section of the report into a verdict are here, so
//! that every front end gives the same one.

mod answer;
mod converge;
mod drift;
mod queue;
mod trust;

pub use answer::Answer;

/// The most names that a reason lists when it offers a choice.
const MOST_CHOICES: usize = 50;

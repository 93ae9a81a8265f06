//! The questions that follow a verdict: which reviewer is better, how good the work is, what may be left to the
//! reviewers, and whether people agree among themselves.

pub mod agree;
mod challenger;
pub mod compare;

pub mod estimate;
pub mod names;
mod outliers;
pub mod ranking;
pub mod route;

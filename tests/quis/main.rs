//! The integration tests, in one binary because each binary costs a link.

mod agreed_policy;
mod audits;
mod baseline;
mod challenges;
mod change;
mod commands;
mod comparisons;
mod decisions;
mod drill;
mod exports;
mod findings;
mod formats;
mod groups;
mod init;
#[cfg(unix)]
mod label;
mod liveness;
mod manual;
mod mapping;
mod misreading;
mod nights;
mod properties;
mod queue;
mod reference;
mod released_api;
mod render;
mod rows;
mod sample;
mod settings;
mod state;
mod support;
mod suspect;
mod trust;
mod validity;
mod workbooks;
mod worksheet;

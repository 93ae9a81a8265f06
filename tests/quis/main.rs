//! The integration tests, in one binary because each binary costs a link.

mod audits;
mod commands;
mod comparisons;
mod exports;
mod findings;
mod formats;
mod groups;
mod init;
#[cfg(unix)]
mod label;
mod manual;
mod properties;
mod queue;
mod render;
mod rows;
mod sample;
mod settings;
mod support;
mod suspect;
mod trust;
mod worksheet;

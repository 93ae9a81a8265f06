//! The integration tests, in one binary because each binary costs a link.

mod audits;
mod commands;
mod comparisons;
mod exports;
mod findings;
mod formats;
mod groups;
mod init;
mod manual;
mod properties;
mod render;
mod rows;
mod sample;
mod settings;
mod support;
mod trust;

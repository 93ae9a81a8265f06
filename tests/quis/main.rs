//! The integration tests, in one binary because each binary costs a link.

mod exports;
mod formats;
mod groups;
mod sample;
mod support;

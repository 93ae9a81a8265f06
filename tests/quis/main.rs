//! The integration tests, in one binary because each binary costs a link.

mod exports;
mod formats;
mod groups;
mod render;
mod sample;
mod support;

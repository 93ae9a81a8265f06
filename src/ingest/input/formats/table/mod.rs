//! Reads CSV and TSV. Its handling of headers and cells serves the readers of other tables too.

pub mod cell;
mod delimited;
pub mod header;
pub mod splitter;
pub mod summary;

pub use delimited::{delimiter, open};

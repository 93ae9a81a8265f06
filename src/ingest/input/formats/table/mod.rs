//! Tables with a header, as spreadsheets and data frames save them.

pub mod cell;
mod delimited;
pub mod header;
pub mod splitter;
pub mod summary;

pub use delimited::{delimiter, open};

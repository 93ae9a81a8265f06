//! Bytes to rows, with an account of every row.

pub mod input;

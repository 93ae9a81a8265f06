//! Stands in for Parquet and Arrow in a build without them.

use std::io;

use super::{Bytes, Error, Records};

pub fn read(_: &mut Bytes, _: &mut Records) -> io::Result<()> {
    let message = "this build of quis leaves out Parquet and Arrow";
    Err(Error::unreadable(message, "Build quis with its `columnar` feature, or save the table as CSV or JSONL.").into())
}

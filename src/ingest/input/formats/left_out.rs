//! Stands in for Parquet and Arrow in a build without them.

use std::io;

use crate::{
    error::Error,
    ingest::{
        chunk::Chunks,
        input::{bytes::InputBytes, request::ReadRequest},
    },
};

pub fn open(_: InputBytes, _: ReadRequest) -> io::Result<Chunks> {
    let message = "this build of quis leaves out Parquet and Arrow";
    Err(Error::unreadable(message, "Build quis with its `columnar` feature, or save the table as CSV or JSONL.").into())
}

//! Inspect's `.eval`: a zip that holds the log's header, and a file for each sample.

use std::{
    fs::File,
    io::{self, BufReader},
    sync::Arc,
};

use serde_json::Value;
use zip::ZipArchive;

use super::{json_chunk::JsonChunk, json_stream::JsonStream};
use crate::{
    error::Error,
    ingest::{
        chunk::Chunks,
        input::{
            bytes::InputBytes,
            errors::{check_expansion, damaged},
            request::ReadRequest,
        },
    },
};

const WHAT: &str = "zip archive";

pub fn open(bytes: InputBytes, _: ReadRequest) -> io::Result<Chunks> {
    let file = bytes.into_file()?;
    let packed = file.metadata()?.len();
    let zip = ZipArchive::new(BufReader::new(file)).map_err(|cause| damaged(WHAT, cause))?;
    let names = zip.file_names().map(|name| name.map(String::from));
    let mut names = names.collect::<Result<Vec<_>, _>>().map_err(|cause| damaged(WHAT, cause))?;
    if !names.iter().any(|name| name == "header.json") {
        return Err(no_header(&names).into());
    }
    let mut archive = EvalArchive { zip, packed, expanded: 0 };
    let header: Arc<Value> = Arc::new(serde_json::from_slice(&archive.member("header.json")?)?);

    // Samples are stored as they finish, but a later epoch has to come later.
    names.retain(|name| name.starts_with("samples/") && name.ends_with(".json"));
    let epoch = |name: &str| name.strip_suffix(".json")?.rsplit_once("_epoch_")?.1.parse::<u64>().ok();
    names.sort_by_cached_key(|name| (epoch(name), name.len(), name.clone()));
    Ok(Box::new(names.into_iter().zip(1..).map(move |(name, number)| {
        let mut chunk = JsonChunk::new(header.clone());
        chunk.push(number, &archive.member(&name)?);
        Ok(Box::new(chunk) as _)
    })))
}

struct EvalArchive {
    zip: ZipArchive<BufReader<File>>,
    packed: u64,
    expanded: u64,
}

impl EvalArchive {
    fn member(&mut self, name: &str) -> io::Result<Vec<u8>> {
        let member = self.zip.by_name(name).map_err(|cause| damaged(WHAT, cause))?;
        let size = member.size();
        self.expanded = self.expanded.saturating_add(size);
        check_expansion(self.packed, self.expanded)?;
        // One byte past the stated size reaches the checksum, and no further if the size is a lie.
        let mut stream = JsonStream::new(BufReader::new(io::Read::take(member, size + 1)));
        match stream.value().and_then(|_| stream.peek()).map_err(|cause| damaged(WHAT, cause))? {
            None => Ok(stream.kept),
            Some(_) => Err(damaged(WHAT, format!("{name} holds more than one value"))),
        }
    }
}

fn no_header(names: &[String]) -> Error {
    if names.iter().any(|name| name == "_journal/start.json") {
        Error::unreadable("the Inspect log is unfinished", "Let the eval end, or finish it with `inspect eval-retry`.")
    } else {
        let message = "it is a zip archive, but not an Inspect log";
        Error::unreadable(message, "Unpack it, and name the folder. If it is a workbook, give it its extension.")
    }
}

//! Inspect's `.eval`: a zip that holds the log's header, and a file for each sample.

use std::{
    fs::File,
    io::{self, BufReader},
};

use zip::ZipArchive;

use crate::{
    error::Error,
    ingest::input::{
        bytes::{Bytes, check_expansion},
        damaged,
        records::Records,
        scanner::Scanner,
    },
};

const WHAT: &str = "zip archive";

pub fn read(bytes: &mut Bytes, records: &mut Records) -> io::Result<()> {
    let file = bytes.seekable()?;
    let packed = file.metadata()?.len();
    let zip = ZipArchive::new(BufReader::new(file)).map_err(|cause| damaged(WHAT, cause))?;
    let names = zip.file_names().map(|name| name.map(String::from));
    let mut names = names.collect::<Result<Vec<_>, _>>().map_err(|cause| damaged(WHAT, cause))?;
    if !names.iter().any(|name| name == "header.json") {
        return Err(no_header(&names).into());
    }
    let mut archive = Archive { zip, packed, expanded: 0 };
    records.envelope = serde_json::from_slice(&archive.member("header.json")?)?;

    // Samples are stored as they finish, but a later epoch has to come later.
    names.retain(|name| name.starts_with("samples/") && name.ends_with(".json"));
    let epoch = |name: &str| name.strip_suffix(".json")?.rsplit_once("_epoch_")?.1.parse::<u64>().ok();
    names.sort_by_cached_key(|name| (epoch(name), name.len(), name.clone()));
    names.iter().try_for_each(|name| records.push(0, &archive.member(name)?))
}

struct Archive {
    zip: ZipArchive<BufReader<File>>,
    packed: u64,
    expanded: u64,
}

impl Archive {
    fn member(&mut self, name: &str) -> io::Result<Vec<u8>> {
        let member = self.zip.by_name(name).map_err(|cause| damaged(WHAT, cause))?;
        let size = member.size();
        self.expanded = self.expanded.saturating_add(size);
        check_expansion(self.packed, self.expanded)?;
        // One byte past the stated size reaches the checksum, and no further if the size is a lie.
        let mut scanner = Scanner::new(BufReader::new(io::Read::take(member, size + 1)));
        match scanner.value().and_then(|_| scanner.peek()).map_err(|cause| damaged(WHAT, cause))? {
            None => Ok(scanner.kept),
            Some(_) => Err(damaged(WHAT, format!("{name} holds more than one value"))),
        }
    }
}

fn no_header(names: &[String]) -> Error {
    if names.iter().any(|name| name == "_journal/start.json") {
        Error::unreadable("the Inspect log is unfinished", "Let the eval end, or finish it with `inspect eval-retry`.")
    } else if names.iter().any(|name| name.starts_with("xl/") || name == "content.xml") {
        Error::unreadable("it is a workbook, which quis does not read", "Save the sheet as \"CSV UTF-8\".")
    } else {
        Error::unreadable("it is a zip archive, but not an Inspect log", "Unpack it, and name the folder.")
    }
}

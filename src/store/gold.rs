//! A gold file that is only ever appended to, perhaps by several people at once.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use super::lock;
use crate::{
    error::{Error, Result},
    ingest::TORN_MARK,
};

/// The most that is read back from the end of the file.
const TAIL_BYTES: u64 = 1 << 20;

/// Makes the file if need be, and proves that it can be written before anyone spends time on a label.
///
/// Returns whether it ended in half a row.
pub fn prepare(path: &Path) -> Result<bool> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
    File::options().append(true).create(true).open(path).map_err(|cause| Error::writing(path, cause))?;
    // A new file outlasts a power cut only once its folder is synced. Not every system can do that.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    append(path, "")
}

/// Appends whole lines and syncs them. Returns whether it first had to mark half a row as torn.
pub fn append(path: &Path, lines: &str) -> Result<bool> {
    let file = File::options().read(true).append(true).open(path).map_err(|cause| Error::writing(path, cause))?;
    lock(&file, path)?;
    append_to(file, lines).map_err(|cause| Error::writing(path, cause))
}

fn append_to(mut file: File, lines: &str) -> io::Result<bool> {
    let length = file.metadata()?.len();
    let mut tail = last_bytes(&mut file, length, 1)?;
    if tail != b"\n" {
        tail = last_bytes(&mut file, length, TAIL_BYTES)?;
    }
    let last_line = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_torn = is_torn(last_line);
    let bytes = [if is_torn { TORN_MARK } else { "" }, if last_line.is_empty() { "" } else { "\n" }, lines].concat();
    if !bytes.is_empty() {
        // A full disk may take some of the rows. Whoever is told that they were not saved must find none of them.
        file.write_all(bytes.as_bytes()).and_then(|()| file.sync_data()).inspect_err(|_| drop(file.set_len(length)))?;
    }
    Ok(is_torn)
}

fn last_bytes(file: &mut File, length: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(length.saturating_sub(most)))?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether the line is the start of a row and no more. A whole row is kept, and a mistyped one stays malformed.
fn is_torn(line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line);
    // After a power cut, the part that never reached the disk reads as zeros.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
    let stops_short = serde_json::from_str::<serde_json::Value>(text).is_err_and(|error| error.is_eof());
    stops_short && (text.trim_start().starts_with('{') || line.ends_with(b"\0"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_cut_at_any_byte_is_torn_and_a_whole_or_mistyped_one_is_not() {
        let row = r#"{"item":"é\u001b","score":-1.5,"retracted":true}"#.as_bytes();
        assert_eq!((1..row.len()).find(|&end| !is_torn(&row[..end])), None);
        assert!(!is_torn(row) && !is_torn(b"") && !is_torn(br#"{"item":"a","label":pass}"#));
    }

    #[test]
    fn writers_at_once_lose_no_line() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/gold.jsonl");
        let write = |writer| {
            for row in 0..25 {
                append(&path, &format!("{{\"item\":\"{writer}-{row}\"}}\n")).unwrap();
            }
        };
        prepare(&path).unwrap();
        std::thread::scope(|scope| (0..4).for_each(|writer| drop(scope.spawn(move || write(writer)))));
        let saved = fs::read_to_string(&path).unwrap();
        assert_eq!(saved.lines().collect::<std::collections::BTreeSet<_>>().len(), 100);
    }
}

//! A gold file that is only ever appended to, perhaps by several people at once.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use crate::{
    error::{Error, Result},
    ingest::TORN_MARK,
};

/// The most that is read back from the end of the file.
const TAIL_BYTES: u64 = 1 << 20;

pub struct GoldFile {
    pub path: PathBuf,
    /// How many torn lines have been closed.
    pub torn: u64,
    /// Its length after the last append.
    seen: u64,
}

impl GoldFile {
    /// Makes the file if need be, and proves that it can be written before anyone spends time on a label.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
        let mut file = Self { path: path.into(), torn: 0, seen: 0 };
        file.append("")?;
        // A new file outlasts a power cut only once its folder is synced. Not every system can do that.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(file)
    }

    /// Appends whole lines and syncs them. Returns what others have appended since the last call.
    pub fn append(&mut self, lines: &str) -> Result<String> {
        self.try_append(lines).map_err(|cause| Error::writing(&self.path, cause))
    }

    fn try_append(&mut self, lines: &str) -> io::Result<String> {
        // Opened each time, since an editor or a checkout may have put another file in its place.
        let mut file = File::options().read(true).append(true).create(true).open(&self.path)?;
        // Where there are no locks, one write in append mode is still not interleaved with another.
        let _ = file.lock();
        let length = file.metadata()?.len();
        let (start, mut tail) = (length.saturating_sub(TAIL_BYTES), Vec::new());
        if length != self.seen {
            file.seek(SeekFrom::Start(start))?;
            file.read_to_end(&mut tail)?;
        }
        let last_line = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_torn = is_torn(last_line);
        let bytes =
            [if is_torn { TORN_MARK } else { "" }, if last_line.is_empty() { "" } else { "\n" }, lines].concat();
        if !bytes.is_empty() {
            file.write_all(bytes.as_bytes())?;
            file.sync_data()?;
        }
        self.torn += u64::from(is_torn);
        let known = std::mem::replace(&mut self.seen, length + bytes.len() as u64).saturating_sub(start);
        Ok(String::from_utf8_lossy(tail.get(known as usize..).unwrap_or_default()).into())
    }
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
    fn writers_at_once_lose_no_line_and_hear_of_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/gold.jsonl");
        let write = |writer| {
            let mut file = GoldFile::open(&path).unwrap();
            (0..25).for_each(|row| drop(file.append(&format!("{{\"item\":\"{writer}-{row}\"}}\n")).unwrap()));
        };
        let mut listener = GoldFile::open(&path).unwrap();
        std::thread::scope(|scope| (0..4).for_each(|writer| drop(scope.spawn(move || write(writer)))));
        let news = listener.append("").unwrap();
        assert_eq!(news, fs::read_to_string(&path).unwrap());
        assert_eq!(news.lines().collect::<std::collections::BTreeSet<_>>().len(), 100);
        assert_eq!(listener.append("").unwrap(), "");
    }
}

//! A gold file that is only ever appended to, perhaps by several people at once.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use super::lock;
use crate::{
    error::{Error, Result},
    ingest::TORN_MARK,
};

/// The most that is read back from the end of the file.
const TAIL_BYTES: u64 = 1 << 20;

pub struct GoldFile {
    pub path: PathBuf,
    /// How many torn lines have been closed.
    pub torn_lines: u64,
    /// The file's length after the last append.
    known_length: u64,
    /// What others have appended, as found at each append.
    rows_of_others: String,
}

impl GoldFile {
    /// Makes the file if need be, and proves that it can be written before anyone spends time on a label.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
        let mut file = Self { path: path.into(), torn_lines: 0, known_length: 0, rows_of_others: String::new() };
        file.append("")?;
        file.rows_of_others.clear();
        // A new file outlasts a power cut only once its folder is synced. Not every system can do that.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(file)
    }

    /// Appends whole lines and syncs them.
    pub fn append(&mut self, lines: &str) -> Result<()> {
        // The file is opened each time, since an editor or a checkout may have put another in its place.
        let file = File::options().read(true).append(true).create(true).open(&self.path);
        let file = file.map_err(|cause| Error::writing(&self.path, cause))?;
        lock(&file, &self.path)?;
        self.append_to(file, lines).map_err(|cause| Error::writing(&self.path, cause))
    }

    /// The rows that others appended between this writer's appends, since the last call.
    pub fn take_rows_of_others(&mut self) -> String {
        std::mem::take(&mut self.rows_of_others)
    }

    fn append_to(&mut self, mut file: File, lines: &str) -> io::Result<()> {
        let length = file.metadata()?.len();
        let (start, mut tail) = (length.saturating_sub(TAIL_BYTES), Vec::new());
        if length != self.known_length {
            file.seek(SeekFrom::Start(start))?;
            file.read_to_end(&mut tail)?;
        }
        let last_line = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_torn = is_torn(last_line);
        let bytes =
            [if is_torn { TORN_MARK } else { "" }, if last_line.is_empty() { "" } else { "\n" }, lines].concat();
        if !bytes.is_empty() {
            // A full disk may take some of the rows. Whoever is told that they were not saved must find none of them.
            file.write_all(bytes.as_bytes())
                .and_then(|()| file.sync_data())
                .inspect_err(|_| drop(file.set_len(length)))?;
        }
        self.torn_lines += u64::from(is_torn);
        let known = std::mem::replace(&mut self.known_length, length + bytes.len() as u64).saturating_sub(start);
        self.rows_of_others += &String::from_utf8_lossy(tail.get(known as usize..).unwrap_or_default());
        Ok(())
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
            (0..25).for_each(|row| file.append(&format!("{{\"item\":\"{writer}-{row}\"}}\n")).unwrap());
        };
        let mut listener = GoldFile::open(&path).unwrap();
        std::thread::scope(|scope| (0..4).for_each(|writer| drop(scope.spawn(move || write(writer)))));
        listener.append("").unwrap();
        let news = listener.take_rows_of_others();
        assert_eq!(news, fs::read_to_string(&path).unwrap());
        assert_eq!(news.lines().collect::<std::collections::BTreeSet<_>>().len(), 100);
        listener.append("").unwrap();
        assert_eq!(listener.take_rows_of_others(), "");
    }
}

//! A nameless temporary file, which keeps the long text of inputs that cannot be read a second time.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::Mutex,
};

use super::value::FieldValue;
use crate::{
    error::{Error, Result},
    settings::Field,
};

/// The fields whose text is kept on disk, in the order that it is stored.
pub const TEXT_FIELDS: [Field; 3] = [Field::Content, Field::Evidence, Field::ContentHash];

/// The first byte of a stored text, which says how to read it. Its length and its bytes follow.
const ABSENT: u8 = 0;
const PLAIN: u8 = 1;
const ESCAPED: u8 = 2;

/// Appends the text of one row to `bytes`. JSON's escapes are kept, since most text is never shown.
pub fn encode(texts: [Option<FieldValue>; 3], bytes: &mut Vec<u8>) {
    for value in texts {
        let form = match value {
            None => ABSENT,
            Some(FieldValue::EscapedText(_)) => ESCAPED,
            Some(_) => PLAIN,
        };
        let text = value.map(FieldValue::as_written).unwrap_or_default();
        bytes.push(form);
        bytes.extend((text.len() as u32).to_le_bytes());
        bytes.extend(text.as_bytes());
    }
}

/// The file is made when the first text arrives.
#[derive(Debug, Default)]
pub struct TextStore(Mutex<Option<File>>);

impl TextStore {
    /// Stores bytes that [`encode`] wrote, and returns their offset.
    pub fn append(&self, bytes: &[u8]) -> Result<u64> {
        let write = |file: &mut File| {
            let offset = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map(|()| offset)
        };
        self.with_file(write).map_err(|cause| Error::writing(&std::env::temp_dir(), cause))
    }

    /// The text of the row that was stored at `offset`.
    pub fn read(&self, offset: u64) -> io::Result<[Option<String>; 3]> {
        self.with_file(|file| {
            file.seek(SeekFrom::Start(offset))?;
            Ok([read_text(file)?, read_text(file)?, read_text(file)?])
        })
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.0.lock().map_err(|_| io::Error::other("an earlier write broke off"))?;
        match &mut *file {
            Some(file) => work(file),
            none => work(none.insert(tempfile::tempfile()?)),
        }
    }
}

fn read_text(file: &mut File) -> io::Result<Option<String>> {
    let mut prefix = [0; 5];
    file.read_exact(&mut prefix)?;
    let [form, length @ ..] = prefix;
    let text = io::read_to_string(file.take(u32::from_le_bytes(length).into()))?;
    Ok(match form {
        ABSENT => None,
        ESCAPED => Some(FieldValue::EscapedText(&text).text().into_owned()),
        _ => Some(text),
    })
}

//! Standard input or a named pipe, with a copy of what it has given, so that it can be read twice as a file can.

use std::{
    fmt,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::{Arc, Mutex, PoisonError},
};

use tempfile::SpooledTempFile;

use super::bytes::ByteStream;
use crate::error::Error;

/// A longer copy goes to a temporary file.
const BYTES_IN_MEMORY: usize = 16 << 20;

/// Its clones share one stream, which the first of them to be read opens.
#[derive(Clone, Default)]
pub struct Pipe(Arc<Mutex<Option<Recording>>>);

struct Recording {
    stream: ByteStream,
    copy: SpooledTempFile,
    length: u64,
    /// Set once bytes may have been lost. Every later reader gets it, or it would take a part for the whole.
    failure: Option<Error>,
}

impl Pipe {
    /// The bytes from their start.
    pub fn reader(&self, open: impl FnOnce() -> io::Result<ByteStream>) -> io::Result<ByteStream> {
        let mut recording = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if recording.is_none() {
            let copy = SpooledTempFile::new(BYTES_IN_MEMORY);
            *recording = Some(Recording { stream: open()?, copy, length: 0, failure: None });
        }
        Ok(Box::new(Replay { pipe: self.clone(), position: 0 }))
    }
}

impl fmt::Debug for Pipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pipe")
    }
}

impl Recording {
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone().into());
        }
        self.copy.seek(SeekFrom::Start(position))?;
        if position < self.length || buffer.is_empty() {
            return self.copy.read(buffer);
        }
        let count = self.stream.read(buffer)?;
        if count == 0 {
            // A terminal would wait for a second end of input.
            self.stream = Box::new(io::empty());
        }
        if let Err(cause) = self.copy.write_all(&buffer[..count]) {
            return Err(self.failure.insert(Error::writing(&std::env::temp_dir(), cause)).clone().into());
        }
        self.length += count as u64;
        Ok(count)
    }
}

struct Replay {
    pipe: Pipe,
    position: u64,
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut recording = self.pipe.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = recording.as_mut().map_or(Ok(0), |recording| recording.read_at(self.position, buffer))?;
        self.position += count as u64;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_that_overtake_each_other_all_get_every_byte() {
        let bytes = Vec::from_iter(0..=250u8).repeat(BYTES_IN_MEMORY / 200);
        let pipe = Pipe::default();
        let mut first = pipe.reader(|| Ok(Box::new(io::Cursor::new(bytes.clone())))).unwrap();
        let mut second = pipe.reader(|| panic!("it is open already")).unwrap();
        let (mut of_first, mut of_second) = (vec![0; 1000], Vec::new());
        first.read_exact(&mut of_first).unwrap();
        second.read_to_end(&mut of_second).unwrap();
        first.read_to_end(&mut of_first).unwrap();
        assert!(of_first == bytes && of_second == bytes);
    }
}

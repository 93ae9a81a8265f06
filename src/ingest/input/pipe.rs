//! Carries lines from the thread that transcodes an input to the one that parses it.

use std::{
    io::{self, Cursor, Read},
    mem,
    sync::mpsc,
    thread::{self, JoinHandle},
};

use super::cut_short;

const CHUNK_BYTES: usize = 256 << 10;
const CHUNKS_IN_FLIGHT: usize = 8;

/// The format's name travels with the lines, since an export is known only by its first record.
type Chunk = (&'static str, Vec<u8>);

/// Runs `transcode` on a thread. Returns the name of the format that it found, and its lines.
pub fn spawn(
    format: &'static str,
    transcode: impl FnOnce(&mut Sender) -> io::Result<()> + Send + 'static,
) -> io::Result<(&'static str, Receiver)> {
    let (channel, chunks) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
    let worker = thread::Builder::new().name("transcoder".into()).spawn(move || {
        let mut sender = Sender { format, chunk: Vec::new(), lines: 0, channel };
        transcode(&mut sender)?;
        sender.flush()
    })?;
    let mut receiver = Receiver { format, chunk: Cursor::default(), chunks, worker: Some(worker), whole: false };
    receiver.refill()?;
    Ok((receiver.format, receiver))
}

pub struct Sender {
    pub format: &'static str,
    chunk: Vec<u8>,
    lines: u64,
    channel: mpsc::SyncSender<Chunk>,
}

impl Sender {
    /// Sends `text` on line `line`, or on the next free one.
    pub fn send(&mut self, line: u64, text: &[u8]) -> io::Result<()> {
        while self.lines + 1 < line {
            self.end_line()?;
        }
        self.chunk.extend_from_slice(text);
        self.end_line()
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.chunk.push(b'\n');
        self.lines += 1;
        if self.chunk.len() < CHUNK_BYTES { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.channel.send((self.format, mem::take(&mut self.chunk))).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

pub struct Receiver {
    format: &'static str,
    chunk: Cursor<Vec<u8>>,
    chunks: mpsc::Receiver<Chunk>,
    worker: Option<JoinHandle<io::Result<()>>>,
    whole: bool,
}

impl Receiver {
    /// Takes the next chunk. The end is clean only if the worker says so.
    fn refill(&mut self) -> io::Result<()> {
        if let Ok((format, chunk)) = self.chunks.recv() {
            (self.format, self.chunk) = (format, Cursor::new(chunk));
            return Ok(());
        }
        let worker = self.worker.take().ok_or_else(|| cut_short("file", "reading it has already failed"))?;
        // Polars and Arrow panic on some damaged files.
        worker.join().map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            cut_short("file", format_args!("its reader stopped ({})", text.unwrap_or("no reason given")))
        })??;
        self.whole = true;
        Ok(())
    }
}

impl Read for Receiver {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.chunk.read(buffer)?;
            if count > 0 || buffer.is_empty() || self.whole {
                return Ok(count);
            }
            self.refill()?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_after_some_lines_is_never_a_clean_end() {
        let (_, mut lines) = spawn("csv", |sender| {
            sender.send(1, &vec![b' '; CHUNK_BYTES])?;
            panic!("out of bounds")
        })
        .unwrap();
        let error = io::copy(&mut lines, &mut io::sink()).unwrap_err();
        assert!(error.to_string().contains("out of bounds"), "{error}");
        assert!(lines.read(&mut [0]).is_err());
    }
}

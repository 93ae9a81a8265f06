//! A source's bytes: digested, decompressed and decoded, with their start open to view.

use std::{
    fs::File,
    io::{self, Cursor, Read, Seek},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use xxhash_rust::xxh3::Xxh3;

use super::{Source, damaged};
use crate::{error::Error, limits};

/// How much of an input its format is recognised from.
pub const HEAD_BYTES: usize = 256 << 10;

type Stream = Box<dyn Read + Send>;

/// An input's content.
pub struct Bytes {
    stream: io::Chain<Cursor<Vec<u8>>, Stream>,
    tally: Tally,
    verbatim: Option<PathBuf>,
}

impl Bytes {
    pub fn open(source: &Source) -> io::Result<Self> {
        let (raw, verbatim) = source.open()?;
        let tally = Tally::default();
        let mut bytes = Self::new(Box::new(Tallied { raw, tally: tally.clone() }), tally, verbatim)?;
        bytes = match bytes.head() {
            [0x1f, 0x8b, ..] => bytes.expand("gzip archive", |packed| Ok(flate2::read::MultiGzDecoder::new(packed)))?,
            // The second is a skippable frame, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                bytes.expand("zstd archive", zstd::Decoder::new)?
            }
            _ => bytes,
        };
        if Encoding::for_bom(bytes.head()).is_none() {
            return Ok(bytes);
        }
        let tally = bytes.tally();
        // Passing UTF-8 through leaves bad bytes to be reported, where decoding would replace them.
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Self::new(Box::new(text), tally, None)
    }

    fn new(mut stream: Stream, tally: Tally, verbatim: Option<PathBuf>) -> io::Result<Self> {
        let mut head = Vec::with_capacity(8 << 10);
        stream.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        if head.len() < HEAD_BYTES {
            // A terminal would wait for a second end of input.
            stream = Box::new(io::empty());
        }
        Ok(Self { stream: Cursor::new(head).chain(stream), tally, verbatim })
    }

    fn expand<R>(self, what: &'static str, decoder: impl FnOnce(Self) -> io::Result<R>) -> io::Result<Self>
    where
        R: Read + Send + 'static,
    {
        let tally = self.tally();
        Self::new(Box::new(Expanded { decoder: decoder(self)?, what, size: 0, packed: tally.clone() }), tally, None)
    }

    /// The first [`HEAD_BYTES`], or all there are.
    pub fn head(&self) -> &[u8] {
        self.stream.get_ref().0.get_ref()
    }

    pub fn tally(&self) -> Tally {
        self.tally.clone()
    }

    /// The file that holds just these bytes.
    pub fn verbatim(&self) -> Option<PathBuf> {
        self.verbatim.clone()
    }

    /// The bytes as a file, for formats whose index is at their end.
    pub fn seekable(&mut self) -> io::Result<File> {
        if let Some(path) = &self.verbatim {
            return File::open(path);
        }
        let mut spool = tempfile::tempfile().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        io::copy(self, &mut spool)?;
        spool.rewind()?;
        Ok(spool)
    }
}

impl Read for Bytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

/// The digest and the count of the raw bytes read so far.
#[derive(Clone, Default)]
pub struct Tally(Arc<Mutex<(Xxh3, u64)>>);

impl Tally {
    fn lock(&self) -> MutexGuard<'_, (Xxh3, u64)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn digest(&self) -> u64 {
        self.lock().0.digest()
    }
}

struct Tallied {
    raw: Stream,
    tally: Tally,
}

impl Read for Tallied {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.raw.read(buffer)?;
        let (digest, size) = &mut *self.tally.lock();
        digest.update(&buffer[..count]);
        *size += count as u64;
        Ok(count)
    }
}

struct Expanded<R> {
    decoder: R,
    what: &'static str,
    size: u64,
    packed: Tally,
}

impl<R: Read> Read for Expanded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|cause| damaged(self.what, cause))?;
        self.size += count as u64;
        check_expansion(self.packed.lock().1, self.size)?;
        Ok(count)
    }
}

/// Refuses an archive that is out of all proportion to its size.
pub fn check_expansion(packed: u64, expanded: u64) -> io::Result<()> {
    if expanded <= limits::EXPANSION_FLOOR.max(packed.saturating_mul(limits::EXPANSION_RATIO)) {
        return Ok(());
    }
    let message = format!("it expands to more than the limit of {} times its size", limits::EXPANSION_RATIO);
    Err(Error::limit(message, "If it really holds ratings, save it without compression.").into())
}

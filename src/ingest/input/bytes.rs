//! An input's bytes: digested, decompressed and decoded, with their start open to view.

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use xxhash_rust::xxh3::Xxh3;

use super::{
    errors::{check_expansion, damaged},
    file_as_opened::FileAsOpened,
};
use crate::{error::Error, limits, settings::Settings};

/// How much of an input its format is recognised from.
pub const HEAD_BYTES: usize = 256 << 10;

/// Each row that `quis label` writes has this key, and is UTF-8 whatever the other inputs are.
const OWN_GOLD_KEY: &[u8] = b"\"quis_format\":";

pub type ByteStream = Box<dyn Read + Send>;

/// An input's content.
pub struct InputBytes {
    stream: io::Chain<Cursor<Vec<u8>>, ByteStream>,
    raw: RawReader,
    verbatim: Option<FileAsOpened>,
}

impl InputBytes {
    /// `file` is the file that `raw` reads, if it can be read a second time.
    pub fn decompressed(raw: RawReader, file: Option<FileAsOpened>) -> io::Result<Self> {
        let bytes = Self::new(Box::new(raw.clone()), raw, file)?;
        match bytes.head() {
            [0x1f, 0x8b, ..] => bytes.expand("gzip archive", |packed| Ok(flate2::read::MultiGzDecoder::new(packed))),
            // The second is a skippable frame, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                bytes.expand("zstd archive", zstd::Decoder::new)
            }
            // The block size is followed by the mark of a first block, or of the end of an empty archive.
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, ..] | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, ..] => {
                bytes.expand("bzip2 archive", |packed| Ok(bzip2::read::MultiBzDecoder::new(packed)))
            }
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => bytes.expand("xz archive", |packed| {
                let most_kib = (limits::EXPANSION_FLOOR >> 10) as u32;
                Ok(lzma_rust2::XzReader::new_mem_limit(BufReader::new(packed), true, most_kib))
            }),
            _ => Ok(bytes),
        }
    }

    /// The text in UTF-8. Its encoding is that of its byte order mark, or else the one that the settings name.
    ///
    /// The settings name one encoding for all inputs, so it does not apply to one that is plainly UTF-8.
    pub fn decoded(self, settings: &Settings) -> io::Result<Self> {
        let has_mark = Encoding::for_bom(self.head()).is_some();
        let first_line = self.head().split(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_own_gold = memchr::memmem::find(first_line, OWN_GOLD_KEY).is_some();
        let is_utf8 = || is_own_gold || has_utf8_accents(self.head());
        let declared = settings.text_encoding()?.filter(|&encoding| encoding != UTF_8 && !has_mark && !is_utf8());
        if !has_mark && declared.is_none() {
            return Ok(self);
        }
        let raw = self.raw.clone();
        // Passing UTF-8 through leaves bad bytes to be reported, where decoding would replace them.
        let text = DecodeReaderBytesBuilder::new().encoding(declared).utf8_passthru(true).strip_bom(true).build(self);
        Self::new(Box::new(text), raw, None)
    }

    fn new(mut stream: ByteStream, raw: RawReader, verbatim: Option<FileAsOpened>) -> io::Result<Self> {
        let mut head = Vec::with_capacity(8 << 10);
        stream.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        Ok(Self { stream: Cursor::new(head).chain(stream), raw, verbatim })
    }

    fn expand<R>(self, what: &'static str, decoder: impl FnOnce(Self) -> io::Result<R>) -> io::Result<Self>
    where
        R: Read + Send + 'static,
    {
        let raw = self.raw.clone();
        Self::new(Box::new(Decompressor { decoder: decoder(self)?, what, size: 0, packed: raw.clone() }), raw, None)
    }

    /// The first [`HEAD_BYTES`], or all there are.
    pub fn head(&self) -> &[u8] {
        self.stream.get_ref().0.get_ref()
    }

    /// The file that holds just these bytes.
    pub fn verbatim(&self) -> Option<FileAsOpened> {
        self.verbatim.clone()
    }

    /// The bytes as a file, for formats whose index is at their end.
    pub fn into_file(mut self) -> io::Result<File> {
        if let Some(mut file) = self.verbatim.as_ref().and_then(FileAsOpened::find_again) {
            file.rewind()?;
            return Ok(file);
        }
        let mut copy = tempfile::tempfile().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        io::copy(&mut self, &mut copy)?;
        copy.rewind()?;
        Ok(copy)
    }
}

/// Whether the text is UTF-8 and not only ASCII. Its last character may be cut off.
fn has_utf8_accents(head: &[u8]) -> bool {
    match str::from_utf8(head) {
        Ok(text) => !text.is_ascii(),
        Err(fault) => fault.error_len().is_none() && !head[..fault.valid_up_to()].is_ascii(),
    }
}

impl Read for InputBytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

/// Reads an input's raw bytes, and keeps their count and digest. Its clones share one position.
#[derive(Clone)]
pub struct RawReader(Arc<Mutex<RawState>>);

struct RawState {
    stream: ByteStream,
    digest: Xxh3,
    bytes_read: u64,
}

impl RawReader {
    pub fn new(stream: ByteStream) -> Self {
        Self(Arc::new(Mutex::new(RawState { stream, digest: Xxh3::new(), bytes_read: 0 })))
    }

    fn lock(&self) -> MutexGuard<'_, RawState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn bytes_read(&self) -> u64 {
        self.lock().bytes_read
    }

    /// The digest of all the bytes, including any that the format's reader did not take from here.
    pub fn digest_to_end(self) -> io::Result<u64> {
        io::copy(&mut BufReader::with_capacity(HEAD_BYTES, self.clone()), &mut io::sink())?;
        Ok(self.lock().digest.digest())
    }
}

impl Read for RawReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut state = self.lock();
        let count = state.stream.read(buffer)?;
        state.digest.update(&buffer[..count]);
        state.bytes_read += count as u64;
        Ok(count)
    }
}

/// A decoder that is held to the limit on expansion.
struct Decompressor<R> {
    decoder: R,
    what: &'static str,
    size: u64,
    packed: RawReader,
}

impl<R: Read> Read for Decompressor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|cause| damaged(self.what, cause))?;
        self.size += count as u64;
        check_expansion(self.packed.bytes_read(), self.size)?;
        Ok(count)
    }
}

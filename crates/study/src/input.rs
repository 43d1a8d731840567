//! Text as it really comes: perhaps gzipped, with a byte-order mark, or in UTF-16.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use sha2::{Digest, Sha256};

use crate::Error;

/// The name by which standard input is given as a file.
pub const STANDARD_INPUT: &str = "-";

/// Whether a file's name stands for standard input, or as an output for standard output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new(STANDARD_INPUT)
}

/// A file's name for messages.
pub fn shown(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".to_owned() } else { path.display().to_string() }
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot read {}: {error}", shown(path)))
}

/// A file's bytes as they are stored.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    if is_standard_stream(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|error| unreadable(path, &error))?))
}

/// Reads a file as it is stored, and hashes what passes.
pub(crate) struct Hashed(Box<dyn Read>, RunningHash);

/// The SHA-256 of what has been read, which stays in reach once decoders own the reader.
#[derive(Clone, Default)]
pub(crate) struct RunningHash(Rc<RefCell<Sha256>>);

impl Hashed {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self(open(path)?, RunningHash::default()))
    }

    pub(crate) fn digest(&self) -> RunningHash {
        self.1.clone()
    }
}

impl Read for Hashed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.0.borrow_mut().update(&buffer[..read]);
        Ok(read)
    }
}

impl RunningHash {
    pub(crate) fn hex(self) -> String {
        hex::encode(self.0.take().finalize())
    }
}

fn first_bytes(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut first = Vec::new();
    reader.take(4).read_to_end(&mut first)?;
    Ok(first)
}

/// Unpacks gzip, turns UTF-16 into UTF-8 and drops a byte-order mark. Other bytes pass unchanged.
pub(crate) fn decoded<'a>(mut raw: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut first = first_bytes(&mut raw)?;
    let mut rest: Box<dyn Read + 'a> = Box::new(raw);
    if first.starts_with(&[0x1f, 0x8b]) {
        rest = Box::new(MultiGzDecoder::new(Cursor::new(first).chain(rest)));
        first = first_bytes(&mut rest)?;
    }
    let refuse = |what: &str| Err(io::Error::other(format!("it is {what}; save it as UTF-8 text")));
    let mark: &[u8] = match first[..] {
        [b'P', b'K', 3, 4] | [0xd0, 0xcf, 0x11, 0xe0] => {
            return refuse("a workbook or a zip archive");
        }
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => return refuse("UTF-32"),
        [0xef, 0xbb, 0xbf, ..] => return Ok(Box::new(Cursor::new(first.split_off(3)).chain(rest))),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => &[],
        [1..=255, 0, 1..=255, 0] => &[0xff, 0xfe],
        [0, 1..=255, 0, 1..=255] => &[0xfe, 0xff],
        _ => return Ok(Box::new(Cursor::new(first).chain(rest))),
    };
    let utf16 = mark.chain(Cursor::new(first)).chain(rest);
    Ok(Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(utf16)))
}

/// UTF-8, or failing that Windows-1252, which is what a spreadsheet's plain "CSV" is.
pub(crate) fn to_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

/// A whole text file of at most `limit` bytes, with `\n` at the end of each line.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = decoded(open(path)?).and_then(|text| text.take(limit + 1).read_to_end(&mut bytes));
    read.map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > limit {
        return Err(Error::input(format!(
            "{}: larger than the limit of {} MiB",
            shown(path),
            limit >> 20
        )));
    }
    let text =
        String::from_utf8(bytes).unwrap_or_else(|error| to_text(error.as_bytes()).into_owned());
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

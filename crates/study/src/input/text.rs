//! From a file's bytes to UTF-8.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::first_release;
use super::stored::{Content, open, shown, unreadable};
use crate::Error;

/// How to read text that has no byte-order mark.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    Utf8,
    Other(&'static encoding_rs::Encoding),
    /// For the formats that the first release read; see [`first_release`].
    AsFirstRelease,
}

impl Encoding {
    /// By a label of the WHATWG Encoding Standard, such as `windows-1252`.
    pub(crate) fn named(label: &str) -> Option<Self> {
        let named = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())?;
        Some(if named == encoding_rs::UTF_8 { Self::Utf8 } else { Self::Other(named) })
    }

    /// What is meant to be UTF-8 passes unchecked, so that a fault can be named by its line.
    pub(super) fn decode(self, content: Content) -> io::Result<impl Read> {
        if let [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] = content.first_bytes() {
            return Err(io::Error::other("it is UTF-32; save it as UTF-8 text"));
        }
        let encoding = match self {
            Self::Utf8 => None,
            Self::Other(encoding) => Some(encoding),
            Self::AsFirstRelease => first_release::unmarked_utf16(content.first_bytes()),
        };
        Ok(DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(encoding.is_none())
            .bom_override(true)
            .strip_bom(true)
            .build(content.into_reader()))
    }
}

/// A whole text file of at most `limit` bytes, with `\n` at the end of each line.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    read_text_within(path, limit)?.ok_or_else(|| too_large(path, limit))
}

/// The same, and `None` for a larger file.
pub(crate) fn read_text_within(path: &Path, limit: u64) -> Result<Option<String>, Error> {
    let mut bytes = Vec::new();
    Content::new(open(path)?)
        .and_then(|content| Encoding::AsFirstRelease.decode(content))
        .and_then(|text| text.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > limit {
        return Ok(None);
    }
    let text = String::from_utf8(bytes)
        .unwrap_or_else(|error| first_release::windows_1252(error.as_bytes()));
    Ok(Some(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }))
}

pub(crate) fn too_large(path: &Path, limit: u64) -> Error {
    Error::input(format!("{}: larger than the limit of {} MiB", shown(path), limit >> 20))
}

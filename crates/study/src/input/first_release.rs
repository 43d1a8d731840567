//! The two guesses about encodings that the first release made.
//!
//! It read configs, traces and saved results as UTF-16 without a byte-order mark, and as
//! Windows-1252. Users' files of those formats must still open. No newer format may use this.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// UTF-16 that begins with two Latin characters.
pub(super) fn unmarked_utf16(first_bytes: &[u8]) -> Option<&'static Encoding> {
    match first_bytes {
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The text of bytes that are not UTF-8.
pub(super) fn windows_1252(bytes: &[u8]) -> String {
    WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned()
}

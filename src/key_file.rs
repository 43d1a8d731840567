//! A key from a file, as raw bytes or as hex text. No message repeats any part of it.

use std::io::Read;
use std::path::Path;

use wbsim_study::input;
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};
use crate::hex_text;

const MAX_KEY_FILE_BYTES: usize = 4096;

/// A key of `length` bytes; `-` is standard input.
pub(crate) fn read(path: &Path, length: usize) -> Result<Zeroizing<Vec<u8>>> {
    let source = format!("--key-file {}", path.display());
    let expected = format!("expected {length} raw bytes or {} hex digits", 2 * length);
    let refuse = |problem: String| Failure::input(format!("{source}: {problem}"));
    // Room for all of it, so that growing leaves no copy behind.
    let mut content = Zeroizing::new(Vec::with_capacity(2 * MAX_KEY_FILE_BYTES));
    let mut reader = input::open(path)?.take(MAX_KEY_FILE_BYTES as u64 + 1);
    reader.read_to_end(&mut content).map_err(|error| Failure::reading(path, &error))?;
    if content.len() > MAX_KEY_FILE_BYTES {
        return Err(refuse(format!("found over {MAX_KEY_FILE_BYTES} bytes, {expected}")));
    }
    match (as_hex_text(&content), content.len()) {
        (None, found) if found == length => Ok(content),
        (None, found) => {
            Err(refuse(format!("found {found} bytes that are not hex text, {expected}")))
        }
        (Some(_), found) if found == length => Err(refuse(format!(
            "its {length} bytes could be a raw key or too few hex digits; write the key as {} hex digits",
            2 * length
        ))),
        (Some(text), _) => hex_text::sized(&source, &text, length),
    }
}

/// The content as text, if it holds only hex digits, separators and `0x`. It is decoded here and
/// not by the reader of text files, whose buffers are not wiped.
fn as_hex_text(content: &[u8]) -> Option<Zeroizing<String>> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, []) = rest.as_chunks() else { return None };
        char::decode_utf16(pairs.iter().copied().map(unit)).map(|c| c.ok()).collect()
    };
    let text: Zeroizing<String> = Zeroizing::new(match content {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes)?,
        _ => str::from_utf8(content).ok()?.to_owned(),
    });
    let belongs =
        |c: char| c.is_ascii_hexdigit() || c.is_whitespace() || "xX:,_\u{feff}".contains(c);
    (text.chars().all(belongs) && text.chars().any(|c| c.is_ascii_hexdigit())).then_some(text)
}

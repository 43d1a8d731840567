//! Hex as people write it: with `0x`, spaces, colons or capitals.
//!
//! The text may be a key, so no message repeats it. For the same reason, take a key from clap as a
//! plain string and parse it here: clap would quote a value that its own parser refused.

use wbsim_hardware::Key;
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};

/// The digits of `text`, and whether a prefixed group such as `0x1` stands for part of a byte.
fn digits(flag: &str, text: &str) -> Result<(Zeroizing<String>, bool)> {
    let mut digits = Zeroizing::new(String::with_capacity(text.len()));
    let mut ragged = false;
    let separator = |c: char| c.is_whitespace() || matches!(c, ':' | ',' | '_' | '\u{feff}');
    for group in text.split(separator) {
        let group = group.strip_prefix("0x").or_else(|| group.strip_prefix("0X")).unwrap_or(group);
        if let Some(bad) = group.chars().position(|c| !c.is_ascii_hexdigit()) {
            let place = digits.len() + bad + 1;
            return Err(Failure::input(format!(
                "{flag}: digit {place} is not hex; expected 0-9 or a-f"
            )));
        }
        ragged |= group.len() % 2 == 1;
        digits.push_str(group);
    }
    Ok((digits, ragged))
}

/// A byte string, byte 0 first.
pub(crate) fn bytes(flag: &str, text: &str) -> Result<Zeroizing<Vec<u8>>> {
    let (digits, ragged) = digits(flag, text)?;
    match hex::decode(&*digits) {
        Ok(bytes) if !ragged => Ok(Zeroizing::new(bytes)),
        _ => Err(Failure::input(format!(
            "{flag}: found an odd number of hex digits in a group; expected two for each byte"
        ))),
    }
}

/// Hex text that must hold exactly `length` bytes.
pub(crate) fn sized(source: &str, text: &str, length: usize) -> Result<Zeroizing<Vec<u8>>> {
    let bytes = bytes(source, text)?;
    if bytes.len() != length {
        let (found, digits) = (bytes.len(), 2 * length);
        return Err(Failure::input(format!(
            "{source}: found {found} bytes, expected {length} ({digits} hex digits)"
        )));
    }
    Ok(bytes)
}

/// A 16-byte key or IV.
pub(crate) fn key(flag: &str, text: &str) -> Result<Zeroizing<Key>> {
    sized(flag, text, size_of::<Key>()).map(|bytes| to_key(&bytes))
}

/// The key in `bytes`, whose length has been checked.
pub(crate) fn to_key(bytes: &[u8]) -> Zeroizing<Key> {
    let mut key = Zeroizing::new(Key::default());
    key.copy_from_slice(bytes);
    key
}

/// One number of up to 64 bits.
pub(crate) fn number(flag: &str, text: &str) -> Result<u64> {
    u64::from_str_radix(&digits(flag, text)?.0, 16)
        .map_err(|_| Failure::input(format!("{flag}: expected a hex number of 1 to 16 digits")))
}

/// Numbers with commas between them.
pub(crate) fn numbers(flag: &str, text: &str) -> Result<Vec<u64>> {
    let entry =
        |(index, item): (usize, &str)| number(&format!("{flag}, entry {}", index + 1), item);
    text.split(',').enumerate().map(entry).collect()
}

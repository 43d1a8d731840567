//! The flags that give a key. No message repeats any part of one.

use std::io::Read;
use std::path::{Path, PathBuf};

use wbsim_cipher::{Cipher, Params};
use zeroize::Zeroizing;

use super::{blame, data};
use crate::failure::{Failure, Result};
use crate::hex_text;

/// A command requires exactly one member of the group `secret`, and may add its own.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("secret").required(true))]
pub(super) struct KeyArgs {
    /// The key. Other users of the machine may see it here; they cannot with --key-file
    #[arg(long, value_name = "HEX", group = "secret")]
    key: Option<String>,
    /// A file that holds the key, as raw bytes or as hex text; - is standard input
    #[arg(long, value_name = "FILE", group = "secret")]
    pub(super) key_file: Option<PathBuf>,
    /// Round keys in place of the key schedule; for Yoroi, of one S-box or of three
    #[arg(long, value_name = "HEX", group = "secret")]
    pub(super) round_keys: Option<String>,
}

const MAX_KEY_FILE_BYTES: usize = 4096;

impl KeyArgs {
    /// The key of `length` bytes from `--key` or `--key-file`.
    pub(super) fn bytes(&self, length: usize) -> Result<Zeroizing<Vec<u8>>> {
        match &self.key_file {
            Some(path) => read_key_file(path, length),
            None => sized("--key", self.key.as_deref().unwrap_or_default(), length),
        }
    }

    pub(super) fn key_128(&self) -> Result<Zeroizing<[u8; 16]>> {
        let mut key = Zeroizing::new([0; 16]);
        key.copy_from_slice(&self.bytes(16)?);
        Ok(key)
    }

    pub(super) fn cipher(&self, params: Params) -> Result<Cipher> {
        let Some(text) = &self.round_keys else {
            return Ok(Cipher::new(params, &*self.key_128()?));
        };
        let round_keys = hex_text::bytes("--round-keys", text)?;
        Cipher::from_round_keys(params, &round_keys).map_err(blame("--round-keys"))
    }
}

/// Hex text that must hold exactly `length` bytes.
pub(super) fn sized(source: &str, text: &str, length: usize) -> Result<Zeroizing<Vec<u8>>> {
    let bytes = hex_text::bytes(source, text)?;
    if bytes.len() != length {
        let (found, digits) = (bytes.len(), 2 * length);
        return Err(Failure::input(format!(
            "{source}: found {found} bytes, expected {length} ({digits} hex digits)"
        )));
    }
    Ok(bytes)
}

fn read_key_file(path: &Path, length: usize) -> Result<Zeroizing<Vec<u8>>> {
    let source = format!("--key-file {}", path.display());
    let expected = format!("expected {length} raw bytes or {} hex digits", 2 * length);
    // Room for all of it, so that growing leaves no copy behind.
    let mut content = Zeroizing::new(Vec::with_capacity(2 * MAX_KEY_FILE_BYTES));
    let mut reader = data::open(path)?.take(MAX_KEY_FILE_BYTES as u64 + 1);
    reader.read_to_end(&mut content).map_err(|error| Failure::reading(path, &error))?;
    if content.len() > MAX_KEY_FILE_BYTES {
        return Err(blame(source)(format!("found over {MAX_KEY_FILE_BYTES} bytes, {expected}")));
    }
    match (as_hex_text(&content), content.len()) {
        (None, found) if found == length => Ok(content),
        (None, found) => {
            Err(blame(source)(format!("found {found} bytes that are not hex text, {expected}")))
        }
        (Some(_), found) if found == length => Err(blame(source)(format!(
            "its {length} bytes could be a raw key or too few hex digits; write the key as {} hex digits",
            2 * length
        ))),
        (Some(text), _) => sized(&source, &text, length),
    }
}

/// The content as text, if it has hex digits and nothing but their usual company.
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

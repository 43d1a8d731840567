//! The flags that give a key. No message repeats any part of one.

use std::path::PathBuf;

use wbsim_cipher::{Cipher, Params};
use zeroize::Zeroizing;

use super::blame;
use crate::failure::Result;
use crate::{hex_text, key_file};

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

impl KeyArgs {
    /// The key of `length` bytes from `--key` or `--key-file`.
    pub(super) fn bytes(&self, length: usize) -> Result<Zeroizing<Vec<u8>>> {
        match &self.key_file {
            Some(path) => key_file::read(path, length),
            None => hex_text::sized("--key", self.key.as_deref().unwrap_or_default(), length),
        }
    }

    pub(super) fn key_128(&self) -> Result<Zeroizing<[u8; 16]>> {
        Ok(hex_text::to_key(&self.bytes(16)?))
    }

    pub(super) fn cipher(&self, params: Params) -> Result<Cipher> {
        let Some(text) = &self.round_keys else {
            return Ok(Cipher::new(params, &*self.key_128()?));
        };
        let round_keys = hex_text::bytes("--round-keys", text)?;
        Cipher::from_round_keys(params, &round_keys).map_err(blame("--round-keys"))
    }
}

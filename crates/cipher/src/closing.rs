//! The AES-128 with which Yoroi may end.

use aes::Aes128;
use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};

use crate::{Direction, Error, Params};

/// Boxed, since the expanded keys are large and mostly absent.
#[derive(Clone, Default)]
pub(crate) struct ClosingAes(Option<Box<Aes128>>);

impl ClosingAes {
    pub(crate) fn new(params: &Params, key: &[u8; 16]) -> Result<Self, Error> {
        params.require_yoroi("a closing AES key")?;
        Ok(Self(Some(Box::new(Aes128::new(key.into())))))
    }

    /// Undoes the AES layer, which decryption does before its rounds. False if nothing was done.
    pub(crate) fn before(&self, direction: Direction, blocks: &mut [u8]) -> bool {
        let (Some(aes), Direction::Decrypt) = (&self.0, direction) else { return false };
        aes.decrypt_blocks(Array::slice_as_chunks_mut(blocks).0);
        true
    }

    /// Applies the AES layer, which encryption does after its rounds. False if nothing was done.
    pub(crate) fn after(&self, direction: Direction, blocks: &mut [u8]) -> bool {
        let (Some(aes), Direction::Encrypt) = (&self.0, direction) else { return false };
        aes.encrypt_blocks(Array::slice_as_chunks_mut(blocks).0);
        true
    }
}

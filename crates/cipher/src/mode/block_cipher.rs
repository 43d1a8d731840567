//! What a mode runs on.

use std::fmt;

use aes::Aes128;
use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};

use super::error::Error;
use crate::{Cipher, Direction, WhiteBox};

/// What a mode runs on: a keyed [`Cipher`], a [`WhiteBox`] table, or AES-128.
pub struct BlockCipher(Kind);

enum Kind {
    Keyed(Cipher),
    Table(WhiteBox),
    Aes(Box<Aes128>),
}

impl BlockCipher {
    /// AES with a key of 128 bits.
    pub fn aes_128(key: &[u8; 16]) -> Self {
        Self(Kind::Aes(Box::new(Aes128::new(key.into()))))
    }

    /// The bytes in a block.
    pub fn block_bytes(&self) -> usize {
        match &self.0 {
            Kind::Keyed(cipher) => cipher.params().algorithm().block_bytes(),
            Kind::Table(table) => table.params().algorithm().block_bytes(),
            Kind::Aes(_) => 16,
        }
    }

    /// A table runs in only one direction.
    pub(super) fn require(&self, needed: Direction) -> Result<(), Error> {
        match &self.0 {
            Kind::Table(table) if table.direction() != needed => Err(Error::OtherTable { needed }),
            _ => Ok(()),
        }
    }

    /// Runs whole blocks in place, each by itself.
    pub(super) fn apply(&self, direction: Direction, blocks: &mut [u8]) -> Result<(), Error> {
        match &self.0 {
            Kind::Keyed(cipher) => {
                cipher.apply(direction, blocks).expect("a stream passes whole blocks");
            }
            Kind::Table(table) => table.apply(blocks)?,
            Kind::Aes(aes) => {
                let (blocks, _) = Array::slice_as_chunks_mut(blocks);
                match direction {
                    Direction::Encrypt => aes.encrypt_blocks(blocks),
                    Direction::Decrypt => aes.decrypt_blocks(blocks),
                }
            }
        }
        Ok(())
    }
}

impl From<Cipher> for BlockCipher {
    fn from(cipher: Cipher) -> Self {
        Self(Kind::Keyed(cipher))
    }
}

impl From<WhiteBox> for BlockCipher {
    fn from(table: WhiteBox) -> Self {
        Self(Kind::Table(table))
    }
}

impl fmt::Debug for BlockCipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlockCipher").finish_non_exhaustive()
    }
}

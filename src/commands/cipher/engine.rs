//! A block cipher set to run in one direction, from a key or from a table.

use std::path::PathBuf;

use aes::Aes128;
use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt};
use wbsim_cipher::{Cipher, Direction, WhiteBox};

use super::blame;
use crate::failure::Result;

pub(super) enum Engine {
    Keyed(Cipher, Direction),
    Table(WhiteBox, PathBuf),
    Aes(Box<Aes128>, Direction),
}

impl Engine {
    pub(super) fn block_bytes(&self) -> usize {
        match self {
            Self::Keyed(cipher, _) => cipher.params().algorithm().block_bytes(),
            Self::Table(table, _) => table.params().algorithm().block_bytes(),
            Self::Aes(..) => 16,
        }
    }

    /// Runs whole blocks in place, each by itself.
    pub(super) fn apply(&self, blocks: &mut [u8]) -> Result {
        match self {
            Self::Keyed(cipher, direction) => {
                cipher.apply(*direction, blocks).map_err(blame("the data"))
            }
            Self::Table(table, path) => table.apply(blocks).map_err(blame(path.display())),
            Self::Aes(aes, direction) => {
                let (blocks, _) = Array::slice_as_chunks_mut(blocks);
                match direction {
                    Direction::Encrypt => aes.encrypt_blocks(blocks),
                    Direction::Decrypt => aes.decrypt_blocks(blocks),
                }
                Ok(())
            }
        }
    }
}

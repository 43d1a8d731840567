//! What a mode refuses.

use crate::{Direction, TableError};

/// Why a mode cannot be set up, or cannot take the data. No message holds key material.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// ECB was given an IV.
    #[error("an IV does not apply to ecb")]
    UnusedIv,
    /// CTR was given padding.
    #[error("padding does not apply to ctr")]
    UnusedPadding,
    /// CBC or CTR was given no IV, or one that is not a block long.
    #[error("found {found} bytes of IV, expected {block_bytes}")]
    #[non_exhaustive]
    IvLength {
        /// The bytes given.
        found: usize,
        /// The bytes in a block.
        block_bytes: usize,
    },
    /// The table is for the other direction.
    #[error("this operation and mode need a table that was made to {}", needed.name())]
    #[non_exhaustive]
    OtherTable {
        /// The direction in which the mode runs the cipher.
        needed: Direction,
    },
    /// The data is not a whole number of blocks.
    #[error("found {found} bytes, expected whole blocks of {block_bytes} bytes")]
    #[non_exhaustive]
    PartBlock {
        /// The bytes given.
        found: u64,
        /// The bytes in a block.
        block_bytes: usize,
    },
    /// There is no block that could hold the padding.
    #[error("found 0 bytes, expected at least one block of {block_bytes}")]
    #[non_exhaustive]
    Empty {
        /// The bytes in a block.
        block_bytes: usize,
    },
    /// The decrypted data does not end in padding.
    #[error(
        "the result does not end in PKCS #7 padding; the key, cipher or mode is wrong, or the data \
         is damaged"
    )]
    Padding,
    /// The table could not be read.
    #[error(transparent)]
    Table(#[from] TableError),
}

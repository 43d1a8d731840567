//! Parameters that a cipher refuses. No message holds key material.

use crate::{Algorithm, Backend};

/// Why a cipher cannot be set up or run as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The inner rounds are out of range.
    #[error("found {0} inner rounds, expected 1 to 1024")]
    InnerRounds(u32),
    /// The outer rounds are out of range.
    #[error("found {found} outer rounds, expected 1 to {} for {algorithm}", algorithm.max_outer_rounds())]
    #[non_exhaustive]
    OuterRounds {
        /// The cipher.
        algorithm: Algorithm,
        /// The number given.
        found: u32,
    },
    /// A setting belongs to another cipher.
    #[error("{algorithm} does not take {setting}; only {only} does")]
    #[non_exhaustive]
    NotApplicable {
        /// The cipher.
        algorithm: Algorithm,
        /// What was given.
        setting: &'static str,
        /// The ciphers that take it.
        only: &'static str,
    },
    /// A WARX matrix does not have 64 entries.
    #[error("found {0} matrix entries, expected 64: eight rows of eight")]
    MatrixSize(usize),
    /// Another cipher's matrix does not have a row and a column for each element.
    #[error(
        "found {found} matrix entries, expected {entries} for {algorithm}: {t} rows of {t}",
        entries = algorithm.elements().pow(2),
        t = algorithm.elements()
    )]
    #[non_exhaustive]
    MatrixEntries {
        /// The cipher.
        algorithm: Algorithm,
        /// The entries given.
        found: usize,
    },
    /// A matrix is singular, an entry is too wide, or a modulus makes no field of the cipher's size.
    #[error(transparent)]
    Matrix(#[from] wbsim_gf::Error),
    /// Explicit round keys have the wrong length.
    #[error(
        "found {found} bytes of round keys, expected {expected} for {algorithm} with these inner rounds{}",
        if algorithm.is_yoroi() { ", or three times that for three S-boxes" } else { "" }
    )]
    #[non_exhaustive]
    RoundKeyLength {
        /// The cipher.
        algorithm: Algorithm,
        /// The bytes given.
        found: usize,
        /// The bytes that one S-box needs.
        expected: usize,
    },
    /// Yoroi's first and last rounds must be different rounds to have different S-boxes.
    #[error("found 1 outer round, expected at least 2 for Yoroi's three S-boxes or tables")]
    SingleRound,
    /// A [`Cipher`](crate::Cipher) was converted to another cipher's type.
    #[error("found {found}, expected {expected}")]
    #[non_exhaustive]
    OtherAlgorithm {
        /// The cipher given.
        found: Algorithm,
        /// The cipher of the type.
        expected: Algorithm,
    },
    /// The environment names a back end that does not exist.
    #[error("found the back end `{0}`, expected avx512-gfni, avx2-vaes, aes-ni, neon or portable")]
    UnknownBackend(String),
    /// This processor lacks the back end's instructions.
    #[error("this processor cannot run the {} back end", .0.name())]
    UnavailableBackend(Backend),
    /// The data is not a whole number of blocks.
    #[error("found {found} bytes, expected whole blocks of {block_bytes} bytes")]
    #[non_exhaustive]
    PartBlock {
        /// The bytes given.
        found: usize,
        /// The bytes in a block.
        block_bytes: usize,
    },
    /// The data is not exactly one block.
    #[error("found {found} bytes, expected one block of {block_bytes} bytes")]
    #[non_exhaustive]
    BlockLength {
        /// The bytes given.
        found: usize,
        /// The bytes in a block.
        block_bytes: usize,
    },
}

//! Pi-Cipher: the star operation, the permutation, and authenticated encryption in editions v1
//! and v2.
//!
//! Pi-Cipher left the CAESAR competition after its second round. It is here as the golden model of
//! the ARX engines, not to protect data. A nonce must never be used twice under one key.
//!
//! [`PiCipher`] runs any of the twelve parameter sets, with a secret message number (SMN) or
//! without. The six v2 sets also have types such as [`Pi16Cipher096V2`] behind the RustCrypto
//! [`aead`] traits. Those traits have no place for an SMN, which v1 cannot do without.
//!
//! ```
//! use wbsim_cipher::pi::{ParameterSet, PiCipher};
//!
//! let cipher = PiCipher::new(ParameterSet::Pi16Cipher096V2, &[7; 12])?;
//! let sealed = cipher.encrypt(&[0; 4], None, b"header", b"message")?;
//! let opened = cipher.decrypt(&[0; 4], false, b"header", &sealed)?;
//! assert_eq!(opened.message, b"message");
//! # Ok::<(), wbsim_cipher::pi::Error>(())
//! ```

mod mode;
mod permutation;
mod sets;
mod traits;

pub use aead;
pub use mode::{Opened, PiCipher};
pub use permutation::{Chunk, WordSize, permute, star};
pub use sets::{Edition, ParameterSet};
pub use traits::{
    Pi16Cipher096V2, Pi16Cipher128V2, Pi32Cipher128V2, Pi32Cipher256V2, Pi64Cipher128V2,
    Pi64Cipher256V2,
};

/// Why Pi-Cipher refused its input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A key, nonce or SMN of the wrong size.
    #[error("found a {what} of {found} bytes, expected {expected}")]
    #[non_exhaustive]
    Length {
        /// `key`, `nonce` or `secret message number`.
        what: &'static str,
        /// Its bytes.
        found: usize,
        /// The bytes that the parameter set takes.
        expected: usize,
    },
    /// Edition v1 was asked to work without an SMN.
    #[error("edition v1 always has a secret message number")]
    MissingSmn,
    /// A ciphertext too short to hold its SMN and tag.
    #[error("found a ciphertext of {found} bytes, expected at least {least}")]
    #[non_exhaustive]
    Truncated {
        /// Its bytes.
        found: usize,
        /// The bytes of the tag, and of the SMN if there is one.
        least: usize,
    },
    /// The tag does not match.
    #[error("the tag does not match: the key, nonce, associated data or ciphertext is wrong")]
    WrongTag,
    /// A round count for which no constants are defined.
    #[error("found {0} rounds, expected 1 to 4")]
    Rounds(usize),
}

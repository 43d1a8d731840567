//! The key schedule.

use sha3::Shake128;
use sha3::digest::ExtendableOutput;
use zeroize::Zeroizing;

use crate::state::read_word;
use crate::{Error, Params};

/// The round keys of one S-box, or of Yoroi's three.
#[derive(Clone)]
pub(crate) struct RoundKeys {
    bytes: Zeroizing<Vec<u8>>,
    /// Each key read little-endian, so that its first byte is its lowest.
    words: Zeroizing<Vec<u32>>,
    per_sbox: usize,
}

impl RoundKeys {
    pub(crate) fn derive(params: &Params, key: &[u8; 16]) -> Self {
        let mut bytes = Zeroizing::new(vec![0; params.round_key_bytes()]);
        Shake128::digest_xof(key, &mut bytes);
        Self::split(params, bytes)
    }

    pub(crate) fn explicit(params: &Params, bytes: &[u8]) -> Result<Self, Error> {
        let (algorithm, expected) = (params.algorithm(), params.round_key_bytes());
        if algorithm.is_yoroi() && bytes.len() == 3 * expected {
            params.require_tables()?;
        } else if bytes.len() != expected {
            return Err(Error::RoundKeyLength { algorithm, found: bytes.len(), expected });
        }
        Ok(Self::split(params, Zeroizing::new(bytes.to_vec())))
    }

    fn split(params: &Params, bytes: Zeroizing<Vec<u8>>) -> Self {
        let keys = bytes.chunks_exact(params.algorithm().element_bytes());
        let words = Zeroizing::new(keys.map(read_word).collect());
        Self { bytes, words, per_sbox: params.inner_rounds() as usize + 1 }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The round keys of S-box 0, 1 or 2, `k[0]` first. All three are the same, unless Yoroi was
    /// given separate keys.
    #[inline]
    pub(crate) fn of_sbox(&self, sbox: usize) -> &[u32] {
        let start = if self.words.len() == self.per_sbox { 0 } else { sbox * self.per_sbox };
        &self.words[start..start + self.per_sbox]
    }
}

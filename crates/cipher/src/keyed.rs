//! A keyed cipher, chosen at run time.

use std::fmt;

use aes::Aes128;
use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};

use crate::keys::RoundKeys;
use crate::{Direction, Error, Layer, Params, Step, portable, sbox};

/// Any of the seven ciphers, with its key. Keys are wiped on drop and left out of `Debug`.
///
/// ```
/// use wbsim_cipher::{Algorithm, Cipher};
///
/// let cipher = Cipher::new(Algorithm::Spnbox32, &[7; 16]);
/// let mut blocks = [0; 48];
/// cipher.encrypt(&mut blocks)?;
/// cipher.decrypt(&mut blocks)?;
/// assert_eq!(blocks, [0; 48]);
/// # Ok::<(), wbsim_cipher::Error>(())
/// ```
#[derive(Clone)]
pub struct Cipher {
    params: Params,
    keys: RoundKeys,
    closing: Option<Box<Aes128>>,
}

impl Cipher {
    /// Derives the round keys from `key` with SHAKE-128.
    pub fn new(params: impl Into<Params>, key: &[u8; 16]) -> Self {
        let params = params.into();
        Self { keys: RoundKeys::derive(&params, key), params, closing: None }
    }

    /// Takes the round keys as given: [`Params::round_key_bytes`] bytes. For Yoroi, three times
    /// as many key separate S-boxes for the first, the middle and the last rounds.
    pub fn from_round_keys(params: impl Into<Params>, round_keys: &[u8]) -> Result<Self, Error> {
        let params = params.into();
        Ok(Self { keys: RoundKeys::explicit(&params, round_keys)?, params, closing: None })
    }

    /// Ends Yoroi with one AES-128 encryption under `key`.
    pub fn with_closing_aes_key(self, key: &[u8; 16]) -> Result<Self, Error> {
        self.params.require_yoroi("a closing AES key")?;
        Ok(Self { closing: Some(Box::new(Aes128::new(key.into()))), ..self })
    }

    /// The cipher, its rounds and its variants.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The round keys, `k[0]` first. They are as secret as the key.
    pub fn round_keys(&self) -> &[u8] {
        self.keys.bytes()
    }

    /// Encrypts whole blocks in place, each by itself.
    pub fn encrypt(&self, blocks: &mut [u8]) -> Result<(), Error> {
        self.apply(Direction::Encrypt, blocks)
    }

    /// Decrypts whole blocks in place, each by itself.
    pub fn decrypt(&self, blocks: &mut [u8]) -> Result<(), Error> {
        self.apply(Direction::Decrypt, blocks)
    }

    /// Encrypts or decrypts whole blocks in place. A part block is refused and nothing changes.
    pub fn apply(&self, direction: Direction, blocks: &mut [u8]) -> Result<(), Error> {
        self.params.require_whole_blocks(blocks)?;
        if direction == Direction::Decrypt {
            self.close(direction, blocks);
        }
        for block in blocks.chunks_exact_mut(self.params.algorithm().block_bytes()) {
            portable::run_block(&self.params, &self.keys, direction, block, |_, _, _| ());
        }
        if direction == Direction::Encrypt {
            self.close(direction, blocks);
        }
        Ok(())
    }

    /// The keyed S-box on one element, a number in the cipher's element order. Bits beyond the
    /// element's width are dropped. Of Yoroi's three S-boxes this is the first.
    pub fn sbox(&self, element: u32) -> u32 {
        self.substitute_one(Direction::Encrypt, element)
    }

    /// The inverse of [`sbox`](Self::sbox).
    pub fn inverse_sbox(&self, element: u32) -> u32 {
        self.substitute_one(Direction::Decrypt, element)
    }

    /// The state of one block after every inner round and every layer, in the order computed.
    /// The last state is the result.
    pub fn trace(&self, direction: Direction, block: &[u8]) -> Result<Vec<Step>, Error> {
        let algorithm = self.params.algorithm();
        let block_bytes = algorithm.block_bytes();
        if block.len() != block_bytes {
            return Err(Error::BlockLength { found: block.len(), block_bytes });
        }
        let closing_step = |block: &mut [u8]| {
            self.close(direction, block);
            let round = self.params.outer_rounds();
            Step { round, layer: Layer::ClosingAes, state: block.to_vec() }
        };
        let mut block = block.to_vec();
        let mut steps = Vec::new();
        if self.closing.is_some() && direction == Direction::Decrypt {
            steps.push(closing_step(&mut block));
        }
        portable::run_block(
            &self.params,
            &self.keys,
            direction,
            &mut block,
            |round, layer, words| {
                let mut state = vec![0; block_bytes];
                portable::write_words(words, algorithm.element_bytes(), &mut state);
                steps.push(Step { round, layer, state });
            },
        );
        if self.closing.is_some() && direction == Direction::Encrypt {
            steps.push(closing_step(&mut block));
        }
        Ok(steps)
    }

    fn substitute_one(&self, direction: Direction, element: u32) -> u32 {
        let (algorithm, order) = (self.params.algorithm(), self.params.element_order());
        let width = algorithm.element_bytes();
        let mut word = [order.convert(element & u32::MAX >> (32 - 8 * width), width)];
        sbox::substitute(algorithm, direction, self.keys.of_sbox(0), &mut word, |_, _| ());
        order.convert(word[0], width)
    }

    fn close(&self, direction: Direction, blocks: &mut [u8]) {
        let Some(aes) = &self.closing else { return };
        let (blocks, _) = Array::slice_as_chunks_mut(blocks);
        match direction {
            Direction::Encrypt => aes.encrypt_blocks(blocks),
            Direction::Decrypt => aes.decrypt_blocks(blocks),
        }
    }
}

impl fmt::Debug for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cipher").field("params", &self.params).finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for Cipher {}

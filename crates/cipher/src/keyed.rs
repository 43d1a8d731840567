//! A keyed cipher, chosen at run time.

use std::fmt;

use crate::closing::ClosingAes;
use crate::keys::RoundKeys;
use crate::layers::Job;
use crate::portable::Portable;
use crate::{Backend, Direction, Error, Layer, Params, Step, portable, sbox, vector};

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
    closing: ClosingAes,
    backend: Backend,
    portable: Portable,
}

impl Cipher {
    /// Derives the round keys from `key` with SHAKE-128.
    pub fn new(params: impl Into<Params>, key: &[u8; 16]) -> Self {
        let params = params.into();
        Self::keyed(RoundKeys::derive(&params, key), params)
    }

    /// Takes the round keys as given: [`Params::round_key_bytes`] bytes. Yoroi also takes three
    /// times as many, which give its first, middle and last rounds separate S-boxes.
    pub fn from_round_keys(params: impl Into<Params>, round_keys: &[u8]) -> Result<Self, Error> {
        let params = params.into();
        Ok(Self::keyed(RoundKeys::explicit(&params, round_keys)?, params))
    }

    fn keyed(keys: RoundKeys, params: Params) -> Self {
        Self {
            params,
            keys,
            closing: ClosingAes::default(),
            backend: Backend::preferred(),
            portable: Portable::default(),
        }
    }

    /// Ends Yoroi with one AES-128 encryption under `key`.
    pub fn with_closing_aes_key(self, key: &[u8; 16]) -> Result<Self, Error> {
        Ok(Self { closing: ClosingAes::new(&self.params, key)?, ..self })
    }

    /// Forces a back end, if this processor can run it.
    pub fn with_backend(self, backend: Backend) -> Result<Self, Error> {
        Ok(Self { backend: backend.checked()?, ..self })
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.backend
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
        self.closing.before(direction, blocks);
        self.run(&self.job(direction), blocks);
        self.closing.after(direction, blocks);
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
        let block_bytes = self.params.algorithm().block_bytes();
        if block.len() != block_bytes {
            return Err(Error::BlockLength { found: block.len(), block_bytes });
        }
        let closed =
            |state| Step { round: self.params.outer_rounds(), layer: Layer::ClosingAes, state };
        let mut block = block.to_vec();
        let mut steps = Vec::new();
        if self.closing.before(direction, &mut block) {
            steps.push(closed(block.clone()));
        }
        portable::run_block(&self.job(direction), &mut block, |round, layer, state| {
            steps.push(Step { round, layer, state: state.to_le_bytes()[..block_bytes].to_vec() });
        });
        if self.closing.after(direction, &mut block) {
            steps.push(closed(block));
        }
        Ok(steps)
    }

    /// Puts every element of whole blocks through S-box 0, 1 or 2, or its inverse.
    pub(crate) fn substitute(&self, direction: Direction, sbox: usize, blocks: &mut [u8]) {
        self.run(&Job { only_sbox: Some(sbox), ..self.job(direction) }, blocks);
    }

    fn substitute_one(&self, direction: Direction, element: u32) -> u32 {
        let (algorithm, order) = (self.params.algorithm(), self.params.element_order());
        let width = algorithm.element_bytes();
        let word = order.convert(element & (u32::MAX >> (32 - 8 * width)), width);
        let [word] =
            sbox::substitute(algorithm, direction, self.keys.of_sbox(0), [word], |_, _| ());
        order.convert(word, width)
    }

    fn job(&self, direction: Direction) -> Job<'_> {
        Job { params: &self.params, keys: &self.keys, direction, only_sbox: None }
    }

    fn run(&self, job: &Job<'_>, blocks: &mut [u8]) {
        match self.backend {
            Backend::Portable => self.portable.run(job, blocks),
            backend => vector::run(backend, job, blocks),
        }
    }
}

impl fmt::Debug for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cipher").field("params", &self.params).finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for Cipher {}

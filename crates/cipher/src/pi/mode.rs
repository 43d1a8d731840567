//! Authenticated encryption.

use std::fmt;

use subtle::ConstantTimeEq;
use zeroize::{Zeroize, Zeroizing};

use super::permutation::run_rounds;
use super::{Chunk, Edition, Error, ParameterSet};

/// Pi-Cipher under one key. The key is wiped when this is dropped.
#[derive(Clone)]
pub struct PiCipher {
    set: ParameterSet,
    key: Zeroizing<Vec<u8>>,
}

impl fmt::Debug for PiCipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PiCipher").field("set", &self.set).finish_non_exhaustive()
    }
}

/// What an authentic ciphertext held.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opened {
    /// The secret message number, if there was one.
    pub smn: Option<Vec<u8>>,
    /// The message.
    pub message: Vec<u8>,
}

fn check_length(what: &'static str, bytes: &[u8], expected: usize) -> Result<(), Error> {
    let found = bytes.len();
    if found == expected { Ok(()) } else { Err(Error::Length { what, found, expected }) }
}

impl PiCipher {
    /// Takes a key of [`ParameterSet::key_bytes`].
    pub fn new(set: ParameterSet, key: &[u8]) -> Result<Self, Error> {
        check_length("key", key, set.key_bytes())?;
        Ok(Self { set, key: Zeroizing::new(key.to_vec()) })
    }

    /// Gives the encrypted SMN if there is one, then the encrypted message, then the tag.
    pub fn encrypt(
        &self,
        nonce: &[u8],
        smn: Option<&[u8]>,
        associated_data: &[u8],
        message: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let smn_bytes = self.check_header(nonce, smn.is_some())?;
        let smn = smn.unwrap_or_default();
        check_length("secret message number", smn, smn_bytes)?;
        let mut sealed = [smn, message, &vec![0; self.set.block_bytes()]].concat();
        let (smn, rest) = sealed.split_at_mut(smn_bytes);
        let (message, tag) = rest.split_at_mut(message.len());
        self.seal(nonce, associated_data, smn, message, tag);
        Ok(sealed)
    }

    /// Undoes [`encrypt`](Self::encrypt), and gives nothing unless the tag matches. A ciphertext
    /// does not show whether it begins with an SMN, so `has_smn` must say.
    pub fn decrypt(
        &self,
        nonce: &[u8],
        has_smn: bool,
        associated_data: &[u8],
        sealed: &[u8],
    ) -> Result<Opened, Error> {
        let smn_bytes = self.check_header(nonce, has_smn)?;
        let least = smn_bytes + self.set.block_bytes();
        let Some(message_bytes) = sealed.len().checked_sub(least) else {
            return Err(Error::Truncated { found: sealed.len(), least });
        };
        let (smn, rest) = sealed.split_at(smn_bytes);
        let (message, tag) = rest.split_at(message_bytes);
        let (mut smn, mut message) = (smn.to_vec(), message.to_vec());
        self.open(nonce, associated_data, &mut smn, &mut message, tag)?;
        Ok(Opened { smn: has_smn.then_some(smn), message })
    }

    /// Gives the bytes that the SMN takes.
    fn check_header(&self, nonce: &[u8], has_smn: bool) -> Result<usize, Error> {
        check_length("nonce", nonce, self.set.nonce_bytes())?;
        match (has_smn, self.set.edition()) {
            (true, _) => Ok(self.set.block_bytes()),
            (false, Edition::V2) => Ok(0),
            (false, Edition::V1) => Err(Error::MissingSmn),
        }
    }

    /// Encrypts in place. An empty `smn` is none.
    pub(super) fn seal(
        &self,
        nonce: &[u8],
        ad: &[u8],
        smn: &mut [u8],
        message: &mut [u8],
        tag: &mut [u8],
    ) {
        let mut sponge = Sponge::new(self, nonce, ad);
        sponge.transform(Direction::Encrypt, smn, message);
        tag.copy_from_slice(&sponge.tag());
    }

    /// Decrypts in place, and leaves only zeros if the tag is wrong.
    pub(super) fn open(
        &self,
        nonce: &[u8],
        ad: &[u8],
        smn: &mut [u8],
        message: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        let mut sponge = Sponge::new(self, nonce, ad);
        sponge.transform(Direction::Decrypt, smn, message);
        if sponge.tag().ct_eq(tag).into() {
            return Ok(());
        }
        smn.zeroize();
        message.zeroize();
        Err(Error::WrongTag)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Encrypt,
    Decrypt,
}

type State = [Chunk; 4];

/// The state words that data passes through: chunks 0 and 2.
const RATE: [usize; 8] = [0, 1, 2, 3, 8, 9, 10, 11];

/// One message on its way through the mode.
struct Sponge {
    set: ParameterSet,
    common: Zeroizing<State>,
    counter: Zeroizing<u64>,
    tag: Zeroizing<[u64; 8]>,
}

impl Sponge {
    /// Takes in the key, the nonce and the associated data.
    fn new(cipher: &PiCipher, nonce: &[u8], associated_data: &[u8]) -> Self {
        let set = cipher.set;
        let mut sponge = Self {
            set,
            common: Zeroizing::default(),
            counter: Zeroizing::default(),
            tag: Zeroizing::default(),
        };
        for (place, &byte) in cipher.key.iter().chain(nonce).chain(&[1]).enumerate() {
            xor_byte(set, &mut sponge.common, place, byte);
        }
        permute(set, &mut sponge.common);
        for (word, shift) in sponge.common[1].iter().zip(counter_shifts(set)) {
            *sponge.counter |= word << shift;
        }

        for block in blocks(set, associated_data.len()) {
            let discarded = &mut Zeroizing::new([0; 64])[..block.len()];
            discarded.copy_from_slice(&associated_data[block]);
            sponge.block(Direction::Encrypt, discarded);
        }
        for (word, tag) in RATE.into_iter().zip(*sponge.tag) {
            sponge.common.as_flattened_mut()[word] ^= tag;
        }
        permute(set, &mut sponge.common);
        sponge
    }

    fn transform(&mut self, direction: Direction, smn: &mut [u8], message: &mut [u8]) {
        if !smn.is_empty() {
            self.common = self.block(direction, smn);
        }
        for block in blocks(self.set, message.len()) {
            self.block(direction, &mut message[block]);
        }
    }

    /// Transforms up to one block in place, adds to the tag, and gives the block's last state.
    fn block(&mut self, direction: Direction, data: &mut [u8]) -> Zeroizing<State> {
        let set = self.set;
        let (word_bytes, mask) = (set.word_size().bytes(), set.word_size().mask());
        *self.counter = self.counter.wrapping_add(1);
        let mut state = self.common.clone();
        for (word, shift) in state[0].iter_mut().zip(counter_shifts(set)) {
            *word ^= *self.counter >> shift & mask;
        }
        permute(set, &mut state);

        for (bytes, word) in data.chunks_mut(word_bytes).zip(RATE) {
            let word = &mut state.as_flattened_mut()[word];
            for (byte, shift) in bytes.iter_mut().zip((0..).step_by(8)) {
                let output = *byte ^ (*word >> shift) as u8;
                let plain = if direction == Direction::Encrypt { *byte } else { output };
                *word ^= u64::from(plain) << shift;
                *byte = output;
            }
        }
        if data.len() < set.block_bytes() {
            // v1's reference code counts the padding's place in the state, not in the rate.
            let half = set.block_bytes() / 2;
            let skipped = if set.edition() == Edition::V2 && data.len() >= half { half } else { 0 };
            xor_byte(set, &mut state, data.len() + skipped, 1);
        }
        permute(set, &mut state);

        for (tag, word) in self.tag.iter_mut().zip(RATE) {
            *tag = tag.wrapping_add(state.as_flattened()[word]) & mask;
        }
        state
    }

    fn tag(&self) -> Zeroizing<Vec<u8>> {
        let word_bytes = self.set.word_size().bytes();
        let mut bytes = Zeroizing::new(Vec::with_capacity(self.set.block_bytes()));
        for word in self.tag.iter() {
            bytes.extend_from_slice(&word.to_le_bytes()[..word_bytes]);
        }
        bytes
    }
}

fn permute(set: ParameterSet, state: &mut State) {
    run_rounds(set.word_size(), set.edition().rounds(), state);
}

fn xor_byte(set: ParameterSet, state: &mut State, place: usize, byte: u8) {
    let word_bytes = set.word_size().bytes();
    state.as_flattened_mut()[place / word_bytes] ^= u64::from(byte) << (8 * (place % word_bytes));
}

/// Where each of a chunk's first words sits in the 64-bit counter.
fn counter_shifts(set: ParameterSet) -> impl Iterator<Item = u32> {
    let bits = set.word_size().bits();
    (0..64).step_by(bits as usize).map(move |shift| match set.edition() {
        Edition::V1 => 64 - bits - shift,
        Edition::V2 => shift,
    })
}

/// The blocks of `length` bytes. v2 always ends with a part block, if need be an empty one.
fn blocks(set: ParameterSet, length: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let size = set.block_bytes();
    let count = match set.edition() {
        Edition::V1 => length.div_ceil(size),
        Edition::V2 => length / size + 1,
    };
    (0..count).map(move |block| block * size..length.min((block + 1) * size))
}

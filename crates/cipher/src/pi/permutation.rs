//! The star operation and the permutation built from it. Words of every size are held in `u64`.

use super::Error;

/// Four words, word 0 first.
pub type Chunk = [u64; 4];

/// The width of Pi-Cipher's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordSize {
    /// 16 bits.
    W16,
    /// 32 bits.
    W32,
    /// 64 bits.
    W64,
}

impl WordSize {
    /// The size of `bits` bits, if there is one.
    pub fn from_bits(bits: u32) -> Option<Self> {
        [Self::W16, Self::W32, Self::W64].into_iter().find(|size| size.bits() == bits)
    }

    /// The bits of a word.
    pub const fn bits(self) -> u32 {
        match self {
            Self::W16 => 16,
            Self::W32 => 32,
            Self::W64 => 64,
        }
    }

    pub(super) const fn bytes(self) -> usize {
        self.bits() as usize / 8
    }

    pub(super) const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

const MOST_ROUNDS: usize = 4;

/// Eight constants for the star, then eight for each round.
type Constants = [u64; 8 + 8 * MOST_ROUNDS];

/// Big-endian words of the bytes that have four bits set, in falling order, over and over.
const fn constants(bits: u32) -> Constants {
    let mut words = [0; _];
    let mut byte = u8::MAX;
    let mut taken = 0;
    while taken < words.len() * bits as usize / 8 {
        if byte.count_ones() == 4 {
            let word = taken / (bits as usize / 8);
            words[word] = words[word] << 8 | byte as u64;
            taken += 1;
        }
        byte = byte.wrapping_sub(1);
    }
    words
}

/// The cipher at one word size, which the compiler can then unroll.
struct Words<const BITS: u32>;

impl<const BITS: u32> Words<BITS> {
    const MASK: u64 = u64::MAX >> (64 - BITS);
    const K: Constants = constants(BITS);
    const ROTATIONS: [u32; 8] = match BITS {
        16 => [1, 4, 9, 11, 2, 5, 7, 13],
        32 => [5, 11, 17, 23, 3, 10, 19, 29],
        _ => [7, 19, 31, 53, 11, 23, 37, 59],
    };

    #[inline(always)]
    fn rotated_sum(j: usize, a: u64, b: u64, c: u64) -> u64 {
        let sum = Self::K[j].wrapping_add(a).wrapping_add(b).wrapping_add(c) & Self::MASK;
        (sum << Self::ROTATIONS[j] | sum >> (BITS - Self::ROTATIONS[j])) & Self::MASK
    }

    #[inline]
    fn star([x0, x1, x2, x3]: Chunk, [y0, y1, y2, y3]: Chunk) -> Chunk {
        let r0 = Self::rotated_sum(0, x0, x1, x2);
        let r1 = Self::rotated_sum(1, x0, x1, x3);
        let r2 = Self::rotated_sum(2, x0, x2, x3);
        let r3 = Self::rotated_sum(3, x1, x2, x3);
        let mu = [r0 ^ r1 ^ r3, r0 ^ r1 ^ r2, r1 ^ r2 ^ r3, r0 ^ r2 ^ r3];

        let r4 = Self::rotated_sum(4, y0, y2, y3);
        let r5 = Self::rotated_sum(5, y1, y2, y3);
        let r6 = Self::rotated_sum(6, y0, y1, y2);
        let r7 = Self::rotated_sum(7, y0, y1, y3);
        let nu = [r5 ^ r6 ^ r7, r4 ^ r6 ^ r7, r4 ^ r5 ^ r7, r4 ^ r5 ^ r6];

        let sigma = |i: usize| mu[i].wrapping_add(nu[i]) & Self::MASK;
        [sigma(1), sigma(2), sigma(3), sigma(0)]
    }

    fn permute(rounds: usize, state: &mut [Chunk; 4]) {
        let (constants, _) = Self::K[8..].as_chunks::<4>();
        for pair in constants.chunks_exact(2).take(rounds) {
            let mut left = pair[0];
            for chunk in state.iter_mut() {
                *chunk = Self::star(left, *chunk);
                left = *chunk;
            }
            let mut right = pair[1];
            for chunk in state.iter_mut().rev() {
                *chunk = Self::star(*chunk, right);
                right = *chunk;
            }
        }
    }
}

/// The star operation `x * y`. Bits above the word size are ignored.
pub fn star(size: WordSize, x: Chunk, y: Chunk) -> Chunk {
    match size {
        WordSize::W16 => Words::<16>::star(x, y),
        WordSize::W32 => Words::<32>::star(x, y),
        WordSize::W64 => Words::<64>::star(x, y),
    }
}

/// Applies the first `rounds` rounds of the permutation: v1 has four and v2 three. Bits above the
/// word size are ignored.
pub fn permute(size: WordSize, rounds: usize, state: &mut [Chunk; 4]) -> Result<(), Error> {
    if !(1..=MOST_ROUNDS).contains(&rounds) {
        return Err(Error::Rounds(rounds));
    }
    run_rounds(size, rounds, state);
    Ok(())
}

pub(super) fn run_rounds(size: WordSize, rounds: usize, state: &mut [Chunk; 4]) {
    match size {
        WordSize::W16 => Words::<16>::permute(rounds, state),
        WordSize::W32 => Words::<32>::permute(rounds, state),
        WordSize::W64 => Words::<64>::permute(rounds, state),
    }
}

//! Yoroi's `H`: a secret permutation of all but the low nibble of an element.

use sha3::digest::XofReader;
use zeroize::Zeroizing;

/// A Feistel network on halves of 6 or 14 bits, with random tables as its round functions. A
/// shuffled list of 2^28 values would take a gigabyte.
pub(super) struct Mask {
    half_bits: u32,
    functions: Zeroizing<Vec<u16>>,
}

const ROUNDS: usize = 8;

impl Mask {
    pub(super) fn new(width: usize, random: &mut impl XofReader) -> Self {
        let half_bits = (8 * width as u32 - 4) / 2;
        let value = |_| {
            let mut bytes = [0; 2];
            random.read(&mut bytes);
            u16::from_le_bytes(bytes) >> (16 - half_bits)
        };
        Self { half_bits, functions: Zeroizing::new((0..ROUNDS << half_bits).map(value).collect()) }
    }

    pub(super) fn apply(&self, elements: &mut [u32]) {
        (0..ROUNDS).for_each(|round| self.round(round, elements));
    }

    pub(super) fn remove(&self, elements: &mut [u32]) {
        (0..ROUNDS).rev().for_each(|round| self.round(round, elements));
    }

    /// Adds a function of one half to the other, which is its own inverse.
    fn round(&self, round: usize, elements: &mut [u32]) {
        let size = 1 << self.half_bits;
        let function = &self.functions[round * size..][..size];
        let (low, high) = (4, 4 + self.half_bits);
        let (from, to) = if round.is_multiple_of(2) { (low, high) } else { (high, low) };
        for element in elements {
            *element ^= u32::from(function[(*element >> from) as usize & (size - 1)]) << to;
        }
    }
}

#[cfg(test)]
mod tests {
    use sha3::Shake128;
    use sha3::digest::ExtendableOutput;

    use super::*;

    /// The tables of Yoroi-32 are too large for a test of the whole.
    #[test]
    fn at_32_bits_it_moves_every_bit_but_the_low_nibble_and_can_be_removed() {
        let mask = Mask::new(4, &mut Shake128::default().finalize_xof());
        let plain: Vec<u32> = (0..1000u32).map(|n| n.wrapping_mul(0x9e37_79b9)).collect();
        let mut elements = plain.clone();
        mask.apply(&mut elements);
        assert_eq!(plain.iter().zip(&elements).fold(0, |moved, (a, b)| moved | (a ^ b)), !0xf);
        mask.remove(&mut elements);
        assert_eq!(elements, plain);
    }
}

//! The NLT unit: one inner round on every element of a block, in one cycle.

use wbsim_cipher::{Algorithm, Direction};

use super::mix_columns::{mix_16, mix_24, mix_32, unmix_16, unmix_24, unmix_32};
use super::{Lanes, sbox};

/// The NLT unit on its own: the S-boxes and MixColumns of SPNbox and Yoroi, or WARX's ARX round.
#[derive(Clone, Copy, Debug)]
pub struct NltUnit {
    elements: Lanes,
    /// Takes the block, and the round key repeated in every element.
    round: fn(u128, u128) -> u128,
}

impl NltUnit {
    /// The unit as it is set up for one cipher and direction.
    pub fn new(algorithm: Algorithm, direction: Direction) -> Self {
        use Direction::{Decrypt, Encrypt};
        const BYTES_0_TO_14: u128 = u128::MAX >> 8;
        let arx = algorithm == Algorithm::Warx16;
        let round: fn(u128, u128) -> u128 = match (algorithm.element_bytes(), direction) {
            (_, Encrypt) if arx => |x, key| arx_round(x) ^ key,
            (_, Decrypt) if arx => |x, key| inverse_arx_round(x ^ key),
            (1, Encrypt) => |x, key| substitute(x) ^ key,
            (1, Decrypt) => |x, key| unsubstitute(x ^ key),
            (2, Encrypt) => |x, key| mix_16(substitute(x)) ^ key,
            (2, Decrypt) => |x, key| unsubstitute(unmix_16(x ^ key)),
            (3, Encrypt) => |x, key| mix_24(substitute(x)) ^ key,
            (3, Decrypt) => |x, key| unsubstitute(unmix_24(x ^ key)) & BYTES_0_TO_14,
            (_, Encrypt) => |x, key| mix_32(substitute(x)) ^ key,
            (_, Decrypt) => |x, key| unsubstitute(unmix_32(x ^ key)),
        };
        Self { elements: Lanes::of_elements(algorithm), round }
    }

    /// One inner round on every element `b`: `F(b) ^ k`, or in decryption `F^-1(b ^ k)`.
    /// Byte 0 is lowest in the block and in the key, and bits beyond their widths are dropped.
    pub fn round(&self, block: u128, round_key: u32) -> u128 {
        self.step(block, self.elements.repeat(round_key.into()))
    }

    #[inline]
    pub(crate) fn step(&self, block: u128, repeated_key: u128) -> u128 {
        (self.round)(block, repeated_key)
    }
}

#[inline]
fn look_up(table: &[u8; 256], x: u128) -> u128 {
    let half = |x: u64| {
        (0..8).fold(0, |y, i| y | u64::from(table[usize::from((x >> (8 * i)) as u8)]) << (8 * i))
    };
    u128::from(half(x as u64)) | u128::from(half((x >> 64) as u64)) << 64
}

#[inline]
pub(super) fn substitute(x: u128) -> u128 {
    look_up(&sbox::FORWARD, x)
}

#[inline]
pub(super) fn unsubstitute(x: u128) -> u128 {
    look_up(&sbox::INVERSE, x)
}

/// One byte in each 16-bit lane, so that a carry or a borrow stays in its lane.
const PAIRS: Lanes = Lanes::new(16, 8);
const LOW: u128 = PAIRS.mask();

fn rotate_left(bytes: u128, by: u32) -> u128 {
    let moved = bytes << by;
    (moved | moved >> 8) & LOW
}

fn arx_round(x: u128) -> u128 {
    let (b0, b1) = (x & LOW, x >> 8 & LOW);
    let b1 = (rotate_left(b1, 1) + b0) & LOW;
    (rotate_left(b0, 2) ^ b1) | b1 << 8
}

fn inverse_arx_round(x: u128) -> u128 {
    let (b0, b1) = (x & LOW, x >> 8 & LOW);
    let b0 = rotate_left(b0 ^ b1, 8 - 2);
    let difference = ((b1 | PAIRS.ones << 8) - b0) & LOW;
    b0 | rotate_left(difference, 8 - 1) << 8
}

#[cfg(test)]
mod tests {
    use super::*;

    /// FIPS 197, section 5.1.1.
    fn sbox_by_definition(x: u8) -> u8 {
        let field = wbsim_gf::Field::new(8, 0x11b).unwrap();
        let inverse = (0..=255).find(|&y| field.mul(x.into(), y) == 1).unwrap_or(0) as u8;
        (0..5).fold(0x63, |y, by| y ^ inverse.rotate_left(by))
    }

    #[test]
    fn the_tower_field_circuit_is_the_aes_sbox_on_all_inputs() {
        assert_eq!((sbox::FORWARD[0x00], sbox::FORWARD[0x53]), (0x63, 0xed));
        for x in 0..=255 {
            let y = sbox_by_definition(x);
            assert_eq!(substitute(u128::from_le_bytes([x; 16])).to_le_bytes(), [y; 16]);
            assert_eq!(unsubstitute(u128::from_le_bytes([y; 16])).to_le_bytes(), [x; 16]);
        }
    }

    /// Both sides are linear, so the 128 unit vectors stand for all inputs.
    #[test]
    fn the_shared_terms_give_the_printed_matrices() {
        type Case = (fn(u128) -> u128, &'static [&'static [u32]]);
        let cases: [Case; 6] = [
            (mix_16, &[&[2, 3], &[1, 2]]),
            (unmix_16, &[&[0xb9, 0x68], &[0xd1, 0xb9]]),
            (mix_24, &[&[2, 3, 1], &[1, 2, 3], &[1, 1, 2]]),
            (unmix_24, &[&[0x8d, 0x8d, 0x8d], &[0xe5, 0x5c, 0x8d], &[0x34, 0xe5, 0x8d]]),
            (mix_32, &[&[2, 3, 1, 1], &[1, 2, 3, 1], &[1, 1, 2, 3], &[3, 1, 1, 2]]),
            (unmix_32, &[&[14, 11, 13, 9], &[9, 14, 11, 13], &[13, 9, 14, 11], &[11, 13, 9, 14]]),
        ];
        let field = wbsim_gf::Field::new(8, 0x11b).unwrap();
        for (unit, rows) in cases {
            let width = rows.len();
            for bit in 0..16 / width * width * 8 {
                let (element, column) = (bit / 8 / width, bit / 8 % width);
                let mut expected = [0; 16];
                for (place, row) in rows.iter().enumerate() {
                    expected[element * width + place] =
                        field.mul(row[column], 1 << (bit % 8)) as u8;
                }
                assert_eq!(unit(1 << bit).to_le_bytes(), expected, "{rows:x?}, bit {bit}");
            }
        }
    }
}

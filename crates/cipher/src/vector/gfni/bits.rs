//! Linear maps of a byte, as the matrices of 8 by 8 bits that GFNI takes.

use wbsim_gf::Field;

use crate::sbox::AES_FIELD;

pub(super) const IDENTITY: u64 = rotation(0);

/// The linear part of the affine map in the AES S-box, and its inverse.
pub(super) const AFFINE: u64 = IDENTITY ^ rotation(1) ^ rotation(2) ^ rotation(3) ^ rotation(4);
pub(super) const INVERSE_AFFINE: u64 = rotation(1) ^ rotation(3) ^ rotation(6);

/// The bit of a matrix by which input bit `from` goes into output bit `to`.
const fn bit(from: u32, to: u32) -> u64 {
    1 << (8 * (7 - to) + from)
}

/// Turns a byte left.
pub(super) const fn rotation(bits: u32) -> u64 {
    let (mut matrix, mut from) = (0, 0);
    while from < 8 {
        matrix |= bit(from, (from + bits) % 8);
        from += 1;
    }
    matrix
}

/// What byte `input` of an element adds to byte `output` of its product with `factor`.
pub(super) const fn part_of_product(field: Field, factor: u32, input: usize, output: usize) -> u64 {
    let (mut matrix, mut from) = (0, 0);
    while from < 8 {
        let image = field.mul(1 << (8 * input as u32 + from), factor) >> (8 * output);
        let mut to = 0;
        while to < 8 {
            matrix |= bit(from, to) * (image >> to & 1) as u64;
            to += 1;
        }
        from += 1;
    }
    matrix
}

/// Multiplies in the field of AES.
pub(super) const fn times(factor: u32) -> u64 {
    part_of_product(AES_FIELD, factor, 0, 0)
}

/// Applies `first`, then `second`.
pub(super) const fn chain(first: u64, second: u64) -> u64 {
    let (mut matrix, mut n) = (0, 0);
    while n < 8 * 8 * 8 {
        let (from, between, to) = (n / 64, n / 8 % 8, n % 8);
        if first & bit(from, between) != 0 && second & bit(between, to) != 0 {
            matrix ^= bit(from, to);
        }
        n += 1;
    }
    matrix
}

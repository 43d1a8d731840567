//! MixColumns on 2, 3 or 4 bytes from one set of shared terms, and its inverse (UpWB section 4.3
//! and appendices A and B). `x[i]` is byte `i` of the bus, and every term is computed for all bytes.

use super::Lanes;

const BYTES: Lanes = Lanes::new(8, 8);

/// Keeps byte `place` of every element of `WIDTH` bytes.
#[inline]
fn byte<const WIDTH: u32>(x: u128, place: u32) -> u128 {
    x & const { Lanes::new(8 * WIDTH, 8).mask() } << (8 * place)
}

/// Byte `i` takes `x[i + places]`.
#[inline]
fn ahead(x: u128, places: u32) -> u128 {
    x >> (8 * places)
}

/// Byte `i` takes `x[i - places]`.
#[inline]
fn behind(x: u128, places: u32) -> u128 {
    x << (8 * places)
}

#[inline]
fn double(x: u128) -> u128 {
    BYTES.times_x(x, BYTES.repeat(0x1b))
}

/// Exchanges the two halves of every 4-byte element.
#[inline]
fn opposite(x: u128) -> u128 {
    const LOW: u128 = Lanes::new(32, 16).mask();
    behind(x & LOW, 2) | ahead(x, 2) & LOW
}

/// The two adder layers that the three widths share. Each term sits in the byte of its pair's
/// first member, `i`.
struct Terms {
    twice: u128,
    thrice: u128,
    /// `2 x[i] + 3 x[i+1]`, the first row of the 2-byte mix.
    first: u128,
    /// `x[i] + 2 x[i+1]`, its second row.
    second: u128,
    /// `x[i] + x[i+1]`.
    sum: u128,
    /// `3 x[i] + x[i+1]`.
    tripled_sum: u128,
}

impl Terms {
    #[inline]
    fn of(x: u128) -> Self {
        let twice = double(x);
        let thrice = twice ^ x;
        Self {
            twice,
            thrice,
            first: twice ^ ahead(thrice, 1),
            second: x ^ ahead(twice, 1),
            sum: x ^ ahead(x, 1),
            tripled_sum: thrice ^ ahead(x, 1),
        }
    }
}

#[inline]
fn interleave(even: u128, odd: u128) -> u128 {
    byte::<2>(even, 0) | behind(byte::<2>(odd, 0), 1)
}

#[inline]
pub(super) fn mix_16(x: u128) -> u128 {
    let terms = Terms::of(x);
    interleave(terms.first, terms.second)
}

#[inline]
pub(super) fn mix_24(x: u128) -> u128 {
    let Terms { twice, thrice, first, second, sum, .. } = Terms::of(x);
    let row = |terms: u128, place: u32| behind(byte::<3>(terms, 0), place);
    row(first ^ ahead(x, 2), 0) | row(second ^ ahead(thrice, 2), 1) | row(sum ^ ahead(twice, 2), 2)
}

#[inline]
pub(super) fn mix_32(x: u128) -> u128 {
    let terms = Terms::of(x);
    mix_16(x) ^ opposite(interleave(terms.sum, terms.tripled_sum))
}

/// A constant multiplier on every byte.
#[inline]
fn times<const FACTOR: u8>(x: u128) -> u128 {
    let (mut product, mut power) = (0, x);
    for bit in 0..8 {
        if FACTOR >> bit & 1 == 1 {
            product ^= power;
        }
        power = double(power);
    }
    product
}

/// The terms that the 2-byte and the 3-byte inverse share: `68 x[i] + 68 x[i+1] + d1 x[i]`, and
/// the two products.
#[inline]
fn inverse_terms(x: u128) -> (u128, u128, u128) {
    let (by_68, by_d1) = (times::<0x68>(x), times::<0xd1>(x));
    (by_68 ^ ahead(by_68, 1) ^ by_d1, by_68, by_d1)
}

#[inline]
pub(super) fn unmix_16(x: u128) -> u128 {
    let (shared, by_68, by_d1) = inverse_terms(x);
    interleave(shared, by_d1 ^ ahead(by_d1 ^ by_68, 1))
}

#[inline]
pub(super) fn unmix_24(x: u128) -> u128 {
    let (shared, by_68, by_d1) = inverse_terms(x);
    let common = times::<0x8d>(x ^ ahead(x, 1) ^ ahead(x, 2));
    let row = |terms: u128, place: u32| behind(byte::<3>(common ^ terms, 0), place);
    row(0, 0) | row(by_68 ^ ahead(by_d1, 1), 1) | row(shared, 2)
}

/// The forward mix, then circ(5, 0, 4, 0).
#[inline]
pub(super) fn unmix_32(x: u128) -> u128 {
    let y = mix_32(x);
    y ^ times::<4>(y ^ opposite(y))
}

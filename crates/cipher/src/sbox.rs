//! The keyed S-box in plain Rust. A word holds an element's first byte, `b0`, lowest.
//!
//! SPNbox and Yoroi look up tables at secret addresses here. WARX does not.

use wbsim_gf::Field;

use crate::{Algorithm, Direction};

pub(crate) const AES_FIELD: Field = Algorithm::Spnbox8.field();

/// The AES S-box: inversion, then the affine map of FIPS 197.
const SUB: [u8; 256] = {
    let mut table = [0; 256];
    let mut x = 0;
    while x < 256 {
        let b = AES_FIELD.pow(x as u32, 254) as u8;
        table[x] =
            b ^ b.rotate_left(1) ^ b.rotate_left(2) ^ b.rotate_left(3) ^ b.rotate_left(4) ^ 0x63;
        x += 1;
    }
    table
};

const UNSUB: [u8; 256] = {
    let mut table = [0; 256];
    let mut x = 0;
    while x < 256 {
        table[SUB[x] as usize] = x as u8;
        x += 1;
    }
    table
};

/// For each width, a row gives the coefficients of `b0, b1, ...` in one output byte.
pub(crate) const MIX: [&[&[u32]]; 4] = [
    &[&[1]],
    &[&[2, 3], &[1, 2]],
    &[&[2, 3, 1], &[1, 2, 3], &[1, 1, 2]],
    &[&[2, 3, 1, 1], &[1, 2, 3, 1], &[1, 1, 2, 3], &[3, 1, 1, 2]],
];

pub(crate) const UNMIX: [&[&[u32]]; 4] = [
    &[&[1]],
    &[&[0xb9, 0x68], &[0xd1, 0xb9]],
    &[&[0x8d, 0x8d, 0x8d], &[0xe5, 0x5c, 0x8d], &[0x34, 0xe5, 0x8d]],
    &[&[0xe, 0xb, 0xd, 9], &[9, 0xe, 0xb, 0xd], &[0xd, 9, 0xe, 0xb], &[0xb, 0xd, 9, 0xe]],
];

/// What each value of each input byte adds to the mixed word.
const fn columns<const W: usize>(rows: &[&[u32]], substitute: bool) -> [[u32; 256]; W] {
    let mut tables = [[0; 256]; W];
    let mut n = 0;
    while n < W * W * 256 {
        let (row, column, x) = (n / 256 / W, n / 256 % W, n % 256);
        let byte = if substitute { SUB[x] as u32 } else { x as u32 };
        tables[column][x] |= AES_FIELD.mul(byte, rows[row][column]) << (8 * row);
        n += 1;
    }
    tables
}

#[inline(always)]
fn sum_columns<const W: usize>(tables: &[[u32; 256]; W], word: u32) -> u32 {
    let bytes = word.to_le_bytes();
    (0..W).fold(0, |sum, i| sum ^ tables[i][usize::from(bytes[i])])
}

#[inline(always)]
fn aes_round<const W: usize>(word: u32) -> u32 {
    sum_columns::<W>(const { &columns(MIX[W - 1], true) }, word)
}

#[inline(always)]
fn aes_round_inverse<const W: usize>(word: u32) -> u32 {
    let bytes = sum_columns::<W>(const { &columns(UNMIX[W - 1], false) }, word).to_le_bytes();
    (0..W).fold(0, |word, i| word | u32::from(UNSUB[usize::from(bytes[i])]) << (8 * i))
}

#[inline(always)]
fn arx_round(word: u32) -> u32 {
    let [b0, b1, ..] = word.to_le_bytes();
    let b1 = b1.rotate_left(1).wrapping_add(b0);
    u32::from_le_bytes([b0.rotate_left(2) ^ b1, b1, 0, 0])
}

#[inline(always)]
fn arx_round_inverse(word: u32) -> u32 {
    let [b0, b1, ..] = word.to_le_bytes();
    let b0 = (b0 ^ b1).rotate_right(2);
    u32::from_le_bytes([b0, b1.wrapping_sub(b0).rotate_right(1), 0, 0])
}

/// Applies `S` or its inverse to every word, and shows `watch` the words after each inner round.
#[inline]
pub(crate) fn substitute<const T: usize>(
    algorithm: Algorithm,
    direction: Direction,
    keys: &[u32],
    words: [u32; T],
    watch: impl FnMut(u32, [u32; T]),
) -> [u32; T] {
    let layer = Substitution { direction, keys, words, watch };
    match algorithm.element_bytes() {
        _ if algorithm == Algorithm::Warx16 => layer.run(arx_round, arx_round_inverse),
        1 => layer.run(aes_round::<1>, aes_round_inverse::<1>),
        2 => layer.run(aes_round::<2>, aes_round_inverse::<2>),
        3 => layer.run(aes_round::<3>, aes_round_inverse::<3>),
        _ => layer.run(aes_round::<4>, aes_round_inverse::<4>),
    }
}

struct Substitution<'a, F, const T: usize> {
    direction: Direction,
    keys: &'a [u32],
    words: [u32; T],
    watch: F,
}

impl<F: FnMut(u32, [u32; T]), const T: usize> Substitution<'_, F, T> {
    fn run(self, round: impl Fn(u32) -> u32, inverse: impl Fn(u32) -> u32) -> [u32; T] {
        let Self { direction, keys, mut words, mut watch } = self;
        let rounds = keys.iter().enumerate().skip(1);
        match direction {
            Direction::Encrypt => {
                words.iter_mut().for_each(|word| *word ^= keys[0]);
                for (n, key) in rounds {
                    words.iter_mut().for_each(|word| *word = round(*word) ^ key);
                    watch(n as u32, words);
                }
            }
            Direction::Decrypt => {
                for (n, key) in rounds.rev() {
                    words.iter_mut().for_each(|word| *word = inverse(*word ^ key));
                    watch(n as u32, words);
                }
                words.iter_mut().for_each(|word| *word ^= keys[0]);
            }
        }
        words
    }
}

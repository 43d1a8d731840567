//! The inner rounds of the keyed S-box.
//!
//! The AES S-box is an inversion, a linear map and the constant 0x63. All that lies between one
//! round's inversion and the next is linear but for constants, which go into the keys. So a round
//! is one instruction for each pair of an input and an output byte, and equal ones are shared.

use zeroize::Zeroizing;

use super::bits::{AFFINE, IDENTITY, INVERSE_AFFINE, chain, rotation, times};
use crate::Direction;
use crate::sbox::{AES_FIELD, MIX, UNMIX};
use crate::vector::planes::{Planes, add_word, elements};
use crate::vector::register::Register;
use crate::vector::register::avx512_gfni::Zmm;

const SBOX_CONSTANT: u8 = 0x63;

/// Bit matrices by output byte, then by input byte.
type Maps<const W: usize> = [[u64; W]; W];

/// In encryption, byte `i` of an element is held multiplied by `scale(i)`. That makes the first
/// byte's part equal in all outputs, which saves an instruction.
const fn scale<const W: usize>(byte: usize) -> u32 {
    AES_FIELD.mul(MIX[W - 1][0][0], AES_FIELD.pow(MIX[W - 1][byte][0], 254))
}

/// From the inverses of one round's scaled bytes to the next round's scaled bytes.
const fn mixing<const W: usize>() -> Maps<W> {
    let (mut maps, mut n) = ([[0; W]; W], 0);
    while n < W * W {
        let (row, column) = (n / W, n % W);
        let factor = AES_FIELD.mul(scale::<W>(row), MIX[W - 1][row][column]);
        maps[row][column] = chain(chain(times(scale::<W>(column)), AFFINE), times(factor));
        n += 1;
    }
    maps
}

/// From an element to the bytes that a round of decryption inverts.
const fn unmixing<const W: usize>() -> Maps<W> {
    let (mut maps, mut n) = ([[0; W]; W], 0);
    while n < W * W {
        maps[n / W][n % W] = chain(times(UNMIX[W - 1][n / W][n % W]), INVERSE_AFFINE);
        n += 1;
    }
    maps
}

/// For each byte: the map that scales it, the map that undoes that, and the sum of its row of the
/// mixing as a map.
const fn by_byte<const W: usize>() -> [[u64; 3]; W] {
    let (mut maps, mut n) = ([[0; 3]; W], 0);
    while n < W * W {
        let (row, scale) = (n / W, scale::<W>(n / W));
        maps[row][0] = times(scale);
        maps[row][1] = times(AES_FIELD.pow(scale, 254));
        maps[row][2] ^= times(MIX[W - 1][row][n % W]);
        n += 1;
    }
    maps
}

/// Round keys as the rounds add them. Each byte fills a word, which loads as a whole register.
#[derive(Default)]
pub(super) struct PreparedKeys(Zeroizing<Vec<[u32; 4]>>);

impl PreparedKeys {
    pub(super) fn for_arx(keys: &[u32]) -> Self {
        let spread = |key: &u32| key.to_le_bytes().map(|byte| u32::from_le_bytes([byte; 4]));
        Self(Zeroizing::new(keys.iter().map(spread).collect()))
    }

    /// The keys from `k[1]` on, with the S-box's constant folded in.
    #[inline(always)]
    pub(super) fn for_mixing<const W: usize>(
        direction: Direction,
        keys: &[u32],
        zero: Zmm,
    ) -> Self {
        let constant = zero.splat(SBOX_CONSTANT);
        let mut prepared = Zeroizing::new(vec![[0; 4]; keys.len() - 1]);
        for (words, &word) in prepared.iter_mut().zip(&keys[1..]) {
            let mut key = [zero; W];
            add_word(&mut key, word);
            if direction == Direction::Encrypt {
                for (byte, [scale, _, row]) in key.iter_mut().zip(const { by_byte::<W>() }) {
                    *byte = byte.xor(constant.map(row)).map(scale);
                }
            } else {
                let constants = [constant.map(INVERSE_AFFINE); W];
                key = mix::<W, false>(const { &unmixing() }, key, constants);
            }
            for (word, byte) in words.iter_mut().zip(key) {
                *word = byte.first_word();
            }
        }
        Self(prepared)
    }
}

#[inline(always)]
fn load<const W: usize>(key: &[u32; 4], zero: Zmm) -> [Zmm; W] {
    let mut bytes = [zero; W];
    for (byte, &word) in bytes.iter_mut().zip(key) {
        *byte = zero.splat_word(word);
    }
    bytes
}

/// Adds to `sums` the image of an element, or with `INVERT` that of its bytes' inverses.
#[inline(always)]
fn mix<const W: usize, const INVERT: bool>(
    maps: &Maps<W>,
    element: [Zmm; W],
    mut sums: [Zmm; W],
) -> [Zmm; W] {
    for (sum, row) in sums.iter_mut().zip(maps) {
        for (byte, &map) in element.iter().zip(row) {
            *sum = sum.xor(if INVERT { byte.invert_and_map(map) } else { byte.map(map) });
        }
    }
    sums
}

/// The S-box of SPNbox and Yoroi, or its inverse. `first_key` is `k[0]`.
#[inline(always)]
pub(super) fn invert_and_mix<const W: usize>(
    direction: Direction,
    first_key: u32,
    keys: &PreparedKeys,
    planes: &mut Planes<Zmm>,
) {
    let (zero, mut held) = (planes[0].splat(0), *planes);
    let state = elements::<Zmm, W>(&mut held);
    if direction == Direction::Encrypt {
        for element in state.iter_mut() {
            add_word(element, first_key);
            for (byte, [scale, ..]) in element.iter_mut().zip(const { by_byte::<W>() }) {
                *byte = byte.map(scale);
            }
        }
        for key in keys.0.iter() {
            for element in state.iter_mut() {
                *element = mix::<W, true>(const { &mixing() }, *element, load(key, zero));
            }
        }
        for element in state.iter_mut() {
            for (byte, [_, unscale, _]) in element.iter_mut().zip(const { by_byte::<W>() }) {
                *byte = byte.map(unscale);
            }
        }
    } else {
        let (last, rest) = keys.0.split_last().expect("an S-box has a round");
        for element in state.iter_mut() {
            *element = mix::<W, false>(const { &unmixing() }, *element, load(last, zero));
        }
        for key in rest.iter().rev() {
            for element in state.iter_mut() {
                *element = mix::<W, true>(const { &unmixing() }, *element, load(key, zero));
            }
        }
        for element in state.iter_mut() {
            for byte in element.iter_mut() {
                *byte = byte.invert_and_map(IDENTITY);
            }
            add_word(element, first_key);
        }
    }
    *planes = held;
}

/// SPNbox-8's S-box, or its inverse, on all 256 values.
#[inline(always)]
pub(super) fn tabulate(direction: Direction, keys: &[u32], zero: Zmm) -> [Zmm; 4] {
    let values: [u8; 256] = std::array::from_fn(|value| value as u8);
    let (mut table, first) = ([zero; 4], zero.splat(keys[0] as u8));
    for (quarter, values) in table.iter_mut().zip(values.chunks(Zmm::BYTES)) {
        *quarter = zero.load(values);
    }
    if direction == Direction::Encrypt {
        for quarter in &mut table {
            *quarter = quarter.xor(first);
        }
        for &key in &keys[1..] {
            for quarter in &mut table {
                *quarter =
                    quarter.invert_and_map(AFFINE).xor(zero.splat(key as u8 ^ SBOX_CONSTANT));
            }
        }
    } else {
        for &key in keys[1..].iter().rev() {
            for quarter in &mut table {
                let sum = quarter.xor(zero.splat(key as u8 ^ SBOX_CONSTANT));
                *quarter = sum.map(INVERSE_AFFINE).invert_and_map(IDENTITY);
            }
        }
        for quarter in &mut table {
            *quarter = quarter.xor(first);
        }
    }
    table
}

/// WARX, where a rotation is one instruction.
#[inline(always)]
pub(super) fn arx(direction: Direction, keys: &PreparedKeys, planes: &mut Planes<Zmm>) {
    let (zero, mut held) = (planes[0].splat(0), *planes);
    let state = elements::<Zmm, 2>(&mut held);
    let [first_0, first_1] = load(&keys.0[0], zero);
    if direction == Direction::Encrypt {
        for [b0, b1] in state.iter_mut() {
            (*b0, *b1) = (b0.xor(first_0), b1.xor(first_1));
        }
        for key in &keys.0[1..] {
            let [k0, k1] = load(key, zero);
            for [b0, b1] in state.iter_mut() {
                let sum = b1.map(const { rotation(1) }).add(*b0);
                (*b0, *b1) = (b0.map(const { rotation(2) }).xor(sum).xor(k0), sum.xor(k1));
            }
        }
    } else {
        for key in keys.0[1..].iter().rev() {
            let [k0, k1] = load(key, zero);
            for [b0, b1] in state.iter_mut() {
                let sum = b1.xor(k1);
                *b0 = b0.xor(k0).xor(sum).map(const { rotation(6) });
                *b1 = sum.sub(*b0).map(const { rotation(7) });
            }
        }
        for [b0, b1] in state.iter_mut() {
            (*b0, *b1) = (b0.xor(first_0), b1.xor(first_1));
        }
    }
    *planes = held;
}

//! The keyed S-box on planes.

use super::{Planes, Register, add_word, elements, interleave};
use crate::sbox::{AES_FIELD, UNMIX};
use crate::{Algorithm, Direction};

/// Only the first `blocks` blocks of the batch need to come out right.
#[inline(always)]
pub(super) fn apply<R: Register, const W: usize>(
    algorithm: Algorithm,
    direction: Direction,
    keys: &[u32],
    planes: &mut Planes<R>,
    blocks: usize,
) {
    match (W, direction) {
        (2, _) if algorithm == Algorithm::Warx16 => arx(direction, keys, elements(planes)),
        (1, _) => bytes(direction, keys, planes),
        (2 | 3, Direction::Decrypt) => unmix_planes::<R, W>(keys, planes),
        // Enough independent registers to hide the latency of a round, and few enough to fit.
        (3, _) => columns::<R, W, 10>(direction, keys, planes, blocks),
        _ => columns::<R, W, 8>(direction, keys, planes, blocks),
    }
}

/// The indices that undo the row shift of an AES instruction, and clear rows from `width` on.
const fn unshift(direction: Direction, width: usize) -> [u8; 16] {
    let stride = if matches!(direction, Direction::Encrypt) { 13 } else { 5 };
    let mut indices = [0x80; 16];
    let mut i = 0;
    while i < 16 {
        if i % 4 < width {
            indices[i] = (i * stride % 16) as u8;
        }
        i += 1;
    }
    indices
}

/// On planes a row shift only moves blocks about, alike in all planes, and four shifts cancel.
#[inline(always)]
fn restore_order<R: Register>(direction: Direction, rounds: usize, planes: &mut Planes<R>) {
    for _ in 0..rounds % 4 {
        let indices = planes[0].table(&unshift(direction, 4));
        for plane in planes.iter_mut() {
            *plane = plane.pick(indices);
        }
    }
}

/// SPNbox-8: an inner round is a last round of AES.
#[inline(always)]
fn bytes<R: Register>(direction: Direction, keys: &[u32], planes: &mut Planes<R>) {
    let rounds = keys.len() - 1;
    for half in planes.as_chunks_mut::<8>().0 {
        let mut state = *half;
        let first = if direction == Direction::Encrypt { keys[0] } else { keys[rounds] };
        for plane in &mut state {
            *plane = plane.xor(plane.splat(first as u8));
        }
        if direction == Direction::Encrypt {
            for &key in &keys[1..] {
                for plane in &mut state {
                    *plane = plane.aes_last(plane.splat(key as u8));
                }
            }
        } else {
            for &key in keys[..rounds].iter().rev() {
                for plane in &mut state {
                    *plane = plane.inverse_aes_last(plane.splat(key as u8));
                }
            }
        }
        *half = state;
    }
    restore_order(direction, rounds, planes);
}

/// Makes each element a column of an AES state, `GROUP` registers at a time.
#[inline(always)]
fn columns<R: Register, const W: usize, const GROUP: usize>(
    direction: Direction,
    keys: &[u32],
    planes: &mut Planes<R>,
    blocks: usize,
) {
    let (zero, count) = (planes[0].splat(0), 16 / W);
    // An element fills four registers, each with a quarter of the blocks. Ordered by quarter,
    // the registers of a short batch come first.
    let mut registers = [zero; 32];
    for (index, element) in elements::<R, W>(planes).iter().enumerate() {
        let mut rows = [zero; 4];
        rows[..W].copy_from_slice(element);
        for (quarter, register) in interleave(rows, 2).into_iter().enumerate() {
            registers[quarter * count + index] = register;
        }
    }
    let groups = (blocks.div_ceil(R::BYTES / 4) * count).div_ceil(GROUP);
    for group in &mut registers.as_chunks_mut::<GROUP>().0[..groups] {
        *group = match direction {
            Direction::Encrypt => encrypt_columns::<R, W, GROUP>(keys, *group),
            Direction::Decrypt => decrypt_columns(keys, *group),
        };
    }
    for (index, element) in elements::<R, W>(planes).iter_mut().enumerate() {
        let mut quarters = [zero; 4];
        for (quarter, register) in quarters.iter_mut().enumerate() {
            *register = registers[quarter * count + index];
        }
        element.copy_from_slice(&interleave(quarters, 4)[..W]);
    }
}

/// The mixing of 2 and 3 bytes is the top left corner of MixColumns. The unused rows are cleared
/// before each round, so all they add is a constant, which goes out again with the key.
#[inline(always)]
fn encrypt_columns<R: Register, const W: usize, const N: usize>(
    keys: &[u32],
    mut state: [R; N],
) -> [R; N] {
    /// The byte that the AES S-box maps to zero, four times.
    const SILENT: u32 = 0x5252_5252;
    let zero = state[0].splat(0);
    let indices = zero.table(&const { unshift(Direction::Encrypt, W) });
    let surplus = if W == 4 { zero } else { zero.splat_word(SILENT).pick(indices).aes_round(zero) };
    for register in &mut state {
        *register = register.xor(zero.splat_word(keys[0]));
    }
    for &key in &keys[1..] {
        let key = zero.splat_word(key).xor(surplus);
        for register in &mut state {
            *register = register.pick(indices).aes_round(key);
        }
    }
    state
}

/// Four bytes only. The instruction unmixes before it adds the key, so keys are unmixed too.
#[inline(always)]
fn decrypt_columns<R: Register, const N: usize>(keys: &[u32], mut state: [R; N]) -> [R; N] {
    let (zero, rounds) = (state[0].splat(0), keys.len() - 1);
    let indices = zero.table(&const { unshift(Direction::Decrypt, 4) });
    for register in &mut state {
        *register = unmix_columns(register.xor(zero.splat_word(keys[rounds])));
    }
    for &key in keys[1..rounds].iter().rev() {
        let key = unmix_columns(zero.splat_word(key));
        for register in &mut state {
            *register = register.pick(indices).inverse_aes_round(key);
        }
    }
    for register in &mut state {
        *register = register.pick(indices).inverse_aes_last(zero.splat_word(keys[0]));
    }
    state
}

/// InvMixColumns alone, for which VAES has no instruction.
#[inline(always)]
fn unmix_columns<R: Register>(register: R) -> R {
    let zero = register.splat(0);
    register.aes_last(zero).inverse_aes_round(zero)
}

/// For each output and input byte, the coefficient's products with every low and high nibble.
const fn unmix_tables<const W: usize>() -> [[[[u8; 16]; 2]; W]; W] {
    let mut tables = [[[[0; 16]; 2]; W]; W];
    let mut n = 0;
    while n < W * W * 32 {
        let (row, column, half, nibble) = (n / 32 / W, n / 32 % W, n / 16 % 2, n % 16);
        let product = AES_FIELD.mul((nibble << (4 * half)) as u32, UNMIX[W - 1][row][column]);
        tables[row][column][half][nibble] = product as u8;
        n += 1;
    }
    tables
}

/// Decryption of 2 and 3 bytes, whose unmixing is no corner of InvMixColumns.
#[inline(always)]
fn unmix_planes<R: Register, const W: usize>(keys: &[u32], planes: &mut Planes<R>) {
    let tables = const { &unmix_tables::<W>() };
    let (zero, rounds) = (planes[0].splat(0), keys.len() - 1);
    for element in elements::<R, W>(planes) {
        add_word(element, keys[rounds]);
    }
    for &word in keys[..rounds].iter().rev() {
        let mut key = [zero; W];
        add_word(&mut key, word);
        for element in elements::<R, W>(planes) {
            let mut sums = [zero; W];
            for column in 0..W {
                let [low, high] = element[column].nibbles();
                for row in 0..W {
                    let [by_low, by_high] = &tables[row][column];
                    let product = zero.table(by_low).pick(low).xor(zero.table(by_high).pick(high));
                    sums[row] = sums[row].xor(product);
                }
            }
            for row in 0..W {
                element[row] = sums[row].inverse_aes_last(key[row]);
            }
        }
    }
    restore_order(Direction::Decrypt, rounds, planes);
}

/// WARX.
#[inline(always)]
fn arx<R: Register>(direction: Direction, keys: &[u32], state: &mut [[R; 2]]) {
    if direction == Direction::Encrypt {
        for element in state.iter_mut() {
            add_word(element, keys[0]);
        }
        for &key in &keys[1..] {
            for element in state.iter_mut() {
                let [b0, b1] = *element;
                let b1 = b1.rotate_left(1).add(b0);
                *element = [b0.rotate_left(2).xor(b1), b1];
                add_word(element, key);
            }
        }
    } else {
        for &key in keys[1..].iter().rev() {
            for element in state.iter_mut() {
                add_word(element, key);
                let [b0, b1] = *element;
                let b0 = b0.xor(b1).rotate_left(6);
                *element = [b0, b1.sub(b0).rotate_left(7)];
            }
        }
        for element in state.iter_mut() {
            add_word(element, keys[0]);
        }
    }
}

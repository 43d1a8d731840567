//! The keyed S-box by AES instructions, with an element in each column of their state.

use super::planes::{Planes, elements, interleave};
use super::register::Register;
use crate::Direction;

/// The indices that undo the row shift of an AES instruction, and clear rows from `width` on.
pub(super) const fn unshift(direction: Direction, width: usize) -> [u8; 16] {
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

/// Makes each element a column of an AES state, `GROUP` registers at a time. It decrypts only
/// elements of four bytes.
#[inline(always)]
pub(super) fn on_planes<R: Register, const W: usize, const GROUP: usize>(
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
        *group = if W == 4 && direction == Direction::Decrypt {
            decrypt_columns(keys, *group)
        } else {
            encrypt_columns::<R, W, GROUP>(keys, *group)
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

/// For elements of 2 and 3 bytes, the mixing is the top left corner of MixColumns. The unused rows
/// are cleared before each round, so they add only a constant. Adding that constant to the round
/// key cancels it.
#[inline(always)]
pub(super) fn encrypt_columns<R: Register, const W: usize, const N: usize>(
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

/// The instruction unmixes before it adds the key, so keys are unmixed too.
#[inline(always)]
pub(super) fn decrypt_columns<R: Register, const N: usize>(
    keys: &[u32],
    mut state: [R; N],
) -> [R; N] {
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

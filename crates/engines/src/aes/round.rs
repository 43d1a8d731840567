//! What follows the inverters, and the key schedule. All values are in the tower field.

use std::array::from_fn;

use super::tower::{
    C, C_INVERSE, DELTA, DELTA_INVERSE, PHI, PHI_INVERSE, PSI, PSI_INVERSE, ROUND_CONSTANTS, Rrb,
    invert, widen,
};
use super::{Block, ROUNDS};

/// The output of the sixteen inverters.
pub(super) type Inverted = [Rrb; 16];

fn at(row: usize, column: usize) -> usize {
    4 * (column % 4) + row
}

fn by_row_and_column(byte: impl Fn(usize, usize) -> u8) -> Block {
    from_fn(|place| byte(place % 4, place / 4))
}

/// Clock 0: into the tower field, and the first key addition.
pub(super) fn enter(backwards: bool, input: &Block, key: &Block) -> Block {
    let keyed = from_fn(|place| DELTA.of(input[place]) ^ key[place]);
    if backwards { keyed.map(|byte| PHI_INVERSE.of(byte) ^ C_INVERSE) } else { keyed }
}

/// Clocks 1 to 9: Eq. (4) of the paper with its column index put right, and Eq. (6) for a register
/// that comes before the row shift.
pub(super) fn mix(backwards: bool, t: &Inverted, key: &Block) -> Block {
    if backwards {
        by_row_and_column(|i, j| {
            let keyed = |e| t[at(e, j + 4 - e)] ^ widen(key[at(e, j)]);
            (0..4).fold(C_INVERSE, |sum, e| sum ^ PSI_INVERSE[(e + 4 - i) % 4].of(keyed(e)))
        })
    } else {
        by_row_and_column(|i, j| {
            let term = |e: usize| PSI[(e + 4 - i) % 4].of(t[at(e, j + e)]);
            (0..4).fold(C ^ key[at(i, j)], |sum, e| sum ^ term(e))
        })
    }
}

/// Clock 10: the last round, and back to the AES field.
pub(super) fn leave(backwards: bool, t: &Inverted, key: &Block) -> Block {
    by_row_and_column(|i, j| {
        DELTA_INVERSE.of(if backwards {
            t[at(i, j + 4 - i)] ^ widen(key[at(i, j)])
        } else {
            widen(PHI.of(t[at(i, j + i)]) ^ C ^ key[at(i, j)])
        })
    })
}

/// Adds the function of the last column to the first.
fn add_g(key: &mut Block, round: u32) {
    for row in 0..4 {
        key[row] ^= PHI.of(invert(key[at((row + 1) % 4, 3)])) ^ C;
    }
    key[0] ^= ROUND_CONSTANTS[round as usize - 1];
}

/// Turns the round key of clock `clock - 1` into that of `clock`.
pub(super) fn step_key(backwards: bool, key: &mut Block, clock: u32) {
    if backwards {
        (4..16).rev().for_each(|place| key[place] ^= key[place - 4]);
        add_g(key, ROUNDS + 1 - clock);
    } else {
        add_g(key, clock);
        (4..16).for_each(|place| key[place] ^= key[place - 4]);
    }
}

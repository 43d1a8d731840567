//! The AES-128 with which Yoroi may end, a round a cycle, on the NLT unit's S-boxes and MixColumns.

use std::fmt;

use zeroize::Zeroizing;

use super::mix_columns::{mix_32, unmix_32};
use super::nonlinear::{substitute, unsubstitute};
use crate::Key;

pub(crate) const AES_ROUNDS: u32 = 10;

/// The key is fixed for the life of a core, so its round keys are stored and take no time to make.
#[derive(Clone)]
pub(crate) struct ClosingAes {
    round_keys: Zeroizing<[u128; AES_ROUNDS as usize + 1]>,
}

impl ClosingAes {
    /// Expands the key as in FIPS 197, section 5.2. Word 0 of a round key is its lowest.
    pub(crate) fn new(key: &Key) -> Self {
        const CONSTANTS: [u32; 10] = [1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36];
        let mut round_keys = Zeroizing::new([u128::from_le_bytes(*key); _]);
        for (round, constant) in CONSTANTS.into_iter().enumerate() {
            let before = round_keys[round];
            let turned = (substitute(before >> 96) as u32).rotate_right(8);
            let first = before ^ u128::from(turned ^ constant);
            round_keys[round + 1] = first ^ first << 32 ^ first << 64 ^ first << 96;
        }
        Self { round_keys }
    }

    pub(crate) fn key(&self) -> Key {
        self.round_keys[0].to_le_bytes()
    }

    /// Round `n`, from 1. Round 1 begins by adding the key.
    pub(crate) fn round(&self, n: u32, state: u128) -> u128 {
        let state = if n == 1 { state ^ self.round_keys[0] } else { state };
        let state = shift_rows(substitute(state), 1);
        (if n == AES_ROUNDS { state } else { mix_32(state) }) ^ self.round_keys[n as usize]
    }

    /// Undoes round `n`.
    pub(crate) fn inverse_round(&self, n: u32, state: u128) -> u128 {
        let state = state ^ self.round_keys[n as usize];
        let state = if n == AES_ROUNDS { state } else { unmix_32(state) };
        let state = unsubstitute(shift_rows(state, 3));
        if n == 1 { state ^ self.round_keys[0] } else { state }
    }
}

/// Turns row `r` left by `r * columns`.
fn shift_rows(state: u128, columns: u32) -> u128 {
    const ROW_0: u128 = 0xff_0000_00ff_0000_00ff_0000_00ff;
    (0..4).fold(0, |shifted, r| shifted | (state & ROW_0 << (8 * r)).rotate_right(32 * r * columns))
}

impl fmt::Debug for ClosingAes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClosingAes").finish_non_exhaustive()
    }
}

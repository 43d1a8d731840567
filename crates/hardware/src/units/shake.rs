//! The key schedule: SHAKE-128 (FIPS 202), one round of Keccak-f\[1600\] a cycle.

use zeroize::{Zeroize, Zeroizing};

use crate::Key;

const RATE_BYTES: usize = 168;
const ROUNDS: u64 = 24;

/// The cycles that the unit needs for `bytes` bytes, by formula.
pub(crate) fn shake_cycles(bytes: usize) -> u64 {
    ROUNDS * bytes.div_ceil(RATE_BYTES) as u64
}

/// The sponge, with a key absorbed.
pub(crate) struct ShakeUnit {
    /// Lane `(x, y)` is at `x + 5 y`.
    state: [u64; 25],
    round: u64,
    /// The register that makes the round constants.
    lfsr: u8,
    wanted: usize,
    output: Zeroizing<Vec<u8>>,
}

impl ShakeUnit {
    /// Pads the key, which is shorter than the rate, and asks for `wanted` bytes.
    pub(crate) fn new(key: &Key, wanted: usize) -> Self {
        let mut state = [0; 25];
        let key = u128::from_le_bytes(*key);
        state[..3].copy_from_slice(&[key as u64, (key >> 64) as u64, 0x1f]);
        state[RATE_BYTES / 8 - 1] = 1 << 63;
        Self {
            state,
            round: 0,
            lfsr: 1,
            wanted,
            output: Zeroizing::new(Vec::with_capacity(wanted)),
        }
    }

    /// Does one round, and returns true once the output is complete.
    pub(crate) fn tick(&mut self) -> bool {
        self.theta();
        self.rho_and_pi();
        self.chi();
        self.iota();
        self.round += 1;
        if self.round == ROUNDS {
            (self.round, self.lfsr) = (0, 1);
            let missing = self.wanted - self.output.len();
            let bytes = self.state.iter().flat_map(|lane| lane.to_le_bytes());
            self.output.extend(bytes.take(missing.min(RATE_BYTES)));
        }
        self.output.len() == self.wanted
    }

    pub(crate) fn output(&self) -> &[u8] {
        &self.output
    }

    fn theta(&mut self) {
        let parity: [u64; 5] =
            std::array::from_fn(|x| (0..5).fold(0, |sum, y| sum ^ self.state[x + 5 * y]));
        for (place, lane) in self.state.iter_mut().enumerate() {
            *lane ^= parity[(place + 4) % 5] ^ parity[(place + 1) % 5].rotate_left(1);
        }
    }

    fn rho_and_pi(&mut self) {
        let (mut x, mut y) = (1, 0);
        let mut moving = self.state[1];
        for t in 0..24 {
            (x, y) = (y, (2 * x + 3 * y) % 5);
            let rotated = moving.rotate_left((t + 1) * (t + 2) / 2 % 64);
            moving = std::mem::replace(&mut self.state[x + 5 * y], rotated);
        }
    }

    fn chi(&mut self) {
        for row in self.state.as_chunks_mut::<5>().0 {
            *row = std::array::from_fn(|x| row[x] ^ (!row[(x + 1) % 5] & row[(x + 2) % 5]));
        }
    }

    fn iota(&mut self) {
        for j in 0..7 {
            self.state[0] ^= u64::from(self.lfsr & 1) << ((1 << j) - 1);
            self.lfsr = (self.lfsr << 1) ^ ((self.lfsr >> 7) * 0x71);
        }
    }
}

impl Drop for ShakeUnit {
    fn drop(&mut self) {
        self.state.zeroize();
    }
}

#[cfg(test)]
mod tests {
    use sha3::Shake128;
    use sha3::digest::ExtendableOutput;

    use super::*;

    #[test]
    fn the_unit_equals_the_sha3_crate_and_takes_24_cycles_a_permutation() {
        for (wanted, cycles) in [(2, 24), (68, 24), (168, 24), (169, 48), (337, 72), (4100, 600)] {
            let key = std::array::from_fn(|i| (i * 37 + wanted) as u8);
            let mut unit = ShakeUnit::new(&key, wanted);
            assert_eq!((1..).find(|_| unit.tick()), Some(cycles));
            assert_eq!(shake_cycles(wanted), cycles);
            let mut expected = vec![0; wanted];
            Shake128::digest_xof(key, &mut expected);
            assert_eq!(unit.output(), expected);
        }
    }
}

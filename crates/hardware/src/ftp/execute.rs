//! The units of one core, and a block on its way through them.

use wbsim_cipher::Direction;
use zeroize::Zeroizing;

use super::FtpCore;
use super::lt_unit::linear_unit;
use super::program::Action;
use crate::Key;
use crate::units::{ClosingAes, Lanes, LinearUnit, NltUnit, Product, ShakeUnit, dedicated_layer};

/// A block in the core, with the registers that travel with it.
pub(super) struct Flight {
    pub(super) block: u32,
    pub(super) stage: usize,
    /// The outer round, from 1. Decryption counts down.
    pub(super) round: u32,
    /// The state, or during a matrix product its accumulator.
    pub(super) data: u128,
    pub(super) product: Product,
}

pub(super) struct Units {
    pub(super) elements: Lanes,
    nlt: NltUnit,
    lt: LinearUnit,
    dedicated: fn(u128) -> u128,
    closing_aes: Option<ClosingAes>,
    inverse: bool,
    /// `k[n]` in every element.
    round_keys: Zeroizing<Vec<u128>>,
    /// The round constants of all elements; index `r - 1` holds those of outer round `r`.
    constants: Vec<u128>,
    /// Yoroi's last round, in which the LT stages pass the block on unchanged; else 0.
    bare_round: u32,
}

impl Units {
    pub(super) fn new(core: &FtpCore) -> Self {
        let (params, algorithm) = (&core.params, core.params.algorithm);
        let (direction, yoroi) = (params.operation.direction(), algorithm.is_yoroi());
        let inverse = direction == Direction::Decrypt;
        let elements = Lanes::of_elements(algorithm);
        let constants = |round: u32| {
            elements.pack(|j| if yoroi { round } else { (round - 1) * elements.count + j + 1 })
        };
        Self {
            elements,
            nlt: NltUnit::new(algorithm, direction),
            lt: linear_unit(params, &core.cipher),
            dedicated: dedicated_layer(algorithm, inverse)
                .unwrap_or(|_| unreachable!("the parameters ask for no such layer")),
            closing_aes: core.closing_aes.clone(),
            inverse,
            round_keys: Zeroizing::new(vec![0; params.inner_rounds as usize + 1]),
            constants: (1..=params.outer_rounds).map(constants).collect(),
            bare_round: if yoroi { params.outer_rounds } else { 0 },
        }
    }

    /// Steps the SHAKE-128 unit until the key registers are full, and counts the cycles.
    pub(super) fn set_key(&mut self, key: &Key) -> u64 {
        let width = self.elements.pitch as usize / 8;
        let mut shake = ShakeUnit::new(key, width * self.round_keys.len());
        let mut cycles = 1;
        while !shake.tick() {
            cycles += 1;
        }
        for (register, bytes) in self.round_keys.iter_mut().zip(shake.output().chunks(width)) {
            *register = self.elements.repeat(read_bus(bytes) as u64);
        }
        cycles
    }

    /// Does the action. False if it was skipped: Yoroi's last round has no linear layer, and its
    /// AES layer does nothing without a key.
    #[inline]
    pub(super) fn apply(&self, action: Action, flight: &mut Flight) -> bool {
        let Flight { data, product, round, .. } = flight;
        match action {
            Action::InnerRound(n) => *data = self.nlt.step(*data, self.round_keys[n as usize]),
            Action::AddFirstKey => *data ^= self.round_keys[0],
            Action::FlipBit(bit) => *data ^= 1 << bit,
            Action::AesRound(n) => match &self.closing_aes {
                Some(aes) if self.inverse => *data = aes.inverse_round(n, *data),
                Some(aes) => *data = aes.round(n, *data),
                None => return false,
            },
            _ if *round == self.bare_round => return false,
            Action::ProductStep(step) => {
                if step == 0 {
                    *product = self.lt.begin(data);
                }
                self.lt.step(product, data);
            }
            Action::LastAccumulation => product.finish(data),
            Action::DedicatedLayer => *data = (self.dedicated)(*data),
            Action::AddConstants => *data ^= self.constants[*round as usize - 1],
        }
        true
    }
}

/// Up to 16 bytes as they lie on the bus.
pub(super) fn read_bus(bytes: &[u8]) -> u128 {
    let mut bus = [0; 16];
    bus[..bytes.len()].copy_from_slice(bytes);
    u128::from_le_bytes(bus)
}

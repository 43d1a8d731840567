//! What a block's register should hold after each action, from the cipher crate and plain field
//! arithmetic.

use std::collections::BTreeMap;

use wbsim_cipher::{Cipher, Direction, Layer};

use super::FtpCore;
use super::execute::{Flight, read_bus};
use super::program::Action;
use crate::units::Lanes;
use crate::{Batch, Key};

/// A trace can take a megabyte, so only the first wrong blocks of a batch are followed.
const MOST_FOLLOWED: usize = 32;

pub(super) struct Checker {
    cipher: Cipher,
    direction: Direction,
    diagonal_cycles: u32,
    followed: BTreeMap<u32, Followed>,
}

struct Followed {
    /// The trace's states that are still to come.
    ahead: std::vec::IntoIter<u128>,
    /// The last state of the trace that the block has reached.
    reached: u128,
    register: u128,
}

impl Checker {
    /// Follows the blocks in which `output` differs from `expected`.
    pub(super) fn new(
        core: &FtpCore,
        key: &Key,
        batch: Batch<'_>,
        output: &[u8],
        expected: &[u8],
    ) -> Self {
        let (algorithm, direction) = (core.params.algorithm, core.params.operation.direction());
        let (cipher, size) = (core.reference_cipher(key), algorithm.block_bytes());
        let follow = |block: usize| {
            let input = if core.partition.route.streams {
                let first = block * algorithm.elements();
                Lanes::of_elements(algorithm).pack(|j| (first + j as usize) as u32)
            } else {
                batch.input.chunks(size).nth(block).map_or(0, read_bus)
            };
            let trace = cipher.trace(direction, &input.to_le_bytes()[..size]);
            let steps = trace.expect("the block is whole").into_iter();
            // In encryption the last inner round already is the whole layer.
            let steps =
                steps.filter(|s| (s.layer, direction) != (Layer::Nonlinear, Direction::Encrypt));
            let ahead = steps.map(|step| read_bus(&step.state)).collect::<Vec<_>>().into_iter();
            (block as u32, Followed { ahead, reached: input, register: input })
        };
        let blocks = output.chunks(size).zip(expected.chunks(size)).enumerate();
        let wrong = blocks.filter(|(_, (found, right))| found != right).map(|(block, _)| block);
        let followed = wrong.take(MOST_FOLLOWED).map(follow).collect();
        Self { cipher, direction, diagonal_cycles: core.params.diagonal_cycles(), followed }
    }

    /// Whether the block's register is right after the action.
    pub(super) fn accepts(&mut self, action: Action, flight: &Flight) -> bool {
        let Some(block) = self.followed.get_mut(&flight.block) else { return true };
        match (action, self.direction) {
            (Action::FlipBit(_), _) => {}
            // The cipher's trace has the AES layer's result, but not its rounds.
            (Action::AesRound(_), direction) if !action.ends_aes(direction) => {
                block.register = flight.data;
            }
            (Action::AddFirstKey, Direction::Encrypt) => {
                let algorithm = self.cipher.params().algorithm();
                let key = &self.cipher.round_keys()[..algorithm.element_bytes()];
                block.register = block.reached ^ read_bus(&key.repeat(algorithm.elements()));
            }
            (Action::ProductStep(step), _) => {
                let diagonals = step / self.diagonal_cycles;
                block.register =
                    partial_sum(&self.cipher, self.direction, block.reached, diagonals);
            }
            _ => {
                let Some(state) = block.ahead.next() else { return false };
                (block.reached, block.register) = (state, state);
            }
        }
        flight.data == block.register
    }
}

/// The accumulator after the first `diagonals` diagonals of a matrix product.
fn partial_sum(cipher: &Cipher, direction: Direction, input: u128, diagonals: u32) -> u128 {
    let params = cipher.params();
    let matrix = match direction {
        Direction::Encrypt => params.matrix(),
        Direction::Decrypt => params.inverse_matrix(),
    };
    let (field, elements) = (matrix.field(), Lanes::of_elements(params.algorithm()));
    elements.pack(|j| {
        let term = |i: u32| {
            field.mul(elements.get(input, i) & field.mask(), matrix.get(i as usize, j as usize))
        };
        let unmixed = elements.get(input, j) & !field.mask();
        (0..diagonals).fold(unmixed, |sum, d| sum ^ term((j + d) % elements.count))
    })
}

//! The single, double and quad engines: a load phase, then a fixed phase, one star at a time.
//!
//! The fixed phase's length is read off the slides' throughputs, and how it divides is not known.
//! Here its first four cycles add, rotate, mix and combine, and the result leaves in its last.

use std::array::from_fn;

use wbsim_cipher::pi::WordSize;
use wbsim_hardware::{Batch, Controller, Datapath, Divergence, Key, Stage, StageState};

use super::reference_stars;
use crate::drive::first_wrong_output;
use crate::little_endian;

/// The constants of the 64-bit star. The narrower stars cut the same bits into shorter words.
const ROM: [u64; 8] = [
    0xf0e8_e4e2_e1d8_d4d2,
    0xd1cc_cac9_c6c5_c3b8,
    0xb4b2_b1ac_aaa9_a6a5,
    0xa39c_9a99_9695_938e,
    0x8d8b_8778_7472_716c,
    0x6a69_6665_635c_5a59,
    0x5655_534e_4d4b_473c,
    0x3a39_3635_332e_2d2b,
];

/// The three operand words that each adder takes; 0 to 3 are X and 4 to 7 are Y.
const ADDER_INPUTS: [[usize; 3]; 8] =
    [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3], [4, 6, 7], [5, 6, 7], [4, 5, 6], [4, 5, 7]];

/// The three rotated sums that each XOR takes.
const XOR_INPUTS: [[usize; 3]; 8] =
    [[0, 1, 3], [0, 1, 2], [1, 2, 3], [0, 2, 3], [5, 6, 7], [4, 6, 7], [4, 5, 7], [4, 5, 6]];

const STAR_STAGE: &str = "star";

#[derive(Clone, Copy, Debug)]
pub(super) struct Design {
    pub(super) size: WordSize,
    pub(super) port_bytes: usize,
}

impl Design {
    fn word_bytes(self) -> usize {
        self.size.bits() as usize / 8
    }

    fn fixed_cycles(self) -> u64 {
        match self.size {
            WordSize::W16 => 9,
            // A guess: the slides have no such engine.
            WordSize::W32 => 17,
            WordSize::W64 => 25,
        }
    }

    fn rotations(self) -> [u32; 8] {
        match self.size {
            WordSize::W16 => [1, 4, 9, 11, 2, 5, 7, 13],
            WordSize::W32 => [5, 11, 17, 23, 3, 10, 19, 29],
            WordSize::W64 => [7, 19, 31, 53, 11, 23, 37, 59],
        }
    }

    /// The cycles of one star.
    pub(super) fn formula(self) -> u64 {
        u64::from(self.size.bits()) / self.port_bytes as u64 + self.fixed_cycles()
    }

    pub(super) fn stages(self) -> Vec<Stage> {
        let fixed = self.fixed_cycles();
        vec![Stage::new("load", self.formula() - fixed), Stage::new(STAR_STAGE, fixed)]
    }
}

#[derive(Clone, Copy)]
enum Phase {
    Load { bytes_held: usize },
    Fixed { cycle: u64 },
}

pub(super) struct Sequencer {
    design: Design,
    blocks: u32,
    block: u32,
    phase: Phase,
}

impl Sequencer {
    pub(super) fn new(design: Design) -> Self {
        Self { design, blocks: 0, block: 0, phase: Phase::Load { bytes_held: 0 } }
    }
}

impl Controller for Sequencer {
    fn start(&mut self, blocks: u32) {
        *self = Self { blocks, ..Self::new(self.design) };
    }

    fn tick(&mut self) -> bool {
        self.phase = match self.phase {
            Phase::Load { bytes_held } => match bytes_held + self.design.port_bytes {
                bytes_held if bytes_held < 8 * self.design.word_bytes() => {
                    Phase::Load { bytes_held }
                }
                _ => Phase::Fixed { cycle: 0 },
            },
            Phase::Fixed { cycle } if cycle + 1 < self.design.fixed_cycles() => {
                Phase::Fixed { cycle: cycle + 1 }
            }
            Phase::Fixed { .. } => {
                self.block += 1;
                Phase::Load { bytes_held: 0 }
            }
        };
        self.block >= self.blocks
    }

    fn stage(&self, index: usize) -> Option<StageState> {
        let active = usize::from(matches!(self.phase, Phase::Fixed { .. }));
        (index == active && self.block < self.blocks).then(|| StageState::new(self.block, 0, true))
    }
}

pub(super) struct CustomDatapath {
    sequencer: Sequencer,
    /// Eight words: the operands, and then the result of each layer in turn.
    register: [u64; 8],
    input: Vec<u8>,
    output: Vec<u8>,
}

impl CustomDatapath {
    pub(super) fn new(design: Design) -> Self {
        Self {
            sequencer: Sequencer::new(design),
            register: [0; 8],
            input: Vec::new(),
            output: Vec::new(),
        }
    }

    /// The bytes on the port in a cycle of the load phase.
    fn beat(&self, bytes_held: usize) -> &[u8] {
        let start = self.sequencer.block as usize * self.input_block_bytes() + bytes_held;
        &self.input[start..][..self.sequencer.design.port_bytes]
    }

    fn after_beat(&self, bytes_held: usize) -> [u64; 8] {
        let word_bytes = self.sequencer.design.word_bytes();
        let mut register = if bytes_held == 0 { [0; 8] } else { self.register };
        for (place, &byte) in (bytes_held..).zip(self.beat(bytes_held)) {
            register[place / word_bytes] |= u64::from(byte) << (8 * (place % word_bytes));
        }
        register
    }

    fn after_layer(&self, layer: u64) -> [u64; 8] {
        let (design, held) = (self.sequencer.design, self.register);
        let bits = design.size.bits();
        let constant = |j: usize| {
            let first_bit = j * bits as usize;
            ROM[first_bit / 64] << (first_bit % 64) >> (64 - bits)
        };
        let words: [u64; 8] = match layer {
            0 => from_fn(|j| {
                ADDER_INPUTS[j].iter().fold(constant(j), |sum, &i| sum.wrapping_add(held[i]))
            }),
            1 => {
                let left = design.rotations();
                from_fn(|j| held[j] << left[j] | held[j] >> (bits - left[j]))
            }
            2 => XOR_INPUTS.map(|[a, b, c]| held[a] ^ held[b] ^ held[c]),
            3 => from_fn(|j| {
                if j < 4 { held[(j + 1) % 4].wrapping_add(held[4 + (j + 1) % 4]) } else { 0 }
            }),
            _ => return held,
        };
        words.map(|word| word & u64::MAX >> (64 - bits))
    }
}

impl Controller for CustomDatapath {
    fn start(&mut self, blocks: u32) {
        self.sequencer.start(blocks);
        self.output.clear();
    }

    fn tick(&mut self) -> bool {
        let design = self.sequencer.design;
        match self.sequencer.phase {
            Phase::Load { bytes_held } => self.register = self.after_beat(bytes_held),
            Phase::Fixed { cycle } if cycle + 1 < design.fixed_cycles() => {
                self.register = self.after_layer(cycle)
            }
            Phase::Fixed { .. } => {
                for word in &self.register[..4] {
                    self.output.extend_from_slice(&word.to_le_bytes()[..design.word_bytes()]);
                }
            }
        }
        self.sequencer.tick()
    }

    /// `load` shows its port, and `star` the low 128 bits of the register.
    fn stage(&self, index: usize) -> Option<StageState> {
        let mut state = self.sequencer.stage(index)?;
        let bits = self.sequencer.design.size.bits();
        state.data = Some(match self.sequencer.phase {
            Phase::Load { bytes_held } => little_endian(self.beat(bytes_held)),
            Phase::Fixed { .. } => {
                self.register.iter().rev().fold(0, |all, &word| all << bits | u128::from(word))
            }
        });
        Some(state)
    }
}

impl Datapath for CustomDatapath {
    fn input_block_bytes(&self) -> usize {
        8 * self.sequencer.design.word_bytes()
    }

    fn set_key(&mut self, _key: &Key) -> u64 {
        0
    }

    fn load(&mut self, batch: Batch<'_>) {
        batch.input.clone_into(&mut self.input);
    }

    fn output(&self) -> &[u8] {
        &self.output
    }

    fn reference(&mut self, _key: &Key, batch: Batch<'_>, expected: &mut Vec<u8>) {
        reference_stars(self.sequencer.design.size, batch.input, expected);
    }

    fn locate(&mut self, key: &Key, batch: Batch<'_>) -> Option<Divergence> {
        let mut expected = Vec::new();
        self.reference(key, batch, &mut expected);
        first_wrong_output(self, batch, &expected, STAR_STAGE)
    }
}

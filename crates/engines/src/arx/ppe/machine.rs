//! The PPE's hardware: four 16-bit slices, driven by nothing but the instruction's bits.

use std::array::from_fn;

use wbsim_cipher::pi::WordSize;
use wbsim_hardware::{Batch, Controller, Datapath, Divergence, Key, StageState};

use super::instruction::{
    ADDRESS_A, ADDRESS_B, ADDRESS_W, CARRY_LINKS, IO, IO_IN, IO_OUT, OPERATION, OPERATIONS,
    ROTATION_COUNTS, ROTATOR_MODE, WRITES,
};
use super::{Memory, Operation, Program, interpreter};
use crate::arx::reference_stars;
use crate::little_endian;

pub(in crate::arx) const STAGE: &str = "ppe";

type Slices = [u16; 4];

fn slices(cell: u64) -> Slices {
    from_fn(|i| (cell >> (16 * i)) as u16)
}

fn alu(instruction: u64, a: Slices, b: Slices) -> Slices {
    // One adder serves all three: a lane starts with a carry of 1 to increment or subtract.
    let (addend, lane_carry) = match OPERATIONS[OPERATION.of(instruction)] {
        Operation::Xor => return from_fn(|i| a[i] ^ b[i]),
        Operation::Add => (b, 0),
        Operation::Increment => ([0; 4], 1),
        Operation::Subtract => (b.map(|slice| !slice), 1),
    };
    let mut carry = lane_carry;
    from_fn(|i| {
        let sum = u32::from(a[i]) + u32::from(addend[i]) + carry;
        carry = if CARRY_LINKS.of(instruction) >> i & 1 == 1 { sum >> 16 } else { lane_carry };
        sum as u16
    })
}

/// A circuit inferred from the slide's seven modes: exchange the halves, move by a slice, then
/// shift each slice and fill it from its neighbour.
fn rotator(instruction: u64, input: Slices) -> u64 {
    let mode = ROTATOR_MODE.of(instruction);
    let neighbour = |i: usize| (i + (mode >> (2 * i))) % 4;
    let swapped: Slices = from_fn(|i| input[if mode >> 10 == 1 { i ^ 2 } else { i }]);
    let moved: Slices =
        from_fn(|i| swapped[if mode >> (8 + i / 2) & 1 == 1 { neighbour(i) } else { i }]);
    (0..4).fold(0, |cell, i| {
        let count = ROTATION_COUNTS.of(instruction) >> (4 * i) & 15;
        let funnel = u64::from(moved[neighbour(i)]) << 16 | u64::from(moved[i]);
        cell | (funnel >> count & 0xffff) << (16 * i)
    })
}

/// The program counter, and the count of runs.
pub(in crate::arx) struct Sequencer {
    instructions: usize,
    counter: usize,
    block: u32,
    blocks: u32,
}

impl Sequencer {
    pub(in crate::arx) fn new(program: &Program) -> Self {
        Self { instructions: program.instructions(), counter: 0, block: 0, blocks: 0 }
    }
}

impl Controller for Sequencer {
    fn start(&mut self, blocks: u32) {
        (self.counter, self.block, self.blocks) = (0, 0, blocks);
    }

    fn tick(&mut self) -> bool {
        self.counter += 1;
        if self.counter == self.instructions {
            (self.counter, self.block) = (0, self.block + 1);
        }
        self.block >= self.blocks
    }

    /// The pass is the program counter.
    fn stage(&self, index: usize) -> Option<StageState> {
        (index == 0 && self.block < self.blocks)
            .then(|| StageState::new(self.block, self.counter as u32, true))
    }
}

pub(in crate::arx) struct PpeDatapath {
    program: Program,
    /// The size of the star that the program computes, if it is a shipped one.
    star: Option<WordSize>,
    sequencer: Sequencer,
    memory: Memory,
    input: Vec<u8>,
    bytes_read: usize,
    output: Vec<u8>,
}

/// `in` and `out` move the lowest lane of their ALU mode.
fn port_bytes(instruction: u64) -> usize {
    2 + 2 * CARRY_LINKS.of(instruction).trailing_ones() as usize
}

impl PpeDatapath {
    pub(in crate::arx) fn new(program: &Program, star: Option<WordSize>) -> Self {
        Self {
            program: program.clone(),
            star,
            sequencer: Sequencer::new(program),
            memory: program.0.memory,
            input: Vec::new(),
            bytes_read: 0,
            output: Vec::new(),
        }
    }

    fn instruction(&self) -> u64 {
        self.program.0.code[self.sequencer.counter]
    }

    /// What the current instruction writes to the memory or to the port.
    fn result(&self) -> u64 {
        let instruction = self.instruction();
        let [a, b] = [ADDRESS_A, ADDRESS_B].map(|address| self.memory[address.of(instruction)]);
        match IO.of(instruction) {
            IO_IN => {
                little_endian(&self.input[self.bytes_read..][..port_bytes(instruction)]) as u64
            }
            IO_OUT => little_endian(&a.to_le_bytes()[..port_bytes(instruction)]) as u64,
            _ => rotator(instruction, alu(instruction, slices(a), slices(b))),
        }
    }

    /// Steps a batch that has just started, and compares each result with the interpreter's.
    fn watch(&mut self, batch: Batch<'_>) -> Option<Divergence> {
        let program = self.program.clone();
        let (mut cycle, mut first) = (0, None);
        interpreter::run(&program, batch.input, &mut Vec::new(), |expected| {
            if first.is_none() && self.result() != expected {
                first = Some(Divergence::new(cycle, STAGE, self.sequencer.block));
            }
            self.tick();
            cycle += 1;
        });
        first
    }
}

impl Controller for PpeDatapath {
    fn start(&mut self, blocks: u32) {
        self.sequencer.start(blocks);
        self.bytes_read = 0;
        self.output.clear();
    }

    fn tick(&mut self) -> bool {
        let (instruction, result) = (self.instruction(), self.result());
        match IO.of(instruction) {
            IO_IN => self.bytes_read += port_bytes(instruction),
            IO_OUT => {
                self.output.extend_from_slice(&result.to_le_bytes()[..port_bytes(instruction)])
            }
            _ => {}
        }
        if WRITES.of(instruction) == 1 {
            self.memory[ADDRESS_W.of(instruction)] = result;
        }
        self.sequencer.tick()
    }

    /// The data is the instruction above its 64-bit result.
    fn stage(&self, index: usize) -> Option<StageState> {
        let mut state = self.sequencer.stage(index)?;
        state.data = Some(u128::from(self.instruction()) << 64 | u128::from(self.result()));
        Some(state)
    }
}

impl Datapath for PpeDatapath {
    fn input_block_bytes(&self) -> usize {
        self.program.block_bits().0 as usize / 8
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
        match self.star {
            Some(size) => reference_stars(size, batch.input, expected),
            None => interpreter::run(&self.program, batch.input, expected, |_| {}),
        }
    }

    fn locate(&mut self, _key: &Key, batch: Batch<'_>) -> Option<Divergence> {
        self.load(batch);
        self.start(batch.blocks);
        self.watch(batch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_constant_is_found_at_the_instruction_that_reads_it() {
        let program =
            Program::assemble(".word_bits 16\n.const k 5\nin x\ninc x, x\nadd x, x, k\nout x");
        let mut datapath = PpeDatapath::new(&program.unwrap(), None);
        let batch = Batch::new(2, &[1, 2, 3, 4]);
        assert_eq!(datapath.locate(&[0; 16], batch), None);
        datapath.memory[0] ^= 1;
        assert_eq!(datapath.locate(&[0; 16], batch), Some(Divergence::new(2, "ppe", 0)));
    }
}

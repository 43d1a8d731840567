//! What a program means, on plain numbers: no instruction bits, slices or carry links.

use super::{Operation, Program, Rotation, Statement};
use crate::little_endian;

fn low_bits(value: u64, bits: u32) -> u64 {
    value & u64::MAX >> (64 - bits)
}

/// Builds a cell from `lane(lowest bit)`. A lane that the cell's top cuts off is just shorter.
fn by_lane(lane_bits: u32, lane: impl Fn(u32) -> u64) -> u64 {
    let lanes = (0..64).step_by(lane_bits as usize);
    lanes.fold(0, |cell, lowest| cell | low_bits(lane(lowest), lane_bits) << lowest)
}

fn compute(operation: Operation, lane_bits: u32, a: u64, b: u64) -> u64 {
    by_lane(lane_bits, |lowest| {
        let (a, b) = (a >> lowest, b >> lowest);
        match operation {
            Operation::Xor => a ^ b,
            Operation::Add => a.wrapping_add(b),
            Operation::Increment => a.wrapping_add(1),
            Operation::Subtract => a.wrapping_sub(b),
        }
    })
}

fn rotate(Rotation { lane_bits, amounts }: Rotation, cell: u64) -> u64 {
    by_lane(lane_bits, |lowest| {
        let (lane, amount) =
            (low_bits(cell >> lowest, lane_bits), amounts[(lowest / lane_bits) as usize]);
        lane >> amount | lane.unbounded_shl(lane_bits - amount)
    })
}

/// Runs the program on each block of `input`, replaces `output`, and shows `observe` the result of
/// every statement.
pub(super) fn run(
    program: &Program,
    input: &[u8],
    output: &mut Vec<u8>,
    mut observe: impl FnMut(u64),
) {
    output.clear();
    for mut unread in input.chunks_exact(program.block_bits().0 as usize / 8) {
        let mut memory = program.0.memory;
        for &statement in &program.0.statements {
            observe(match statement {
                Statement::In { bits, to } => {
                    let word;
                    (word, unread) = unread.split_at(bits as usize / 8);
                    memory[to] = little_endian(word) as u64;
                    memory[to]
                }
                Statement::Out { bits, from } => {
                    output.extend(memory[from].to_le_bytes().into_iter().take(bits as usize / 8));
                    low_bits(memory[from], bits)
                }
                Statement::Compute { operation, lane_bits, to, a, b, rotation } => {
                    memory[to] =
                        rotate(rotation, compute(operation, lane_bits, memory[a], memory[b]));
                    memory[to]
                }
            });
        }
    }
}

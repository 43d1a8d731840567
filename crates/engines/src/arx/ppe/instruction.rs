//! The 56-bit instruction. The slides show the order of the fields and most of their widths. The
//! codes of the I/O and memory fields are assumed, and the accumulator's field (bits 26 and 25) is
//! left at zero.

use super::{Operation, Rotation, Statement};

#[derive(Clone, Copy)]
pub(super) struct Field {
    lowest: u32,
    bits: u32,
}

impl Field {
    pub(super) fn of(self, instruction: u64) -> usize {
        (instruction >> self.lowest & ((1 << self.bits) - 1)) as usize
    }

    fn with(self, value: usize) -> u64 {
        debug_assert!(value < 1 << self.bits);
        (value as u64) << self.lowest
    }
}

pub(super) const IO: Field = Field { lowest: 54, bits: 2 };
pub(super) const ROTATOR_MODE: Field = Field { lowest: 43, bits: 11 };
/// RC3 to RC0, four bits each.
pub(super) const ROTATION_COUNTS: Field = Field { lowest: 27, bits: 16 };
/// The ALU mode: bit `i` passes the carry of slice `i` on.
pub(super) const CARRY_LINKS: Field = Field { lowest: 22, bits: 3 };
pub(super) const OPERATION: Field = Field { lowest: 20, bits: 2 };
const READS: Field = Field { lowest: 19, bits: 1 };
pub(super) const WRITES: Field = Field { lowest: 18, bits: 1 };
pub(super) const ADDRESS_W: Field = Field { lowest: 12, bits: 6 };
pub(super) const ADDRESS_B: Field = Field { lowest: 6, bits: 6 };
pub(super) const ADDRESS_A: Field = Field { lowest: 0, bits: 6 };

pub(super) const IO_IN: usize = 0b01;
pub(super) const IO_OUT: usize = 0b10;

/// The operations, in the order of their codes.
pub(super) const OPERATIONS: [Operation; 4] =
    [Operation::Xor, Operation::Add, Operation::Increment, Operation::Subtract];

/// The slide's labels for 16 and 32 bits are taken to be swapped.
fn carry_links(lane_bits: u32) -> u64 {
    CARRY_LINKS.with(match lane_bits {
        16 => 0b000,
        32 => 0b101,
        48 => 0b011,
        _ => 0b111,
    })
}

/// The slide's table of modes, and the amounts modulo 16.
fn rotator_fields(Rotation { lane_bits, amounts }: Rotation) -> u64 {
    let mode = match (lane_bits, amounts[0] / 16) {
        (16, _) => 0b000_0000_0000,
        (32, 0) => 0b000_1101_1101,
        (32, _) => 0b011_1101_1101,
        (_, 0) => 0b000_0101_0101,
        (_, 1) => 0b011_0101_0101,
        (_, 2) => 0b100_0101_0101,
        (_, _) => 0b111_0101_0101,
    };
    let counts = amounts.iter().rev().fold(0, |counts, amount| (counts << 4) | (amount % 16));
    ROTATOR_MODE.with(mode) | ROTATION_COUNTS.with(counts as usize)
}

pub(super) fn encode(statement: Statement) -> u64 {
    match statement {
        Statement::In { bits, to } => {
            IO.with(IO_IN) | carry_links(bits) | WRITES.with(1) | ADDRESS_W.with(to)
        }
        Statement::Out { bits, from } => {
            IO.with(IO_OUT) | carry_links(bits) | READS.with(1) | ADDRESS_A.with(from)
        }
        Statement::Compute { operation, lane_bits, to, a, b, rotation } => {
            let alu = carry_links(lane_bits) | OPERATION.with(operation as usize);
            let addresses = ADDRESS_W.with(to) | ADDRESS_B.with(b) | ADDRESS_A.with(a);
            rotator_fields(rotation) | alu | READS.with(1) | WRITES.with(1) | addresses
        }
    }
}

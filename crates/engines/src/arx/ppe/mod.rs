//! The programmable processing element.
//!
//! The assembler turns text into [`Statement`]s and those into 56-bit words. The machine runs the
//! words through its sliced ALU and rotator. The interpreter runs the statements on plain numbers.

mod assembler;
mod instruction;
mod interpreter;
mod line;
mod machine;

use std::sync::{Arc, LazyLock};

use wbsim_cipher::pi::WordSize;
use wbsim_hardware::ParameterError;

pub(super) use machine::{PpeDatapath, STAGE, Sequencer};

/// The coefficient memory: as many 64-bit cells as a 6-bit address reaches.
type Memory = [u64; 64];

/// A place in [`Memory`].
type Address = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operation {
    Xor,
    Add,
    Increment,
    Subtract,
}

/// A rotation to the right of each lane.
#[derive(Clone, Copy, Debug)]
struct Rotation {
    lane_bits: u32,
    /// By lane. They differ only for 16-bit lanes.
    amounts: [u32; 4],
}

#[derive(Clone, Copy, Debug)]
enum Statement {
    In {
        bits: u32,
        to: Address,
    },
    Out {
        bits: u32,
        from: Address,
    },
    Compute {
        operation: Operation,
        lane_bits: u32,
        to: Address,
        a: Address,
        b: Address,
        rotation: Rotation,
    },
}

#[derive(Debug)]
struct Assembled {
    word_bits: u32,
    /// The constants, which the host writes along with the program.
    memory: Memory,
    statements: Vec<Statement>,
    code: Vec<u64>,
    lines: Vec<usize>,
    input_bits: Vec<u32>,
    output_bits: Vec<u32>,
    block_bits: (u32, u32),
}

/// An assembled program for the PPE. It has no branches, and each instruction takes a cycle.
#[derive(Clone, Debug)]
pub struct Program(Arc<Assembled>);

impl Program {
    /// The names and texts of the programs that come with the simulator.
    pub const SHIPPED: &[(&str, &str)] = &[
        ("star-16", include_str!("../../../programs/star-16.ppe")),
        ("star-32", include_str!("../../../programs/star-32.ppe")),
        ("star-64", include_str!("../../../programs/star-64.ppe")),
        ("warx-round", include_str!("../../../programs/warx-round.ppe")),
    ];

    /// The longest text that is assembled.
    pub const MOST_TEXT_BYTES: usize = 4 << 20;

    /// Assembles a text, or names its first faulty line.
    pub fn assemble(text: &str) -> Result<Self, AssemblyError> {
        assembler::assemble(text).map(|assembled| Self(Arc::new(assembled)))
    }

    pub(super) fn star(size: WordSize) -> Self {
        static STARS: LazyLock<[Program; 3]> = LazyLock::new(|| {
            std::array::from_fn(|i| Program::assemble(Program::SHIPPED[i].1).expect("it is tested"))
        });
        STARS[(size.bits() / 16).ilog2() as usize].clone()
    }

    /// The word size that the program declares.
    pub fn word_bits(&self) -> u32 {
        self.0.word_bits
    }

    /// The number of instructions, `in` and `out` included.
    pub fn instructions(&self) -> usize {
        self.0.code.len()
    }

    /// The bits that each `in` reads, in order.
    pub fn input_bits(&self) -> &[u32] {
        &self.0.input_bits
    }

    /// The bits that each `out` writes, in order.
    pub fn output_bits(&self) -> &[u32] {
        &self.0.output_bits
    }

    /// Each 56-bit instruction, after the number of the line that it came from.
    pub fn machine_code(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.lines.iter().copied().zip(self.0.code.iter().copied())
    }

    /// What the coefficient memory must hold before the first run.
    pub fn initial_memory(&self) -> &[u64] {
        &self.0.memory
    }

    /// The bits that one run reads and writes.
    pub(super) fn block_bits(&self) -> (u32, u32) {
        self.0.block_bits
    }
}

/// The first fault in a program's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: found {found}, expected {expected}")]
#[non_exhaustive]
pub struct AssemblyError {
    /// From 1.
    pub line: usize,
    /// What stands there.
    pub found: String,
    /// What would do.
    pub expected: String,
}

impl From<AssemblyError> for ParameterError {
    fn from(error: AssemblyError) -> Self {
        Self::new("program", format!("{} on line {}", error.found, error.line), error.expected)
    }
}

//! A stand-in for any unit.

use crate::{Core, Cost, Function, ParameterError};

/// A core that takes the same number of cycles for every batch of 128-bit blocks, and has no key.
#[derive(Clone, Copy, Debug)]
pub struct FixedCore {
    cycles: u64,
    blocks: u32,
}

impl FixedCore {
    /// A core of `cycles` for up to `blocks` blocks.
    pub fn new(cycles: u64, blocks: u32) -> Result<Self, ParameterError> {
        if blocks == 0 {
            return Err(ParameterError::new("blocks", blocks, "at least 1"));
        }
        if cycles < u64::from(blocks) {
            let expected = format!("at least {blocks}, since a core stages one block a cycle");
            return Err(ParameterError::new("cycles", cycles, expected));
        }
        Ok(Self { cycles, blocks })
    }
}

impl Core for FixedCore {
    fn function(&self) -> Function {
        Function::new("fixed", Function::COMPUTE)
    }

    fn batch_blocks(&self) -> u32 {
        self.blocks
    }

    fn cost(&self, blocks: u32) -> Cost {
        Cost::new(blocks, 128, self.cycles)
    }
}

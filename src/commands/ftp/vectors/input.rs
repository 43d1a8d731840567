//! The blocks that go into a core or a unit.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use wbsim_hardware::{Core, FtpCore, Operation};

use super::unit::Unit;
use crate::failure::{Failure, Result};
use crate::hex_text;

/// The most rows of a file, and the most steps that the units take, in one set of vectors.
const MOST_ROWS: u64 = 1_000_000;
const MOST_STEPS: u64 = 100_000_000;

pub(super) struct Input<'a> {
    pub(super) unit: Unit,
    pub(super) core: &'a FtpCore,
    pub(super) layer_states: bool,
}

impl Input<'_> {
    /// The blocks of `--hex`.
    pub(super) fn given(&self, text: &str) -> Result<Vec<u8>> {
        let input = hex_text::bytes("--hex", text)?;
        if input.len() % self.size() != 0 {
            let (found, size) = (input.len(), self.core.params().algorithm.block_bytes());
            let whole = if self.unit == Unit::Vmm { "pairs of" } else { "whole" };
            return Err(Failure::input(format!(
                "--hex: found {found} bytes, expected {whole} blocks of {size}"
            )));
        }
        self.check("--hex", (input.len() / self.size()) as u64)?;
        Ok(input.to_vec())
    }

    /// Random blocks, or for a table the values from 0.
    pub(super) fn made(&self, blocks: Option<u64>, random: &mut ChaCha8Rng) -> Result<Vec<u8>> {
        let usual = match self.makes_table() || !self.unit.has_key() {
            true => 16,
            false => (2 * u64::from(self.core.batch_blocks())).min(self.most_blocks()),
        };
        let blocks = blocks.unwrap_or(usual);
        self.check("--blocks", blocks)?;
        let mut input = vec![0; blocks as usize * self.size()];
        let algorithm = self.core.params().algorithm;
        let width = algorithm.element_bytes();
        if self.makes_table() {
            for (value, element) in (0u32..).zip(input.chunks_mut(width)) {
                element.copy_from_slice(&value.to_le_bytes()[..width]);
            }
        } else {
            random.fill_bytes(&mut input);
        }
        if self.unit == Unit::Vmm {
            // Yoroi's field is narrower than its elements.
            let mask = algorithm.field().mask().to_le_bytes();
            input
                .iter_mut()
                .zip(mask[..width].iter().cycle())
                .for_each(|(byte, mask)| *byte &= mask);
        }
        Ok(input)
    }

    /// The bytes of one input.
    fn size(&self) -> usize {
        self.core.params().algorithm.block_bytes() * self.unit.blocks_at_once()
    }

    fn makes_table(&self) -> bool {
        self.core.params().operation == Operation::TableGen
    }

    fn check(&self, flag: &str, blocks: u64) -> Result {
        match self.most_blocks() {
            most if (1..=most).contains(&blocks) => Ok(()),
            most => Err(Failure::input(format!(
                "{flag}: found {blocks} blocks, expected 1 to {most} with these settings"
            ))),
        }
    }

    fn most_blocks(&self) -> u64 {
        let (core, params, table) = (self.core, self.core.params(), self.makes_table());
        match self.unit {
            Unit::Nlt => return MOST_ROWS / u64::from(params.inner_rounds),
            Unit::Vmm | Unit::Lt => return MOST_ROWS,
            Unit::Core | Unit::Chip => {}
        }
        let passes = if table { 1 } else { u64::from(params.outer_rounds) };
        let steps = passes * core.stages().iter().map(|stage| stage.cycles).sum::<u64>();
        let rows = if self.layer_states && !table { 3 * passes } else { 1 };
        let most = (MOST_ROWS / rows).min(MOST_STEPS / steps);
        if table { most.min(core.batch_blocks().into()) } else { most }
    }
}

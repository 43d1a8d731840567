//! Running one core by itself, without a chip around it.

use wbsim_hardware::{Batch, Controller, Core, Datapath, Divergence, Key};

fn run_to_end(controller: &mut dyn Controller, blocks: u32) -> u64 {
    controller.start(blocks);
    let mut cycles = 1;
    while !controller.tick() {
        cycles += 1;
    }
    cycles
}

/// The cycles of a batch of 1 to [`Core::batch_blocks`] blocks, counted by stepping the core's
/// state machine. A core without one gives its cost.
pub fn stepped_cycles(core: &dyn Core, blocks: u32) -> u64 {
    match core.controller() {
        Some(mut controller) => run_to_end(&mut *controller, blocks),
        None => core.cost(blocks).run_cycles,
    }
}

/// What one batch gave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchResult {
    /// The bytes that left the modelled units.
    pub output: Vec<u8>,
    /// Whether they equal the plain function's.
    pub verified: bool,
    /// The cycles stepped, without the key setup.
    pub cycles: u64,
}

/// Steps one batch through a core's datapath. Gives `None` if the core has none, or if the batch
/// does not hold 1 to [`Core::batch_blocks`] whole blocks.
pub fn run_batch(core: &dyn Core, key: &Key, batch: Batch<'_>) -> Option<BatchResult> {
    let mut datapath = core.datapath()?;
    let bytes = batch.blocks as usize * datapath.input_block_bytes();
    if !(1..=core.batch_blocks()).contains(&batch.blocks) || batch.input.len() != bytes {
        return None;
    }
    datapath.set_key(key);
    datapath.load(batch);
    let cycles = run_to_end(&mut *datapath, batch.blocks);
    let mut expected = Vec::new();
    datapath.reference(key, batch, &mut expected);
    let output = datapath.output().to_vec();
    Some(BatchResult { verified: output == expected, output, cycles })
}

/// Runs a batch again and finds the cycle in which `stage` first gives out a wrong byte. This is
/// for units whose intermediate values cannot be checked, as the plain function has none.
pub(crate) fn first_wrong_output(
    datapath: &mut dyn Datapath,
    batch: Batch<'_>,
    expected: &[u8],
    stage: &str,
) -> Option<Divergence> {
    datapath.load(batch);
    datapath.start(batch.blocks);
    let (mut cycle, mut checked) = (0, 0);
    loop {
        let last = datapath.tick();
        let output = datapath.output();
        if let Some(byte) = (checked..output.len()).find(|&i| expected.get(i) != Some(&output[i])) {
            let block = byte * batch.blocks as usize / expected.len();
            return Some(Divergence::new(cycle, stage, block as u32));
        }
        if last {
            return None;
        }
        (cycle, checked) = (cycle + 1, output.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ArxCore, ArxParams, ArxVariant};

    #[test]
    fn a_wrong_byte_is_placed_in_the_cycle_that_gave_it_out() {
        let params = ArxParams { variant: ArxVariant::Quad, word_bits: 16, ..ArxParams::default() };
        let mut datapath = ArxCore::new(&params).unwrap().datapath().unwrap();
        let (batch, mut expected) = (Batch::new(3, &[7; 48]), Vec::new());
        datapath.reference(&[0; 16], batch, &mut expected);
        assert_eq!(first_wrong_output(&mut *datapath, batch, &expected, "star"), None);
        expected[9] ^= 1;
        let found = first_wrong_output(&mut *datapath, batch, &expected, "star");
        assert_eq!(found, Some(Divergence::new(19, "star", 1)));
    }
}

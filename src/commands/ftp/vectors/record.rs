//! Runs the modelled hardware and notes what crosses its ports, and when.

use wbsim_cipher::{Cipher, Direction, Layer};
use wbsim_hardware::{
    Batch, Core, FtpCore, FtpParams, Key, LayerState, LtUnit, Multiplier, NltUnit, Operation,
    VectorMultiplier,
};
use zeroize::Zeroizing;

use super::unit::Unit;
use crate::failure::{Failure, Result};

/// A block on a port, byte 0 lowest.
pub(super) struct Beat {
    pub(super) cycle: u64,
    /// Beside the block: an NLT unit's round key, or a multiplier's other factor.
    pub(super) operand: Option<u128>,
    pub(super) data: u128,
}

pub(super) struct Recording {
    pub(super) unit: Unit,
    pub(super) core: FtpCore,
    pub(super) key: Zeroizing<Key>,
    /// For its round keys and its S-box only: a datapath brings its own reference.
    pub(super) cipher: Cipher,
    pub(super) stimulus: Vec<Beat>,
    pub(super) expected: Vec<Beat>,
    /// With cycles and blocks counted from the first batch's start.
    pub(super) layers: Option<Vec<LayerState>>,
}

impl Recording {
    /// `input` is whole blocks. Every result is held against the cipher crate's.
    pub(super) fn new(
        unit: Unit,
        core: FtpCore,
        key: &Key,
        input: &[u8],
        layer_states: bool,
    ) -> Result<Self> {
        let params = core.cipher().clone();
        let mut recording = Self {
            unit,
            core,
            key: Zeroizing::new(*key),
            cipher: Cipher::new(params, key),
            stimulus: Vec::new(),
            expected: Vec::new(),
            layers: layer_states.then(Vec::new),
        };
        match unit {
            Unit::Core => recording.run_core(input)?,
            Unit::Nlt => recording.run_nlt_unit(input)?,
            Unit::Vmm => recording.run_multiplier(input)?,
            Unit::Lt => recording.run_lt_unit(input)?,
            Unit::Chip => unreachable!("a chip has a recording of its own"),
        }
        Ok(recording)
    }

    /// The cycle of the last result.
    pub(super) fn cycles(&self) -> u64 {
        self.expected.last().map_or(0, |beat| beat.cycle)
    }

    pub(super) fn round_keys(&self) -> impl DoubleEndedIterator<Item = u32> {
        let width = self.core.params().algorithm.element_bytes();
        self.cipher.round_keys().chunks(width).map(|key| bus(key) as u32)
    }

    /// Batches follow each other as on a chip that never waits: each starts a cycle after the
    /// one before it has finished.
    fn run_core(&mut self, input: &[u8]) -> Result {
        let size = self.core.params().algorithm.block_bytes();
        let last_stage = self.core.stages().len() - 1;
        let mut datapath = self.core.datapath().expect("an FTP core has a datapath");
        datapath.set_key(&self.key);
        let (mut start, mut reference) = (0, Vec::new());
        for bytes in input.chunks((self.core.batch_blocks() as usize).saturating_mul(size)) {
            let (blocks, earlier) = (bytes.len() / size, self.stimulus.len());
            let batch = Batch::new(blocks as u32, &bytes[..blocks * datapath.input_block_bytes()]);
            datapath.load(batch);
            datapath.start(batch.blocks);
            let (mut enters, mut leaves) = (vec![u64::MAX; blocks], vec![0; blocks]);
            for cycle in start.. {
                if let Some(state) = datapath.stage(0) {
                    enters[state.block as usize] = cycle.min(enters[state.block as usize]);
                }
                if let Some(state) = datapath.stage(last_stage) {
                    leaves[state.block as usize] = cycle + 1;
                }
                if datapath.tick() {
                    break;
                }
            }
            datapath.reference(&self.key, batch, &mut reference);
            agree(datapath.output() == reference)?;
            self.stimulus.extend(beats(&enters, bytes, size));
            self.expected.extend(beats(&leaves, datapath.output(), size));

            if let Some(layers) = &mut self.layers {
                let note = |mut state: LayerState| {
                    if !matches!(state.layer, Layer::InnerRound(_)) {
                        state.cycle += start;
                        state.block += earlier as u32;
                        layers.push(state);
                    }
                };
                self.core.trace(&self.key, batch, note).map_err(Failure::failed)?;
            }
            start += self.core.cost(batch.blocks).run_cycles + 1;
        }
        Ok(())
    }

    /// Each block goes through all the inner rounds, one a cycle.
    fn run_nlt_unit(&mut self, input: &[u8]) -> Result {
        let FtpParams { algorithm, operation, .. } = *self.core.params();
        let (width, decrypts) = (algorithm.element_bytes(), operation == Operation::Decrypt);
        let direction = if decrypts { Direction::Decrypt } else { Direction::Encrypt };
        let unit = NltUnit::new(algorithm, direction);
        let first_key = bus(&self.cipher.round_keys()[..width].repeat(algorithm.elements()));
        let (before, after) = if decrypts { (0, first_key) } else { (first_key, 0) };
        let mut keys = Zeroizing::new(self.round_keys().skip(1).collect::<Vec<u32>>());
        if decrypts {
            keys.reverse();
        }
        for block in input.chunks(algorithm.block_bytes()) {
            let mut data = bus(block) ^ before;
            for &key in keys.iter() {
                let cycle = self.stimulus.len() as u64;
                self.stimulus.push(Beat { cycle, operand: Some(key.into()), data });
                data = unit.round(data, key);
                self.expected.push(Beat { cycle: cycle + 1, operand: None, data });
            }
            let sbox = if decrypts { Cipher::inverse_sbox } else { Cipher::sbox };
            let result = (data ^ after).to_le_bytes();
            let mut elements = block.chunks(width).zip(result.chunks(width));
            agree(elements.all(|(x, y)| sbox(&self.cipher, bus(x) as u32) == bus(y) as u32))?;
        }
        Ok(())
    }

    /// `input` is pairs of blocks, and each element is a lane.
    fn run_multiplier(&mut self, input: &[u8]) -> Result {
        let FtpParams { algorithm, multiplier, fold_bits, .. } = *self.core.params();
        let (field, width) = (self.core.cipher().matrix().field(), algorithm.element_bytes());
        let unit = VectorMultiplier::new(multiplier, field, fold_bits).map_err(Failure::input)?;
        // A Montgomery product times x^m is the plain one.
        let scale = match multiplier {
            Multiplier::Montgomery => field.pow(2, field.bits().into()),
            _ => 1,
        };
        for pair in input.chunks(2 * algorithm.block_bytes()) {
            let (first, second) = pair.split_at(algorithm.block_bytes());
            let (a, b) = (elements(first, width), elements(second, width));
            let result = unit.multiply(&a, &b).map_err(|error| {
                Failure::input(format!("--hex: found {}, expected {}", error.found, error.expected))
            })?;
            let mut lanes = a.iter().zip(&b).zip(&result.product);
            agree(lanes.all(|((&a, &b), &c)| field.mul(c, scale) == field.mul(a, b)))?;
            let product = result.product.iter().rev();
            let product = product.fold(0, |bus, &lane| bus << (8 * width) | u128::from(lane));
            self.follow_on(bus(first), Some(bus(second)), product, result.cycles);
        }
        Ok(())
    }

    fn run_lt_unit(&mut self, input: &[u8]) -> Result {
        let (params, cipher) = (*self.core.params(), self.core.cipher().clone());
        let (size, width) = (params.algorithm.block_bytes(), params.algorithm.element_bytes());
        let decrypts = params.operation == Operation::Decrypt;
        let matrix = if decrypts { cipher.inverse_matrix() } else { cipher.matrix() };
        let (unit, mask) = (LtUnit::new(&params, &cipher), matrix.field().mask());
        for block in input.chunks(size) {
            let (result, cycles) = unit.apply(bus(block));
            // Yoroi mixes only the bits of its field.
            let before = elements(block, width);
            let mut mixed: Vec<u32> = before.iter().map(|element| element & mask).collect();
            matrix.apply(&mut mixed).map_err(Failure::failed)?;
            let expected = before.iter().zip(mixed).map(|(element, mixed)| element & !mask | mixed);
            agree(expected.eq(elements(&result.to_le_bytes()[..size], width)))?;
            self.follow_on(bus(block), None, result, cycles);
        }
        Ok(())
    }

    /// An input that is offered in the cycle in which the result before it is due.
    fn follow_on(&mut self, data: u128, operand: Option<u128>, result: u128, cycles: u64) {
        let cycle = self.cycles();
        self.stimulus.push(Beat { cycle, operand, data });
        self.expected.push(Beat { cycle: cycle + cycles, operand: None, data: result });
    }
}

fn elements(block: &[u8], width: usize) -> Vec<u32> {
    block.chunks(width).map(|element| bus(element) as u32).collect()
}

fn agree(equal: bool) -> Result {
    let message = "the modelled hardware and the cipher disagree, so no vectors were written";
    if equal { Ok(()) } else { Err(Failure::failed(message)) }
}

fn beats(cycles: &[u64], blocks: &[u8], size: usize) -> impl Iterator<Item = Beat> {
    let beat = |(&cycle, block)| Beat { cycle, operand: None, data: bus(block) };
    cycles.iter().zip(blocks.chunks(size)).map(beat)
}

/// Bytes as a number, byte 0 lowest.
pub(super) fn bus(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |bus, &byte| bus << 8 | u128::from(byte))
}

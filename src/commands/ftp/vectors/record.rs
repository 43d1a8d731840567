//! Runs the modelled hardware and notes what crosses its ports, and when.

use wbsim_cipher::{Cipher, Direction, Layer};
use wbsim_hardware::{Batch, Core, FtpCore, FtpParams, Key, LayerState, NltUnit, Operation};
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};

/// The design that the vectors are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Core,
    Nlt,
}

impl Target {
    pub(super) const ALL: &[Self] = &[Self::Core, Self::Nlt];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Core => "core",
            Self::Nlt => "nlt",
        }
    }
}

/// A block on a port, byte 0 lowest.
pub(super) struct Beat {
    pub(super) cycle: u64,
    /// On the input of an NLT unit.
    pub(super) round_key: Option<u32>,
    pub(super) data: u128,
}

pub(super) struct Recording {
    pub(super) target: Target,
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
        target: Target,
        core: FtpCore,
        key: &Key,
        input: &[u8],
        layer_states: bool,
    ) -> Result<Self> {
        let params = core.cipher().clone();
        let mut recording = Self {
            target,
            core,
            key: Zeroizing::new(*key),
            cipher: Cipher::new(params, key),
            stimulus: Vec::new(),
            expected: Vec::new(),
            layers: layer_states.then(Vec::new),
        };
        match target {
            Target::Core => recording.run_core(input)?,
            Target::Nlt => recording.run_nlt_unit(input)?,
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
                self.stimulus.push(Beat { cycle, round_key: Some(key), data });
                data = unit.round(data, key);
                self.expected.push(Beat { cycle: cycle + 1, round_key: None, data });
            }
            let sbox = if decrypts { Cipher::inverse_sbox } else { Cipher::sbox };
            let result = (data ^ after).to_le_bytes();
            let mut elements = block.chunks(width).zip(result.chunks(width));
            agree(elements.all(|(x, y)| sbox(&self.cipher, bus(x) as u32) == bus(y) as u32))?;
        }
        Ok(())
    }
}

fn agree(equal: bool) -> Result {
    let message = "the modelled hardware and the cipher disagree, so no vectors were written";
    if equal { Ok(()) } else { Err(Failure::failed(message)) }
}

fn beats(cycles: &[u64], blocks: &[u8], size: usize) -> impl Iterator<Item = Beat> {
    let beat = |(&cycle, block)| Beat { cycle, round_key: None, data: bus(block) };
    cycles.iter().zip(blocks.chunks(size)).map(beat)
}

/// Bytes as a number, byte 0 lowest.
pub(super) fn bus(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |bus, &byte| bus << 8 | u128::from(byte))
}

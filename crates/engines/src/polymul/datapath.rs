//! The ports of the multiplier: bytes become digits, and digits bytes.

use wbsim_hardware::{Batch, Controller, Datapath, Divergence, Key, StageState};

use super::sequencer::{Phase, Sequencer};
use super::tree::{Pair, Transfer, Unit};
use super::{PolymulParams, plain};
use crate::drive::first_wrong_output;
use crate::little_endian;

pub(super) struct PolymulDatapath {
    params: PolymulParams,
    sequencer: Sequencer,
    unit: Unit,
    /// Both operands, padded to the unit's size.
    input: [Vec<u8>; 2],
    output: Vec<u8>,
}

impl PolymulDatapath {
    pub(super) fn new(params: &PolymulParams) -> Self {
        let digits = params.digits_at(0) as usize;
        Self {
            params: params.clone(),
            sequencer: Sequencer::new(params),
            unit: Unit::new(&params.levels, digits),
            input: [(); 2].map(|()| vec![0; digits * params.digit_bits as usize / 8]),
            output: Vec::new(),
        }
    }

    fn digit_bytes(&self) -> usize {
        self.params.digit_bits as usize / 8
    }

    fn input_pair(&self, digit: usize) -> Pair {
        let bytes = self.digit_bytes();
        self.input.each_ref().map(|operand| little_endian(&operand[digit * bytes..][..bytes]))
    }

    /// Two digits side by side, as far as 128 bits hold them.
    fn joined(&self, [low, high]: Pair) -> u128 {
        low | high.unbounded_shl(self.params.digit_bits)
    }
}

impl Controller for PolymulDatapath {
    fn start(&mut self, blocks: u32) {
        self.sequencer.start(blocks);
        self.output.clear();
    }

    fn tick(&mut self) -> bool {
        let turn = |tier: usize| self.sequencer.turns[tier];
        match self.sequencer.phase {
            Phase::Multiply(step) => self.unit.multiply(step, self.params.digit_bits),
            Phase::Idle => {}
            _ if self.sequencer.waits_for_port() => {}
            Phase::Load { tier: 0, digit } => self.unit.write(digit, self.input_pair(digit)),
            Phase::Load { tier, digit } => {
                self.unit.transfer(tier, Transfer::Feed { turn: turn(tier), digit })
            }
            Phase::Unload { tier: 0, digit } => {
                let wanted =
                    self.digit_bytes().min(self.params.product_bytes() - self.output.len());
                self.output.extend_from_slice(&self.unit.read(digit).to_le_bytes()[..wanted]);
            }
            Phase::Unload { tier, digit } => {
                self.unit.transfer(tier, Transfer::Drain { turn: turn(tier), digit })
            }
        }
        self.sequencer.tick()
    }

    fn stage(&self, index: usize) -> Option<StageState> {
        let mut state = self.sequencer.stage(index)?;
        state.data = match self.sequencer.phase {
            Phase::Load { tier: 0, digit } => Some(self.joined(self.input_pair(digit))),
            Phase::Multiply(_) => Some(self.joined(self.unit.accumulator())),
            Phase::Unload { tier: 0, digit } => Some(self.unit.read(digit)),
            _ => None,
        };
        Some(state)
    }
}

impl Datapath for PolymulDatapath {
    fn input_block_bytes(&self) -> usize {
        2 * self.params.operand_bytes()
    }

    fn set_key(&mut self, _key: &Key) -> u64 {
        0
    }

    fn load(&mut self, batch: Batch<'_>) {
        let bytes = self.params.operand_bytes();
        let spare_bits = 8 * bytes - self.params.degree as usize;
        for (operand, given) in self.input.iter_mut().zip(batch.input.chunks_exact(bytes)) {
            operand[..bytes].copy_from_slice(given);
            operand[bytes - 1] &= 0xff >> spare_bits;
        }
    }

    fn output(&self) -> &[u8] {
        &self.output
    }

    fn reference(&mut self, _key: &Key, batch: Batch<'_>, expected: &mut Vec<u8>) {
        let (a, b) = batch.input.split_at(self.params.operand_bytes());
        *expected = plain::multiply(self.params.degree as usize, a, b);
        expected.truncate(self.params.product_bytes());
    }

    fn locate(&mut self, key: &Key, batch: Batch<'_>) -> Option<Divergence> {
        let mut expected = Vec::new();
        self.reference(key, batch, &mut expected);
        first_wrong_output(self, batch, &expected, "unload")
    }
}

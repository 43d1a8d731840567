//! The registers of the core, and the chaining logic around them.

use std::array::from_fn;

use wbsim_hardware::{Batch, Controller, Datapath, Divergence, Key, StageState};
use zeroize::Zeroizing;

use super::round::{self, Inverted};
use super::sequencer::{Sequencer, Turn, stage_names};
use super::tower::{DELTA, DELTA_INVERSE, invert, narrow, widen};
use super::{AesMode, AesParams, Block, ROUNDS, reference};

pub(super) struct AesDatapath {
    params: AesParams,
    sequencer: Sequencer,
    /// The round key of clock 0: the cipher's first, or its last when running backwards.
    initial_key: Zeroizing<Block>,
    round_key: Zeroizing<Block>,
    /// The clock that `round_key` belongs to. Two blocks in flight use it one after the other.
    key_clock: u32,
    data: Block,
    pipeline: Inverted,
    iv: u128,
    input: Vec<Block>,
    output: Vec<Block>,
}

fn xor(a: Block, b: Block) -> Block {
    from_fn(|place| a[place] ^ b[place])
}

impl AesDatapath {
    pub(super) fn new(params: AesParams) -> Self {
        Self {
            params,
            sequencer: Sequencer::new(params),
            initial_key: Zeroizing::default(),
            round_key: Zeroizing::default(),
            key_clock: 0,
            data: [0; 16],
            pipeline: [0; 16],
            iv: 0,
            input: Vec::new(),
            output: Vec::new(),
        }
    }

    /// The ciphertext before `block`, or the IV.
    fn chained(&self, ciphertext: &[Block], block: usize) -> Block {
        block.checked_sub(1).map_or(self.iv.to_be_bytes(), |before| ciphertext[before])
    }

    fn cipher_input(&self, block: usize) -> Block {
        match self.params.mode {
            AesMode::Ctr => self.iv.wrapping_add(block as u128).to_be_bytes(),
            _ if self.params.is_chained() => {
                xor(self.input[block], self.chained(&self.output, block))
            }
            _ => self.input[block],
        }
    }

    fn mode_output(&self, block: usize, result: Block) -> Block {
        match self.params.mode {
            AesMode::Ctr => xor(result, self.input[block]),
            AesMode::Cbc if self.params.decrypt => xor(result, self.chained(&self.input, block)),
            _ => result,
        }
    }

    fn clock_linear(&mut self, Turn { block, clock }: Turn, inverted: &Inverted) {
        let (backwards, block) = (self.params.runs_backwards(), block as usize);
        if clock == 0 {
            *self.round_key = *self.initial_key;
        } else if clock != self.key_clock {
            round::step_key(backwards, &mut self.round_key, clock);
        }
        self.key_clock = clock;
        match clock {
            0 => self.data = round::enter(backwards, &self.cipher_input(block), &self.round_key),
            ROUNDS => {
                let result = round::leave(backwards, inverted, &self.round_key);
                self.output.push(self.mode_output(block, result));
            }
            _ => self.data = round::mix(backwards, inverted, &self.round_key),
        }
    }

    /// Steps to the batch's end, checking each value that a clock writes. `cycle` is the next one.
    fn watch(&mut self, key: &Key, batch: Batch<'_>, mut cycle: u64) -> Option<Divergence> {
        let answers: Vec<_> = reference::answers(self.params, key, batch).collect();
        loop {
            let turn = self.sequencer.linear;
            let last = self.tick();
            if let Some(turn) =
                turn.filter(|&turn| !self.agrees(key, turn, &answers[turn.block as usize]))
            {
                return Some(Divergence::new(cycle, stage_names(&self.params)[0], turn.block));
            }
            if last {
                return None;
            }
            cycle += 1;
        }
    }

    fn agrees(&self, key: &Key, turn: Turn, answer: &reference::Answer) -> bool {
        if turn.clock == ROUNDS {
            return self.output.last() == Some(&answer.output);
        }
        let states = reference::round_states(key, &answer.plaintext);
        if self.params.runs_backwards() {
            // The register holds what the inverters will turn into the encryption's state.
            let state = &states[(ROUNDS - 1 - turn.clock) as usize];
            self.data.map(|byte| DELTA_INVERSE.of(invert(byte))) == reference::shift_rows(state)
        } else {
            self.data.map(|byte| DELTA_INVERSE.of(widen(byte))) == states[turn.clock as usize]
        }
    }
}

impl Controller for AesDatapath {
    fn start(&mut self, blocks: u32) {
        self.sequencer.start(blocks);
        self.output.clear();
    }

    fn tick(&mut self) -> bool {
        let mut inverted = self.data.map(invert);
        if self.params.pipelined {
            std::mem::swap(&mut inverted, &mut self.pipeline);
        }
        if let Some(turn) = self.sequencer.linear {
            self.clock_linear(turn, &inverted);
        }
        self.sequencer.tick()
    }

    /// A stage shows the register that it reads: in clock 0, the block going in.
    fn stage(&self, index: usize) -> Option<StageState> {
        let mut state = self.sequencer.stage(index)?;
        let register = match (index, state.pass) {
            (0, 0) => self.cipher_input(state.block as usize),
            (0, _) if self.params.pipelined => self.pipeline.map(narrow),
            _ => self.data,
        };
        state.data = Some(u128::from_le_bytes(register));
        Some(state)
    }
}

impl Datapath for AesDatapath {
    fn input_block_bytes(&self) -> usize {
        16
    }

    fn set_key(&mut self, key: &Key) -> u64 {
        *self.initial_key = key.map(|byte| DELTA.of(byte));
        let mut cycles = 0;
        if self.params.runs_backwards() {
            for clock in 1..=ROUNDS {
                round::step_key(false, &mut self.initial_key, clock);
                cycles += self.params.cycles_per_round();
            }
        }
        cycles
    }

    fn load(&mut self, batch: Batch<'_>) {
        self.iv = batch.iv;
        batch.input.as_chunks().0.clone_into(&mut self.input);
    }

    fn output(&self) -> &[u8] {
        self.output.as_flattened()
    }

    fn reference(&mut self, key: &Key, batch: Batch<'_>, expected: &mut Vec<u8>) {
        expected.clear();
        expected
            .extend(reference::answers(self.params, key, batch).flat_map(|answer| answer.output));
    }

    fn locate(&mut self, key: &Key, batch: Batch<'_>) -> Option<Divergence> {
        self.set_key(key);
        self.load(batch);
        self.start(batch.blocks);
        self.watch(key, batch, 0)
    }

    /// In CBC each packet is a message of its own.
    fn streams_files(&self) -> bool {
        self.params.mode != AesMode::Cbc
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn started(params: AesParams, key: &Key, batch: Batch<'_>) -> AesDatapath {
        let mut datapath = AesDatapath::new(params);
        datapath.set_key(key);
        datapath.load(batch);
        datapath.start(batch.blocks);
        datapath
    }

    #[test]
    fn both_registers_follow_the_fips_197_example_clock_by_clock() {
        let file: Value =
            serde_json::from_str(include_str!("../../tests/engines/data/aes-cycles.json")).unwrap();
        let block =
            |text: &Value| Block::try_from(hex::decode(text.as_str().unwrap()).unwrap()).unwrap();
        for entry in [&file["entries"][0], &file["entries"][1]] {
            let params =
                AesParams { decrypt: entry["direction"] == "decrypt", ..AesParams::default() };
            let mut core =
                started(params, &block(&entry["key"]), Batch::new(1, &block(&entry["input"])));
            for clock in 0..=10 {
                assert_eq!(core.tick(), clock == 10);
                assert_eq!(*core.round_key, block(&entry["round_key"][clock]), "clock {clock}");
                assert_eq!(
                    core.data,
                    block(&entry["data_register"][clock.min(9)]),
                    "clock {clock}"
                );
            }
            assert_eq!(core.output, [block(&entry["output"])]);
        }
    }

    #[test]
    fn a_flipped_bit_is_found_in_the_next_value_written() {
        let (key, batch) = ([1; 16], Batch::new(2, &[2; 32]));
        for (decrypt, pipelined, expected) in [
            (false, false, Divergence::new(14, "round", 1)),
            (true, false, Divergence::new(14, "round", 1)),
            (true, true, Divergence::new(15, "linear", 1)),
        ] {
            let mut core =
                started(AesParams { decrypt, pipelined, ..AesParams::default() }, &key, batch);
            (0..14).for_each(|_| assert!(!core.tick()));
            core.data[5] ^= 1;
            assert_eq!(core.watch(&key, batch, 14), Some(expected));
        }
    }
}

//! The ring with data in it: the controller ends the slots, and the blocks go through the units.

use std::collections::VecDeque;

use wbsim_cipher::{Cipher, Direction};
use zeroize::Zeroizing;

use super::execute::{Flight, Units, read_bus};
use super::program::{Action, StageProgram};
use super::{FtpCore, Operation, locate};
use crate::ring::Ring;
use crate::{Batch, Controller, Datapath, Divergence, Key, StageState};

pub(super) struct FtpDatapath {
    core: FtpCore,
    ring: Ring,
    units: Units,
    programs: Vec<StageProgram>,
    input: Vec<u8>,
    blocks: u32,
    entered: u32,
    /// The oldest block first.
    flights: VecDeque<Flight>,
    output: Vec<u8>,
    /// The cipher under the key last asked for, since keys change rarely.
    reference: Option<(Zeroizing<Key>, Cipher)>,
}

impl FtpDatapath {
    pub(super) fn new(core: &FtpCore) -> Self {
        let plans = core.partition.stages.iter();
        let mut programs: Vec<_> =
            plans.map(|plan| StageProgram::new(&core.params, plan)).collect();
        for &(stage, bit) in &core.faults {
            programs[stage].cycles[0].push(Action::FlipBit(bit));
        }
        Self {
            core: core.clone(),
            ring: Ring::new(core.partition.route.clone()),
            units: Units::new(core),
            programs,
            input: Vec::new(),
            blocks: 0,
            entered: 0,
            flights: VecDeque::new(),
            output: Vec::new(),
            reference: None,
        }
    }

    /// Runs a whole batch, and shows `watch` the cycle, the action and the block after each action.
    pub(super) fn replay(
        &mut self,
        key: &Key,
        batch: Batch<'_>,
        mut watch: impl FnMut(u64, Action, &Flight),
    ) {
        self.set_key(key);
        self.load(batch);
        self.start(batch.blocks);
        let mut cycle = 0;
        while !self.step(|action, flight| watch(cycle, action, flight)) {
            cycle += 1;
        }
    }

    #[inline]
    fn step(&mut self, mut watch: impl FnMut(Action, &Flight)) -> bool {
        let (cycle, slot_ends) = (self.ring.cycle_in_slot() as usize, self.ring.is_slot_ending());
        for flight in &mut self.flights {
            let program = &self.programs[flight.stage];
            let mut run = |actions: &[Action]| {
                for &action in actions {
                    if self.units.apply(action, flight) {
                        watch(action, flight);
                    }
                }
            };
            if let Some(actions) = program.cycles.get(cycle) {
                run(actions);
            }
            if slot_ends {
                run(&program.leaving);
            }
        }
        if slot_ends {
            self.pass_on();
        }
        self.ring.tick()
    }

    /// The outer rounds of a block's first and last pass.
    fn rounds(&self) -> (u32, u32) {
        let passes = self.core.partition.route.passes;
        if self.core.params.operation == Operation::Decrypt { (passes, 1) } else { (1, passes) }
    }

    fn pass_on(&mut self) {
        let (front, ring) = (self.core.partition.route.front, self.core.partition.route.ring);
        let (_, last_round) = self.rounds();
        for flight in &mut self.flights {
            flight.stage += 1;
            if flight.stage == front + ring && flight.round != last_round {
                flight.stage = front;
                flight.round =
                    if flight.round < last_round { flight.round + 1 } else { flight.round - 1 };
            }
        }
        if let Some(done) = self.flights.front().filter(|f| f.stage == self.programs.len()) {
            let block_bytes = self.core.params.algorithm.block_bytes();
            self.output.extend_from_slice(&done.data.to_le_bytes()[..block_bytes]);
            self.flights.pop_front();
        }
        self.admit();
    }

    fn admit(&mut self) {
        let block = self.entered;
        if block == self.blocks {
            return;
        }
        let data = if self.core.partition.route.streams {
            // A counter. Past the table's end it wraps.
            let elements = self.units.elements;
            elements.pack(|j| block.wrapping_mul(elements.count).wrapping_add(j))
        } else {
            self.input.chunks(self.input_block_bytes()).nth(block as usize).map_or(0, read_bus)
        };
        let (round, product) = (self.rounds().0, Default::default());
        self.flights.push_back(Flight { block, stage: 0, round, data, product });
        self.entered += 1;
    }
}

impl Controller for FtpDatapath {
    fn start(&mut self, blocks: u32) {
        self.ring.start(blocks);
        (self.blocks, self.entered) = (self.ring.blocks(), 0);
        self.flights.clear();
        self.output.clear();
        self.admit();
    }

    fn tick(&mut self) -> bool {
        self.step(|_, _| ())
    }

    fn stage(&self, index: usize) -> Option<StageState> {
        let mut state = self.ring.stage(index)?;
        let flight = self.flights.get((state.block - self.flights.front()?.block) as usize)?;
        debug_assert_eq!(flight.stage, index, "the data is where the controller has it");
        state.data = Some(flight.data);
        Some(state)
    }
}

impl Datapath for FtpDatapath {
    fn input_block_bytes(&self) -> usize {
        if self.core.partition.route.streams { 0 } else { self.core.params.algorithm.block_bytes() }
    }

    fn set_key(&mut self, key: &Key) -> u64 {
        self.units.set_key(key)
    }

    fn load(&mut self, batch: Batch<'_>) {
        self.input.clear();
        self.input.extend_from_slice(batch.input);
    }

    fn output(&self) -> &[u8] {
        &self.output
    }

    fn reference(&mut self, key: &Key, batch: Batch<'_>, expected: &mut Vec<u8>) {
        self.reference.take_if(|(held, _)| **held != *key);
        let (_, cipher) = self
            .reference
            .get_or_insert_with(|| (Zeroizing::new(*key), self.core.reference_cipher(key)));
        expected.clear();
        let algorithm = self.core.params.algorithm;
        let direction = match self.core.params.operation {
            Operation::Encrypt => Direction::Encrypt,
            Operation::Decrypt => Direction::Decrypt,
            Operation::TableGen => {
                for value in 0..u64::from(batch.blocks) * algorithm.elements() as u64 {
                    let entry = cipher.sbox(value as u32).to_le_bytes();
                    expected.extend_from_slice(&entry[..algorithm.element_bytes()]);
                }
                return;
            }
        };
        expected.extend_from_slice(batch.input);
        expected.resize(batch.blocks as usize * algorithm.block_bytes(), 0);
        cipher.apply(direction, expected).expect("the blocks are whole");
    }

    fn locate(&mut self, key: &Key, batch: Batch<'_>) -> Option<Divergence> {
        let mut expected = Vec::new();
        self.reference(key, batch, &mut expected);
        self.replay(key, batch, |_, _, _| ());
        let mut checker = locate::Checker::new(&self.core, key, batch, &self.output, &expected);
        let mut first = None;
        self.replay(key, batch, |cycle, action, flight| {
            if first.is_none() && !checker.accepts(action, flight) {
                first = Some((cycle, flight.stage, flight.block));
            }
        });
        let (cycle, stage, block) = first?;
        Some(Divergence::new(cycle, self.core.partition.stages[stage].name(), block))
    }

    fn streams_files(&self) -> bool {
        !self.core.partition.route.streams
    }
}

//! One core with its buffers: `ibuffer_tracker`, `work_state_tracker`, `obuffer_tracker` and
//! `order_tracker`.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::sync::Arc;

use wbsim_hardware::{Controller, Core, Datapath, StageState};

use super::Flight;
use super::data::Payloads;
use crate::Chip;
use crate::chip::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WorkState {
    Idle,
    /// Changing key or cipher for this many more cycles.
    Setup(u64),
    Running,
    /// Finished, and the result is still in the core.
    Holding,
}

/// What counts a batch's cycles.
enum Machine {
    Control(Box<dyn Controller>),
    Data(Box<dyn Datapath>),
}

/// The controller of a core that has none of its own.
struct Countdown {
    design: Arc<dyn Core>,
    left: u64,
}

impl Controller for Countdown {
    fn start(&mut self, blocks: u32) {
        self.left = self.design.cost(blocks).run_cycles;
    }

    fn tick(&mut self) -> bool {
        self.left -= 1;
        self.left == 0
    }
}

pub(super) struct CoreUnit<'a> {
    kind: &'a Kind,
    output_depth: usize,
    with_data: bool,
    /// Every packet from its acceptance to its retirement: results, then the batch, then those waiting.
    pub(super) order: VecDeque<Box<Flight>>,
    pub(super) state: WorkState,
    /// Full slots of the input buffer.
    pub(super) ibuffer: u32,
    /// Of those, the packets not yet dispatched.
    pub(super) waiting: u32,
    /// Finished packets, including one that the core is holding.
    pub(super) results: usize,
    /// Cycles until the running batch has left its input slot.
    pub(super) staging: u64,
    pub(super) mode: usize,
    key: Option<NonZeroU64>,
    /// Whether the datapath has round keys.
    keyed: bool,
    /// The machine of `mode`; those of the other modes are parked once they have been needed.
    machine: Machine,
    parked: Vec<Option<Machine>>,
}

impl Machine {
    fn new(kind: &Kind, mode: usize, with_data: bool) -> Self {
        let design = &kind.modes[mode].design;
        let datapath = with_data.then(|| design.datapath()).flatten();
        let countdown = || Box::new(Countdown { design: Arc::clone(design), left: 0 }) as _;
        datapath.map_or_else(
            || Self::Control(design.controller().unwrap_or_else(countdown)),
            Self::Data,
        )
    }
}

impl<'a> CoreUnit<'a> {
    pub(super) fn new(chip: &'a Chip, core: usize, with_data: bool) -> Self {
        let kind = chip.kind(core);
        Self {
            kind,
            output_depth: chip.scheduler.output_buffer as usize,
            with_data,
            order: VecDeque::new(),
            state: WorkState::Idle,
            ibuffer: 0,
            waiting: 0,
            results: 0,
            staging: 0,
            mode: 0,
            key: None,
            keyed: false,
            machine: Machine::new(kind, 0, with_data),
            parked: kind.modes.iter().map(|_| None).collect(),
        }
    }

    pub(super) fn can_dispatch(&self) -> bool {
        self.state == WorkState::Idle && self.waiting > 0
    }

    /// The packet that the core is setting up for or running, or will take next.
    pub(super) fn current(&self) -> &Flight {
        &self.order[self.results]
    }

    /// The effect of a dispatch decided in cycle `now`. True if the batch starts in the next.
    pub(super) fn dispatch(&mut self, now: u64, payloads: Option<&Payloads<'_>>) -> bool {
        self.waiting -= 1;
        let job = self.current().job;
        let mut cycles = 0;
        if job.mode != self.mode {
            self.switch_to(job.mode);
            cycles += self.kind.switch_cycles;
        }
        let new_key = job.packet.key.is_some() && job.packet.key != self.key;
        if new_key {
            self.key = job.packet.key;
        }
        let flight = &mut self.order[self.results];
        let mut key_cycles = job.timing.key_setup;
        if let (Machine::Data(datapath), Some(payloads), Some(payload)) =
            (&mut self.machine, payloads, &mut flight.payload)
        {
            payload.key = self.key;
            // A core that has been named no key yet works under the run's own, loaded at no cost.
            if new_key || !self.keyed {
                key_cycles = datapath.set_key(&payloads.key(self.key));
                self.keyed = true;
            }
        }
        if new_key {
            cycles += key_cycles;
        }
        flight.record.setup = now + 1;
        self.state = WorkState::Setup(cycles);
        cycles == 0 && self.step_setup(now)
    }

    fn switch_to(&mut self, mode: usize) {
        let next = self.parked[mode]
            .take()
            .unwrap_or_else(|| Machine::new(self.kind, mode, self.with_data));
        self.parked[self.mode] = Some(std::mem::replace(&mut self.machine, next));
        self.mode = mode;
        self.key = None;
        self.keyed = false;
    }

    fn start(&mut self, now: u64) {
        let flight = &mut self.order[self.results];
        let timing = &flight.job.timing;
        match &mut self.machine {
            Machine::Control(controller) => controller.start(timing.blocks),
            Machine::Data(datapath) => {
                if let Some(payload) = &flight.payload {
                    datapath.load(payload.batch(timing.blocks));
                }
                datapath.start(timing.blocks);
            }
        }
        flight.record.start = now + 1;
        self.staging = timing.staging;
        self.state = WorkState::Running;
    }

    /// One cycle of a core that is setting up. True if its batch starts in the next.
    pub(super) fn step_setup(&mut self, now: u64) -> bool {
        match &mut self.state {
            WorkState::Setup(left @ 2..) => *left -= 1,
            _ => self.start(now),
        }
        self.state == WorkState::Running
    }

    /// One cycle of copying the batch out of its input slot. True once the slot is free.
    #[inline]
    pub(super) fn step_staging(&mut self) -> bool {
        self.ibuffer -= u32::from(self.staging == 1);
        self.staging = self.staging.saturating_sub(1);
        self.staging == 0
    }

    /// One cycle of a running core. True if it was the batch's last.
    #[inline(always)]
    pub(super) fn tick(&mut self) -> bool {
        match &mut self.machine {
            Machine::Control(controller) => controller.tick(),
            Machine::Data(datapath) => datapath.tick(),
        }
    }

    pub(super) fn finish(&mut self, now: u64) {
        // A controller that ends before its batch is staged must not keep the slot for ever.
        self.ibuffer -= u32::from(std::mem::take(&mut self.staging) > 0);
        let flight = &mut self.order[self.results];
        flight.record.finish = now + 1;
        if let Some(payload) = &mut flight.payload {
            payload.output = match &self.machine {
                Machine::Data(datapath) => datapath.output().to_vec(),
                Machine::Control(_) => payload.input.clone(),
            };
        }
        self.results += 1;
        self.state = WorkState::Holding;
        self.release_if_room(now);
    }

    fn release_if_room(&mut self, now: u64) {
        if self.state == WorkState::Holding && self.results <= self.output_depth {
            self.order[self.results - 1].record.released = now + 1;
            self.state = WorkState::Idle;
        }
    }

    /// The oldest result's last beat leaves in cycle `now`.
    pub(super) fn retire(&mut self, now: u64) -> Box<Flight> {
        let mut flight = self.order.pop_front().expect("a result was on the bus");
        self.results -= 1;
        flight.record.retired = now + 1;
        if self.output_depth == 0 {
            flight.record.released = now + 1;
            self.state = WorkState::Idle;
        }
        self.release_if_room(now);
        flight
    }

    /// Full slots of the output buffer; without one, whether the core holds a result.
    pub(super) fn obuffer(&self) -> usize {
        self.results.min(self.output_depth.max(1))
    }

    pub(super) fn stage(&self, index: usize) -> Option<StageState> {
        match &self.machine {
            _ if self.state != WorkState::Running => None,
            Machine::Control(controller) => controller.stage(index),
            Machine::Data(datapath) => datapath.stage(index),
        }
    }

    /// The datapath of one of the core's modes, if that has one.
    pub(super) fn datapath(&mut self, mode: usize) -> Option<&mut dyn Datapath> {
        let machine = if mode == self.mode {
            &mut self.machine
        } else {
            self.parked[mode].get_or_insert_with(|| Machine::new(self.kind, mode, self.with_data))
        };
        match machine {
            Machine::Data(datapath) => Some(&mut **datapath),
            _ => None,
        }
    }
}

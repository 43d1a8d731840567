//! The chip's registers in one cycle, for observers.

use wbsim_hardware::StageState;

use super::Flight;
use super::core::{CoreUnit, WorkState};
use crate::Chip;

/// A packet on a bus.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) core: usize,
    pub(super) beat: u64,
    pub(super) beats: u64,
}

impl Transfer {
    /// Moves one beat; true if it was the last.
    pub(super) fn step(&mut self) -> bool {
        self.beat += 1;
        self.beat == self.beats
    }
}

/// What a core spends a cycle on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// Changing key or cipher.
    Setup,
    /// Running a batch.
    Busy,
    /// Finished, but the result can go nowhere yet.
    Blocked,
    /// It has no output buffer, and its result is on the bus.
    Draining,
    /// None of these.
    Idle,
}

/// What a bus carries in one cycle.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Beat<'a> {
    /// The packet's number.
    pub packet: u64,
    /// Its core.
    pub core: usize,
    /// Which beat of the packet this is, from 0.
    pub beat: u64,
    /// At `datapath` fidelity, all the packet's bytes. This beat carries the `bus_bits` bits from
    /// bit `beat * bus_bits` on, counting from the lowest bit of byte 0.
    pub data: Option<&'a [u8]>,
}

/// The trackers of SiWB's Fig. 8, the buses and the stages. A method that takes a core panics if
/// the chip has no such core.
pub struct Trackers<'a> {
    unbuffered: bool,
    now: u64,
    cores: &'a [CoreUnit<'a>],
    input: Option<Transfer>,
    output: Option<Transfer>,
}

impl<'a> Trackers<'a> {
    pub(super) fn new(
        chip: &Chip,
        now: u64,
        cores: &'a [CoreUnit<'a>],
        input: Option<Transfer>,
        output: Option<Transfer>,
    ) -> Self {
        Self { unbuffered: chip.scheduler.output_buffer == 0, now, cores, input, output }
    }

    /// The cycle.
    pub fn cycle(&self) -> u64 {
        self.now
    }

    /// `ibuffer_tracker`: the full slots of a core's input buffer.
    pub fn ibuffer(&self, core: usize) -> u32 {
        self.cores[core].ibuffer
    }

    /// `work_state_tracker`: 0 idle, 1 loading, 2 busy or holding a result; and 3, which the paper
    /// does not have, changing key or cipher.
    pub fn work_state(&self, core: usize) -> u8 {
        match self.cores[core].state {
            WorkState::Idle => 0,
            WorkState::Running if self.cores[core].staging > 0 => 1,
            WorkState::Running | WorkState::Holding => 2,
            WorkState::Setup(_) => 3,
        }
    }

    /// `obuffer_tracker`: the full slots of a core's output buffer; without one, 1 while the core
    /// holds a result.
    pub fn obuffer(&self, core: usize) -> u32 {
        self.cores[core].obuffer() as u32
    }

    /// `order_tracker`: the sequence numbers of a core's packets, oldest first. They count from 1
    /// in the order of entry, and show from the cycle after a packet's acceptance.
    pub fn order(&self, core: usize) -> impl Iterator<Item = u64> {
        let shown = self.cores[core].order.iter().filter(|flight| flight.record.accept < self.now);
        shown.map(|flight| flight.sequence)
    }

    /// `ofifo_state`: the sequence number being retired, or 0.
    pub fn ofifo_state(&self) -> u64 {
        self.output.map_or(0, |transfer| self.cores[transfer.core].order[0].sequence)
    }

    /// What a core spends this cycle on.
    pub fn activity(&self, core: usize) -> Activity {
        let on_bus = self.output.is_some_and(|transfer| transfer.core == core);
        match self.cores[core].state {
            WorkState::Idle => Activity::Idle,
            WorkState::Setup(_) => Activity::Setup,
            WorkState::Running => Activity::Busy,
            WorkState::Holding if self.unbuffered && on_bus => Activity::Draining,
            WorkState::Holding => Activity::Blocked,
        }
    }

    /// Which of [`Chip::designs`] a core is set to.
    pub fn design(&self, core: usize) -> usize {
        self.cores[core].mode
    }

    /// What a stage of a core's present design holds.
    pub fn stage(&self, core: usize, stage: usize) -> Option<StageState> {
        self.cores[core].stage(stage)
    }

    /// What the input bus carries.
    pub fn input_bus(&self) -> Option<Beat<'a>> {
        let transfer = self.input?;
        let flight = self.cores[transfer.core].order.back()?;
        Some(beat(transfer, flight, flight.payload.as_ref().map(|payload| &payload.input[..])))
    }

    /// What the output bus carries.
    pub fn output_bus(&self) -> Option<Beat<'a>> {
        let transfer = self.output?;
        let flight = self.cores[transfer.core].order.front()?;
        Some(beat(transfer, flight, flight.payload.as_ref().map(|payload| &payload.output[..])))
    }
}

fn beat<'a>(transfer: Transfer, flight: &Flight, data: Option<&'a [u8]>) -> Beat<'a> {
    Beat { packet: flight.record.packet, core: transfer.core, beat: transfer.beat, data }
}

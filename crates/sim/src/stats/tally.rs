//! Sums over a set of packets.

use super::BacklogTally;
use crate::chip::Timing;
use crate::{Chip, Record};

#[derive(Clone, Copy, Default)]
pub(super) struct CoreTally {
    pub(super) packets: u64,
    pub(super) setup: u64,
    pub(super) busy: u64,
    pub(super) blocked: u64,
    pub(super) draining: u64,
    /// Cycles for which packets had to occupy an input slot: while loaded and while staged.
    pub(super) slot: u64,
}

pub(super) struct Tally {
    pub(super) cores: Vec<CoreTally>,
    pub(super) blocks: u64,
    /// At least `blocks`, so if this fits in 64 bits, that has not wrapped.
    pub(super) bits: u128,
    pub(super) beats_in: u64,
    pub(super) beats_out: u64,
}

impl Tally {
    pub(super) fn new(cores: usize) -> Self {
        Self {
            cores: vec![CoreTally::default(); cores],
            blocks: 0,
            bits: 0,
            beats_in: 0,
            beats_out: 0,
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, record: &Record, timing: &Timing) {
        let core = &mut self.cores[record.core as usize];
        core.packets += 1;
        core.setup += record.start - record.setup;
        core.busy += record.finish - record.start;
        core.blocked += record.unblocked() - record.finish;
        core.draining += record.released - record.unblocked();
        core.slot += timing.beats_in + timing.staging;
        self.blocks = self.blocks.wrapping_add(u64::from(record.blocks));
        self.bits += u128::from(record.bits);
        self.beats_in += timing.beats_in;
        self.beats_out += timing.beats_out;
    }

    pub(super) fn add_backlog(&mut self, chip: &Chip, number: usize, tally: BacklogTally) {
        let core = &mut self.cores[number];
        let (timing, packets) = (&chip.kind(number).modes[0].full_batch, tally.packets);
        let draining =
            if chip.scheduler.output_buffer == 0 { packets * timing.beats_out } else { 0 };
        core.packets += packets;
        core.busy += packets * timing.run;
        core.blocked += tally.held - draining;
        core.draining += draining;
        core.slot += packets * (timing.beats_in + timing.staging);
        self.blocks = self.blocks.wrapping_add(packets.wrapping_mul(timing.blocks.into()));
        self.bits += u128::from(packets) * u128::from(timing.payload_bits);
        self.beats_in += packets * timing.beats_in;
        self.beats_out += packets * timing.beats_out;
    }

    pub(super) fn packets(&self) -> u64 {
        self.cores.iter().map(|core| core.packets).sum()
    }
}

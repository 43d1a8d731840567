//! Sums over a set of packets.

use crate::chip::Timing;
use crate::{Link, Record};

#[derive(Clone, Copy, Default)]
pub(super) struct CoreTally {
    pub(super) packets: u64,
    pub(super) setup: u64,
    pub(super) busy: u64,
    pub(super) blocked: u64,
    pub(super) draining: u64,
    pub(super) beats_in: u64,
    pub(super) staging: u64,
    /// Cycles that its packets spent on the link, going in.
    pub(super) crossing: u128,
}

/// What packets took of one direction of the link.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneTally {
    pub(super) ticks: u128,
    /// A FIFO slot is held for whole cycles.
    pub(super) whole_cycles: u128,
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) cores: Vec<CoreTally>,
    pub(super) blocks: u64,
    /// At least `blocks`, so if this fits in 64 bits, that has not wrapped.
    pub(super) bits: u128,
    pub(super) beats_out: u64,
    /// The link's two directions, in and out.
    pub(super) lanes: [LaneTally; 2],
    /// The most ticks that one packet took of the link, both ways together.
    pub(super) longest_crossing: u128,
    /// Results that went through the shared buffer, and the cycles for which they had a slot there.
    pub(super) moved: u64,
    pub(super) shared_slot_cycles: u128,
}

impl Tally {
    pub(super) fn new(cores: usize) -> Self {
        Self { cores: vec![CoreTally::default(); cores], ..Self::default() }
    }

    /// Adds a packet so many times.
    #[inline(always)]
    pub(super) fn add(&mut self, record: &Record, timing: &Timing, times: u64) {
        let core = &mut self.cores[record.core as usize];
        core.packets += times;
        core.setup += (record.start - record.setup) * times;
        core.busy += (record.finish - record.start) * times;
        core.blocked += (record.unblocked() - record.finish) * times;
        core.draining += (record.released - record.unblocked()) * times;
        core.beats_in += timing.beats_in * times;
        core.staging += timing.staging * times;
        self.blocks = self.blocks.wrapping_add(u64::from(record.blocks).wrapping_mul(times));
        self.bits += u128::from(record.bits) * u128::from(times);
        self.beats_out += timing.beats_out * times;
        if let Some(moved) = record.moved {
            self.moved += times;
            self.shared_slot_cycles += u128::from(record.retired - moved) * u128::from(times);
        }
    }

    /// The same for its use of the link.
    #[inline(always)]
    pub(super) fn add_crossing(
        &mut self,
        link: &Link,
        clock_mhz: f64,
        record: &Record,
        timing: &Timing,
        times: u64,
    ) {
        let ticks = [timing.input_bits, timing.output_bits].map(|bits| link.ticks(bits, clock_mhz));
        for (lane, ticks) in self.lanes.iter_mut().zip(ticks) {
            lane.ticks += ticks * u128::from(times);
            lane.whole_cycles += ticks.div_ceil(Link::TICKS_PER_CYCLE) * u128::from(times);
        }
        self.longest_crossing = self.longest_crossing.max(ticks[0] + ticks[1]);
        self.cores[record.core as usize].crossing +=
            u128::from(record.crossed - record.picked) * u128::from(times);
    }

    pub(super) fn packets(&self) -> u64 {
        self.cores.iter().map(|core| core.packets).sum()
    }

    pub(super) fn beats_in(&self) -> u64 {
        self.cores.iter().map(|core| core.beats_in).sum()
    }
}

//! The recurrences for one core and for the output bus, which both orders of leaving share.

use std::num::NonZeroU64;

use super::link::Lane;
use crate::chip::Timing;
use crate::entrance::Job;
use crate::{Chip, Error, Record, limits};

/// A buffer whose slots are freed in the order taken, as the times at which each is free.
pub(super) struct Slots {
    /// Apart from the rest, so that the usual buffer of one slot needs no ring.
    oldest: u64,
    ring: Box<[u64]>,
    place: usize,
}

impl Slots {
    pub(super) fn new(depth: u32) -> Self {
        Self { oldest: 0, ring: vec![0; depth.saturating_sub(1) as usize].into(), place: 0 }
    }

    /// When a slot is free for the next packet.
    #[inline(always)]
    pub(super) fn free_at(&self) -> u64 {
        self.oldest
    }

    #[inline(always)]
    pub(super) fn take_until(&mut self, cycle: u64) {
        self.oldest = cycle;
        if let Some(second) = self.ring.get_mut(self.place) {
            std::mem::swap(&mut self.oldest, second);
            self.place = if self.place + 1 == self.ring.len() { 0 } else { self.place + 1 };
        }
    }
}

/// What a core is set up for, after the packets sent to it so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    mode: usize,
    key: Option<NonZeroU64>,
}

impl Context {
    /// The setup cycles of the core's next packet. A change of cipher loses the key.
    #[inline]
    pub(super) fn change_for(&mut self, chip: &Chip, job: &Job) -> u64 {
        let mut cycles = 0;
        if job.mode != self.mode {
            *self = Self { mode: job.mode, key: None };
            cycles += chip.kind(job.core).switch_cycles;
        }
        if job.packet.key.is_some() && job.packet.key != self.key {
            self.key = job.packet.key;
            cycles += job.timing.key_setup;
        }
        cycles
    }
}

/// Fills in `setup`, `start` and `finish`. `turn` is the earliest that in-order dispatch allows.
#[inline]
pub(super) fn run_batch(record: &mut Record, timing: &Timing, idle: u64, turn: u64, setup: u64) {
    record.setup = (record.loaded.max(idle) + 1).max(turn);
    record.start = record.setup + setup;
    record.finish = record.start + timing.run;
}

/// The output bus and the link behind it.
pub(super) struct Exit {
    pub(super) bus_free: u64,
    link: Option<Lane>,
}

impl Exit {
    pub(super) fn new(chip: &Chip) -> Self {
        Self { bus_free: 0, link: Lane::outward(chip) }
    }

    /// When the next result could begin to leave.
    #[inline]
    pub(super) fn free_at(&self) -> u64 {
        self.link.as_ref().map_or(self.bus_free, |link| link.fifo.free_at().max(self.bus_free))
    }

    /// Fills in `leaving`, `retired` and `delivered`.
    #[inline]
    pub(super) fn retire(&mut self, record: &mut Record, timing: &Timing) -> Result<(), Error> {
        record.leaving = record.finish.max(self.free_at());
        record.retired = record.leaving + timing.beats_out;
        record.delivered = record.retired;
        self.bus_free = record.retired;
        if let Some(link) = &mut self.link {
            record.delivered = link.cross(record.retired, timing.output_bits);
            link.fifo.take_until(record.delivered);
        }
        if record.delivered > limits::CYCLE {
            return Err(Error::TooLong { packet: record.packet });
        }
        Ok(())
    }
}

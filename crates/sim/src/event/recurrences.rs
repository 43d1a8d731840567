//! The recurrences for starting a batch and for the output bus.

use super::link::Lane;
use super::slots::Visitor;
use crate::job::Job;
use crate::{Chip, Dispatch, Error, Record, limits};

/// When batches may start.
pub(super) struct Starts {
    pub(super) in_order: bool,
    /// The earliest setup that in-order dispatch allows; otherwise 0.
    pub(super) turn: u64,
}

impl Starts {
    pub(super) fn new(chip: &Chip) -> Self {
        Self { in_order: chip.scheduler.dispatch == Dispatch::InOrder, turn: 0 }
    }

    /// Fills in `setup`, `start` and `finish`, on a core that is idle from `idle` on.
    #[inline(always)]
    pub(super) fn run_batch(&mut self, job: &Job, record: &mut Record, idle: u64) {
        record.setup = (record.loaded.max(idle) + 1).max(self.turn);
        record.start = record.setup + job.setup;
        record.finish = record.start + job.timing.run;
        if self.in_order {
            self.turn = record.start + job.timing.beats_in;
        }
    }
}

/// The output bus and the link behind it.
pub(super) struct OutputBus {
    bus_free: u64,
    link: Option<Lane>,
}

impl OutputBus {
    pub(super) fn new(chip: &Chip) -> Self {
        Self { bus_free: 0, link: Lane::new(chip, |link| link.output_fifo) }
    }

    /// When the next result could begin to leave.
    #[inline(always)]
    pub(super) fn free_at(&self) -> u64 {
        self.link.as_ref().map_or(self.bus_free, |link| link.fifo.free_at().max(self.bus_free))
    }

    /// Fills in `leaving`, `retired` and `delivered`.
    #[inline(always)]
    pub(super) fn retire(
        &mut self,
        job: &Job,
        record: &mut Record,
        leaving: u64,
    ) -> Result<(), Error> {
        record.leaving = leaving;
        record.retired = leaving + job.timing.beats_out;
        record.delivered = record.retired;
        self.bus_free = record.retired;
        if let Some(link) = &mut self.link {
            let end = link.cross(record.retired, job.timing.output_bits);
            link.fifo.take_until(end);
            record.delivered = end + link.latency;
        }
        if record.delivered > limits::CYCLE {
            return Err(Error::TooLong { packet: record.packet });
        }
        Ok(())
    }

    pub(super) fn visit(&mut self, visitor: &mut impl Visitor) {
        visitor.time(&mut self.bus_free);
        self.link.iter_mut().for_each(|link| link.visit(visitor));
    }
}

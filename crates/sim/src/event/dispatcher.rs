//! From the host's queues to a core's input buffer: the pick, the link, placement and the input bus.

use super::finishes::Finishes;
use super::link::Lane;
use super::slots::Visitor;
use crate::host::Host;
use crate::job::{Job, Picked};
use crate::policy::Placer;
use crate::{Admission, Chip, Error, NEVER, Packet, Record, limits};

/// The cores and all behind them, as the dispatcher sees them. A time is [`NEVER`] while it still
/// hangs on a decision of the recycler.
pub(super) trait Cores {
    /// When a core has an input slot for one more packet.
    fn slot_free_at(&self, core: usize) -> u64;

    /// When a core has released every packet that it has been given.
    fn released_at(&self, core: usize) -> u64;

    /// Makes the recycler's next decision, if there is one by `deadline`. A packet that is accepted
    /// at `deadline` or later cannot change it.
    fn decide_by(
        &mut self,
        deadline: u64,
        host: &mut Host<'_>,
        finishes: &mut Finishes,
    ) -> Result<bool, Error>;
}

pub(super) struct Dispatcher<'a> {
    chip: &'a Chip,
    admission: Admission,
    pub(super) placer: Placer<'a>,
    pub(super) finishes: Finishes,
    link: Option<Lane>,
    bus_free: u64,
}

impl<'a> Dispatcher<'a> {
    pub(super) fn new(chip: &'a Chip, mut placer: Placer<'a>) -> Self {
        Self {
            chip,
            admission: chip.scheduler.admission,
            finishes: Finishes::new(chip, &mut placer),
            placer,
            link: Lane::new(chip, |link| link.input_fifo),
            bus_free: 0,
        }
    }

    /// The first cycle in which the arbiter may pick again.
    #[inline(always)]
    pub(super) fn way_in_free_at(&self) -> u64 {
        self.link.as_ref().map_or(self.bus_free, |link| link.end_cycle.max(link.fifo.free_at()))
    }

    /// Gives the next packet to enter, and its times up to `loaded`. False once all have left.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        host: &mut Host<'_>,
        cores: &mut impl Cores,
        job: &mut Job,
        record: &mut Record,
    ) -> Result<bool, Error> {
        let now = self.pick(host, cores, &mut job.picked)?;
        if now == NEVER {
            return Ok(false);
        }
        let (mut crossed, admission) = (now, self.admission);
        if admission.binds_late() {
            let is_open = |core| opens_at(admission, cores, core) <= now;
            self.finishes.prepare(&mut self.placer, &mut job.picked.packet, now, is_open);
            self.placer.place_late(job, now, is_open)?;
        } else if self.link.is_some() {
            job.timing = self.chip.fit_anywhere(&job.picked.packet)?;
        }
        if let Some(link) = &mut self.link {
            crossed = link.cross(now, job.timing.input_bits) + link.latency;
        }
        let head = crossed.max(self.bus_free);
        if !admission.binds_late() {
            while cores.decide_by(head, host, &mut self.finishes)? {}
            self.finishes.prepare(&mut self.placer, &mut job.picked.packet, head, |_| true);
            self.placer.place(job, head)?;
        }
        if head > limits::CYCLE {
            return Err(Error::TooLong { packet: job.picked.packet.number });
        }
        while cores.slot_free_at(job.core) == NEVER {
            let decided = cores.decide_by(NEVER, host, &mut self.finishes)?;
            assert!(decided, "the oldest packet in the chip can always leave");
        }
        let accept = head.max(cores.slot_free_at(job.core));
        self.bus_free = accept + job.timing.beats_in;
        if let Some(link) = &mut self.link {
            link.fifo.take_until(self.bus_free);
        }
        *record = Record { picked: now, crossed, accept, loaded: self.bus_free, ..job.record() };
        host.accepted(job, record, head)?;
        Ok(true)
    }

    /// Goes forward in time until the arbiter picks a packet, and returns that cycle or [`NEVER`].
    #[inline(always)]
    fn pick(
        &mut self,
        host: &mut Host<'_>,
        cores: &mut impl Cores,
        picked: &mut Picked,
    ) -> Result<u64, Error> {
        let mut earliest = self.way_in_free_at();
        loop {
            let now = earliest.max(host.next_chance(|packet| self.may_go_at(packet, cores)));
            // A decision may free a core, or end a request of a closed loop, before `now`.
            if cores.decide_by(now, host, &mut self.finishes)? {
                continue;
            }
            if now == NEVER || host.pick(now, |packet| self.may_go(packet, cores, now), picked)? {
                return Ok(now);
            }
            earliest = now;
        }
    }

    #[inline]
    fn may_go_at(&self, packet: &Packet, cores: &impl Cores) -> u64 {
        match self.admission {
            Admission::FirstInLine => 0,
            late => self.placer.least_over_cores(packet, |core| opens_at(late, cores, core)),
        }
    }

    #[inline(always)]
    fn may_go(&self, packet: &Packet, cores: &impl Cores, now: u64) -> bool {
        let is_open = |core| opens_at(self.admission, cores, core) <= now;
        !self.admission.binds_late() || self.placer.has_open_core(packet, is_open)
    }

    pub(super) fn visit(&mut self, visitor: &mut impl Visitor) {
        visitor.time(&mut self.bus_free);
        self.link.iter_mut().for_each(|link| link.visit(visitor));
        self.finishes.visit(visitor);
    }
}

/// From when late binding may choose a core.
#[inline(always)]
fn opens_at(admission: Admission, cores: &impl Cores, core: usize) -> u64 {
    match admission {
        Admission::IdleCore => cores.released_at(core),
        _ => cores.slot_free_at(core),
    }
}

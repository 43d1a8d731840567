//! Watching a run from outside.

use std::io;
use std::ops::Range;

use crate::chip::Timing;
use crate::entrance::Job;
use crate::stats::Statistics;
use crate::{Error, Packet, Record, Trackers};

/// Receives the events of a run. An error stops the run.
pub trait Observer {
    /// A packet has been given its core, in the order of entry. Its `core` and `blocks` are set.
    fn admitted(&mut self, _packet: &Packet) -> io::Result<()> {
        Ok(())
    }

    /// A packet has left the chip, in the order of leaving.
    fn retired(&mut self, _record: &Record) -> io::Result<()> {
        Ok(())
    }

    /// The cycles to show to [`cycle`](Self::cycle). Asking for any makes the run a stepped one.
    fn watched_cycles(&self) -> Range<u64> {
        0..0
    }

    /// The chip's state in one cycle. An empty chip is shown once and then jumps to the next
    /// arrival; the last cycle shown is the one in which the run has ended.
    fn cycle(&mut self, _trackers: &Trackers<'_>) -> io::Result<()> {
        Ok(())
    }

    /// True once it needs no more packets. When all observers say so, the run may go on faster
    /// without them.
    fn has_seen_enough(&self) -> bool {
        false
    }

    /// The workload has named more tenants; `names` holds all so far, by number.
    fn tenants(&mut self, _names: &[String]) {}
}

/// Everything that listens to a model: the statistics, and any observers.
pub(crate) struct Audience<'a> {
    pub(crate) statistics: Statistics<'a>,
    observers: Vec<&'a mut dyn Observer>,
    wants_packets: bool,
    watched: Range<u64>,
    tenants_told: usize,
}

impl<'a> Audience<'a> {
    pub(crate) fn new(statistics: Statistics<'a>, observers: Vec<&'a mut dyn Observer>) -> Self {
        let windows = observers.iter().map(|observer| observer.watched_cycles());
        let windows = windows.filter(|window| !window.is_empty());
        let watched = windows.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0);
        Self {
            statistics,
            wants_packets: !observers.is_empty(),
            observers,
            watched,
            tenants_told: 0,
        }
    }

    pub(crate) fn wants_packets(&self) -> bool {
        self.wants_packets
    }

    pub(crate) fn watches_cycles(&self) -> bool {
        !self.watched.is_empty()
    }

    #[inline]
    pub(crate) fn watches(&self, cycle: u64) -> bool {
        self.watched.contains(&cycle)
    }

    /// Before each run of packets.
    pub(crate) fn prepare(&mut self, names: &[String]) {
        self.wants_packets = !self.observers.iter().all(|observer| observer.has_seen_enough());
        if names.len() > self.tenants_told {
            self.tenants_told = names.len();
            self.statistics.expect_tenants(names.len());
            self.observers.iter_mut().for_each(|observer| observer.tenants(names));
        }
    }

    /// `head` is when the packet was first in line with the bus free.
    #[inline(always)]
    pub(crate) fn admitted(&mut self, job: &Job, head: u64, accept: u64) -> Result<(), Error> {
        self.statistics.admitted(job, head, accept);
        if self.wants_packets() {
            self.tell(|observer| observer.admitted(&job.packet))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub(crate) fn retired(&mut self, record: &Record, timing: &Timing) -> Result<(), Error> {
        self.statistics.retired(record, timing);
        if self.wants_packets() { self.tell(|observer| observer.retired(record)) } else { Ok(()) }
    }

    pub(crate) fn cycle(&mut self, trackers: &Trackers<'_>) -> Result<(), Error> {
        self.tell(|observer| match observer.watched_cycles().contains(&trackers.cycle()) {
            true => observer.cycle(trackers),
            false => Ok(()),
        })
    }

    fn tell(&mut self, event: impl Fn(&mut dyn Observer) -> io::Result<()>) -> Result<(), Error> {
        for observer in &mut self.observers {
            event(*observer).map_err(Error::Observer)?;
        }
        Ok(())
    }
}

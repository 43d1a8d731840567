//! From the output buffers to the host: `ofifo_state`, the output bus, the output FIFO and the link.

use std::collections::VecDeque;

use super::Flight;
use super::core::CoreUnit;
use super::link::Wire;
use super::trackers::Transfer;
use crate::observer::Audience;
use crate::{Chip, Error, Scheduler};

pub(super) struct Recycler {
    scheduler: Scheduler,
    /// For each stream that keeps its order, the sequence number and core of its packets.
    streams: Vec<VecDeque<(u64, usize)>>,
    /// Accepted and not yet with the host.
    in_flight: usize,
    /// Finished and not yet granted the bus.
    results: usize,
    bus: Option<Transfer>,
    link: Option<Wire<Box<Flight>>>,
}

impl Recycler {
    pub(super) fn new(chip: &Chip) -> Self {
        Self {
            scheduler: chip.scheduler,
            streams: Vec::new(),
            in_flight: 0,
            results: 0,
            bus: None,
            link: Wire::new(chip, |link| link.output_fifo),
        }
    }

    pub(super) fn bus(&self) -> Option<Transfer> {
        self.bus
    }

    pub(super) fn is_empty(&self) -> bool {
        self.in_flight == 0
    }

    /// The number of the oldest packet in flight.
    pub(super) fn oldest(&self, cores: &[CoreUnit<'_>]) -> Option<u64> {
        let on_link = self.link.as_ref().and_then(Wire::oldest);
        let flights = cores.iter().filter_map(|core| core.order.front()).chain(on_link);
        flights.map(|flight| flight.record.packet).min()
    }

    pub(super) fn expect(&mut self, flight: &Flight) {
        let stream = self.scheduler.stream(flight.record.tenant);
        if self.streams.len() <= stream {
            self.streams.resize_with(stream + 1, VecDeque::new);
        }
        self.streams[stream].push_back((flight.sequence, flight.job.core));
        self.in_flight += 1;
    }

    pub(super) fn result_ready(&mut self) {
        self.results += 1;
    }

    /// Gives a free bus to the oldest result that is first at its core and first of its stream.
    #[inline]
    pub(super) fn grant(&mut self, now: u64, cores: &mut [CoreUnit<'_>]) {
        let fifo_full = self.link.as_ref().is_some_and(|link| link.free_slots == 0);
        if self.results == 0 || self.bus.is_some() || fifo_full {
            return;
        }
        let hit = |queue: &&mut VecDeque<(u64, usize)>| {
            queue.front().is_some_and(|&(sequence, core)| {
                cores[core].results > 0 && cores[core].order[0].sequence == sequence
            })
        };
        let oldest = self.streams.iter_mut().filter(hit).min_by_key(|queue| queue[0].0);
        let Some((_, core)) = oldest.and_then(VecDeque::pop_front) else { return };
        let flight = &mut cores[core].order[0];
        flight.record.leaving = now;
        self.results -= 1;
        self.bus = Some(Transfer { core, beat: 0, beats: flight.job.timing.beats_out });
        if let Some(link) = &mut self.link {
            link.free_slots -= 1;
        }
    }

    /// One cycle of the link.
    #[inline]
    pub(super) fn deliver(&mut self, now: u64, audience: &mut Audience<'_>) -> Result<(), Error> {
        let Some(link) = &mut self.link else { return Ok(()) };
        link.step();
        while let Some(mut flight) = link.across.pop_front() {
            link.free_slots += 1;
            self.in_flight -= 1;
            flight.record.delivered = now + 1;
            audience.retired(&flight.record, &flight.job.timing)?;
        }
        Ok(())
    }

    /// One beat. Returns the packet whose last beat it was.
    #[inline]
    pub(super) fn step_bus(&mut self, now: u64, cores: &mut [CoreUnit<'_>]) -> Option<Box<Flight>> {
        self.bus.take_if(Transfer::step).map(|transfer| cores[transfer.core].retire(now))
    }

    pub(super) fn send_home(
        &mut self,
        mut flight: Box<Flight>,
        audience: &mut Audience<'_>,
    ) -> Result<(), Error> {
        if let Some(link) = &mut self.link {
            let (number, bits) = (flight.record.packet, flight.job.timing.output_bits);
            flight.payload = None;
            return link.send(flight, number, bits);
        }
        self.in_flight -= 1;
        flight.record.delivered = flight.record.retired;
        audience.retired(&flight.record, &flight.job.timing)
    }
}

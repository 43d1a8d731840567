//! The cores, the shared buffer and the output bus, where a later packet can delay an earlier one.
//!
//! The bus and the shared buffer's write port are granted in order of time. Each grant frees a slot
//! or a core, and the times that waited for it then follow by recurrence.

use std::collections::VecDeque;

use super::contest::Contest;
use super::dispatcher::Cores;
use super::finishes::Finishes;
use super::flights::{Flight, Flights, Line, NOWHERE};
use super::recurrences::{OutputBus, Starts};
use super::slots::KnownSlots;
use crate::host::Host;
use crate::job::Job;
use crate::{Chip, Error, NEVER, Record, Scheduler};

struct CoreQueue {
    /// The packets that it has not begun to give up.
    packets: Line,
    /// The first of them that has no finish yet, and the one that has a finish but no release.
    untimed: usize,
    unreleased: usize,
    /// The release of the last packet that has one.
    idle: u64,
    /// When it has given up its last result.
    port_free: u64,
    input: KnownSlots,
    output: KnownSlots,
}

impl CoreQueue {
    #[inline(always)]
    fn release(&mut self, cycle: u64, record: &mut Record) {
        (record.released, self.idle, self.unreleased) = (cycle, cycle, NOWHERE);
    }
}

pub(super) struct Recycler {
    scheduler: Scheduler,
    flights: Flights,
    cores: Vec<CoreQueue>,
    starts: Starts,
    /// With in-order dispatch, the cores of the packets not yet timed.
    dispatch_queue: VecDeque<usize>,
    /// The packets of each stream that keeps its order.
    streams: Vec<Line>,
    output_bus: OutputBus,
    for_bus: Contest,
    for_shared_buffer: Contest,
    write_port_free: u64,
    shared_slots: KnownSlots,
    /// When the bus or the write port is next granted.
    next_grant: u64,
}

impl Recycler {
    pub(super) fn new(chip: &Chip) -> Self {
        let scheduler = chip.scheduler;
        let core = |_| CoreQueue {
            packets: Line::EMPTY,
            untimed: NOWHERE,
            unreleased: NOWHERE,
            idle: 0,
            port_free: 0,
            input: KnownSlots::new(scheduler.input_buffer),
            output: KnownSlots::new(scheduler.output_buffer),
        };
        Self {
            scheduler,
            flights: Flights::default(),
            cores: (0..chip.core_count()).map(core).collect(),
            starts: Starts::new(chip),
            dispatch_queue: VecDeque::new(),
            streams: Vec::new(),
            output_bus: OutputBus::new(chip),
            for_bus: Contest::new(),
            for_shared_buffer: Contest::new(),
            write_port_free: 0,
            shared_slots: KnownSlots::new(scheduler.shared_output_buffer),
            next_grant: NEVER,
        }
    }

    /// Takes a packet that has its times up to `loaded`, and leaves a spare flight.
    #[inline(always)]
    pub(super) fn take(&mut self, flight: &mut Box<Flight>, finishes: &mut Finishes) {
        let (core, stream) = (flight.job.core, self.scheduler.stream(flight.record.tenant));
        let place = self.flights.add(flight, stream);
        if self.streams.len() <= stream {
            self.streams.resize(stream + 1, Line::EMPTY);
        }
        self.streams[stream].join(place, &mut self.flights, |last| &mut last.next_in_stream);
        let queue = &mut self.cores[core];
        queue.packets.join(place, &mut self.flights, |last| &mut last.next_at_core);
        queue.input.take();
        if queue.untimed == NOWHERE {
            queue.untimed = place;
        }
        if self.starts.in_order {
            self.dispatch_queue.push_back(core);
        }
        self.time_what_can_be(core, finishes);
        self.find_next_grant();
    }

    /// Follows up a change at one core.
    #[inline(always)]
    fn time_what_can_be(&mut self, core: usize, finishes: &mut Finishes) {
        if self.starts.in_order {
            return self.time_in_order(finishes);
        }
        while self.time_next(core, finishes) {}
    }

    #[inline(never)]
    fn time_in_order(&mut self, finishes: &mut Finishes) {
        while let Some(&next) = self.dispatch_queue.front()
            && self.time_next(next, finishes)
        {
            self.dispatch_queue.pop_front();
        }
    }

    /// Times a core's next packet, if it has one and it is known when the core is idle.
    #[inline(always)]
    fn time_next(&mut self, core: usize, finishes: &mut Finishes) -> bool {
        let queue = &mut self.cores[core];
        let place = queue.untimed;
        if place == NOWHERE || queue.unreleased != NOWHERE {
            return false;
        }
        let Flight { job, record, next_at_core, .. } = &mut *self.flights.at[place];
        self.starts.run_batch(job, record, queue.idle);
        queue.input.give_back(record.start + job.timing.staging);
        (queue.untimed, queue.unreleased) = (*next_at_core, place);
        if queue.output.free_at() != NEVER {
            queue.release(record.finish.max(queue.output.free_at()), record);
            queue.output.take();
        }
        finishes.add(record.finish, core);
        if queue.packets.first == place {
            let port_free = queue.port_free;
            self.offer(place, port_free);
        }
        true
    }

    /// Puts a core's oldest result, which is timed, up for the bus and the shared buffer.
    #[inline(always)]
    fn offer(&mut self, place: usize, port_free: u64) {
        let flight = &mut self.flights.at[place];
        flight.ready = flight.record.finish.max(port_free);
        if self.scheduler.shared_output_buffer > 0 {
            self.for_shared_buffer.enter((flight.entry, place), flight.ready);
        }
        if self.streams[flight.stream].first == place {
            self.for_bus.enter((flight.entry, place), flight.ready);
        }
    }

    /// A core gives up its oldest result, whose last beat has left it at `end`.
    #[inline(always)]
    fn give_up(&mut self, place: usize, end: u64, finishes: &mut Finishes) {
        let Flight { job: Job { core, .. }, next_at_core, .. } = *self.flights.at[place];
        let queue = &mut self.cores[core];
        (queue.packets.first, queue.port_free) = (next_at_core, end);
        // A result that the core still holds takes the slot or, without a buffer, is this one.
        match self.flights.at.get_mut(queue.unreleased) {
            Some(held) => queue.release(held.record.finish.max(end), &mut held.record),
            None => queue.output.give_back(end),
        }
        if next_at_core != queue.untimed {
            self.offer(next_at_core, end);
        }
        self.time_what_can_be(core, finishes);
    }

    /// Makes the decision that is due in `next_grant`.
    #[inline(never)]
    fn grant(&mut self, host: &mut Host<'_>, finishes: &mut Finishes) -> Result<(), Error> {
        let (now, has_shared_buffer) = (self.next_grant, self.scheduler.shared_output_buffer > 0);
        // Within a cycle, the bus chooses first.
        if !has_shared_buffer || self.for_bus.next_time(self.output_bus.free_at()) == now {
            self.grant_bus(now, host, finishes)?;
        } else {
            self.grant_write_port(now, finishes);
        }
        if has_shared_buffer {
            self.for_bus.drop_the_gone(self.flights.stands());
            self.for_shared_buffer.drop_the_gone(self.flights.stands());
        }
        self.find_next_grant();
        Ok(())
    }

    #[inline(always)]
    fn grant_bus(
        &mut self,
        now: u64,
        host: &mut Host<'_>,
        finishes: &mut Finishes,
    ) -> Result<(), Error> {
        let place = self.for_bus.winner(now, self.flights.stands());
        let Flight { job, record, ready, stream, next_in_stream, .. } =
            &mut *self.flights.at[place];
        *ready = NEVER;
        self.output_bus.retire(job, record, now)?;
        let (retired, was_moved, next) = (record.retired, record.moved.is_some(), *next_in_stream);
        self.streams[*stream].first = next;
        if let Some(flight) = self.flights.at.get(next).filter(|flight| flight.ready != NEVER) {
            self.for_bus.enter((flight.entry, next), flight.ready);
        }
        if was_moved {
            self.shared_slots.give_back(retired);
        } else {
            self.give_up(place, retired, finishes);
        }
        self.flights.remove(place);
        let flight = &self.flights.at[place];
        host.delivered(&flight.job, &flight.record)
    }

    #[inline(never)]
    fn grant_write_port(&mut self, now: u64, finishes: &mut Finishes) {
        let place = self.for_shared_buffer.winner(now, self.flights.stands());
        let flight = &mut self.flights.at[place];
        let end = now + flight.job.timing.beats_out;
        (flight.record.moved, flight.ready) = (Some(now), end);
        self.write_port_free = end;
        self.shared_slots.take();
        if self.streams[flight.stream].first == place {
            self.for_bus.enter((flight.entry, place), end);
        }
        self.give_up(place, end, finishes);
    }

    #[inline(always)]
    fn find_next_grant(&mut self) {
        self.next_grant = self.for_bus.next_time(self.output_bus.free_at());
        if self.shared_slots.free_at() != NEVER {
            let free = self.shared_slots.free_at().max(self.write_port_free);
            self.next_grant = self.next_grant.min(self.for_shared_buffer.next_time(free));
        }
    }
}

impl Cores for Recycler {
    #[inline(always)]
    fn slot_free_at(&self, core: usize) -> u64 {
        self.cores[core].input.free_at()
    }

    #[inline(always)]
    fn released_at(&self, core: usize) -> u64 {
        let queue = &self.cores[core];
        if (queue.untimed, queue.unreleased) == (NOWHERE, NOWHERE) { queue.idle } else { NEVER }
    }

    #[inline(always)]
    fn decide_by(
        &mut self,
        deadline: u64,
        host: &mut Host<'_>,
        finishes: &mut Finishes,
    ) -> Result<bool, Error> {
        if self.next_grant > deadline.min(NEVER - 1) {
            return Ok(false);
        }
        self.grant(host, finishes).map(|()| true)
    }
}

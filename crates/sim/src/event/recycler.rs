//! The cores, the shared buffer and the output bus, where a later packet can delay an earlier one.
//!
//! The bus and the shared buffer's write port are granted in order of time. Each grant frees a slot
//! or a core, and the times that waited for it then follow by recurrence.

use std::collections::VecDeque;

use super::contest::{Contest, Ticket};
use super::dispatcher::Cores;
use super::finishes::Finishes;
use super::recurrences::{OutputBus, Starts};
use crate::host::Host;
use crate::job::Job;
use crate::{Chip, Error, NEVER, Record, Scheduler};

/// A packet between its acceptance and its grant of the output bus.
#[derive(Default)]
struct Flight {
    /// Its place in the order of entry.
    entry: u64,
    /// From when it can be given up by its core, or leave the shared buffer. [`NEVER`] until it is
    /// the oldest at its core, and again once it has left.
    ready: u64,
    job: Job,
    record: Record,
}

struct CoreQueue {
    /// The packets that it has not begun to give up, oldest first, as places in `flights`.
    packets: VecDeque<u32>,
    /// How many of them have their finish, and how many of those their release.
    timed: usize,
    released: usize,
    /// The release of the last packet that has one.
    idle: u64,
    /// When it has given up its last result.
    port_free: u64,
    /// When slots are free, for the slots whose time is known.
    input_free: VecDeque<u64>,
    output_free: VecDeque<u64>,
}

pub(super) struct Recycler {
    scheduler: Scheduler,
    flights: Vec<Flight>,
    unused_flights: Vec<u32>,
    entries: u64,
    cores: Vec<CoreQueue>,
    starts: Starts,
    /// With in-order dispatch, the cores of the packets not yet timed.
    dispatch_queue: VecDeque<usize>,
    /// The packets of each stream that keeps its order, oldest first.
    streams: Vec<VecDeque<u32>>,
    output_bus: OutputBus,
    for_bus: Contest,
    for_shared_buffer: Contest,
    write_port_free: u64,
    shared_slots_free: VecDeque<u64>,
    /// When the bus and the write port are next granted; `None` after a change.
    next_grants: Option<(u64, u64)>,
}

fn stands(flights: &[Flight]) -> impl Fn(Ticket, u64) -> bool {
    |(entry, place), ready| {
        let flight = &flights[place as usize];
        (flight.entry, flight.ready) == (entry, ready)
    }
}

impl Recycler {
    pub(super) fn new(chip: &Chip) -> Self {
        let scheduler = chip.scheduler;
        let free_slots = |depth: u32| VecDeque::from(vec![0; depth as usize]);
        let core = |_| CoreQueue {
            packets: VecDeque::new(),
            timed: 0,
            released: 0,
            idle: 0,
            port_free: 0,
            input_free: free_slots(scheduler.input_buffer),
            output_free: free_slots(scheduler.output_buffer),
        };
        Self {
            scheduler,
            flights: Vec::new(),
            unused_flights: Vec::new(),
            entries: 0,
            cores: (0..chip.core_count()).map(core).collect(),
            starts: Starts::new(chip),
            dispatch_queue: VecDeque::new(),
            streams: Vec::new(),
            output_bus: OutputBus::new(chip),
            for_bus: Contest::default(),
            for_shared_buffer: Contest::default(),
            write_port_free: 0,
            shared_slots_free: free_slots(scheduler.shared_output_buffer),
            next_grants: None,
        }
    }

    /// Takes a packet that has its times up to `loaded`.
    #[inline(always)]
    pub(super) fn take(&mut self, job: &Job, record: &Record, finishes: &mut Finishes) {
        let (core, stream) = (job.core, self.scheduler.stream(record.tenant));
        let place = self.unused_flights.pop().unwrap_or_else(|| {
            self.flights.push(Flight::default());
            self.flights.len() as u32 - 1
        });
        let flight = &mut self.flights[place as usize];
        (flight.entry, flight.ready) = (self.entries, NEVER);
        flight.job = *job;
        flight.record = *record;
        self.entries += 1;
        if self.streams.len() <= stream {
            self.streams.resize_with(stream + 1, VecDeque::new);
        }
        self.streams[stream].push_back(place);
        self.cores[core].packets.push_back(place);
        self.cores[core].input_free.pop_front();
        if self.starts.in_order {
            self.dispatch_queue.push_back(core);
        }
        self.time_what_can_be(core, finishes);
    }

    /// Follows up a change at one core.
    fn time_what_can_be(&mut self, core: usize, finishes: &mut Finishes) {
        if !self.starts.in_order {
            while self.time_next(core, finishes) {}
        }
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
        if queue.released < queue.timed || queue.timed == queue.packets.len() {
            return false;
        }
        let Flight { job, record, .. } = &mut self.flights[queue.packets[queue.timed] as usize];
        self.starts.run_batch(job, record, queue.idle);
        queue.input_free.push_back(record.start + job.timing.staging);
        finishes.add(record.finish, core);
        queue.timed += 1;
        self.release_if_slot_known(core);
        if self.cores[core].timed == 1 {
            self.offer_oldest(core);
        }
        true
    }

    #[inline(always)]
    fn release_if_slot_known(&mut self, core: usize) {
        let queue = &mut self.cores[core];
        if queue.released < queue.timed
            && let Some(slot_free) = queue.output_free.pop_front()
        {
            let record = &mut self.flights[queue.packets[queue.released] as usize].record;
            record.released = record.finish.max(slot_free);
            queue.idle = record.released;
            queue.released += 1;
        }
    }

    /// Puts a core's oldest result, which is timed, up for the bus and the shared buffer.
    #[inline(always)]
    fn offer_oldest(&mut self, core: usize) {
        let place = self.cores[core].packets[0];
        let flight = &mut self.flights[place as usize];
        flight.ready = flight.record.finish.max(self.cores[core].port_free);
        if self.scheduler.shared_output_buffer > 0 {
            self.for_shared_buffer.enter((flight.entry, place), flight.ready);
            self.next_grants = None;
        }
        self.offer_to_bus(place);
    }

    #[inline(always)]
    fn offer_to_bus(&mut self, place: u32) {
        let flight = &self.flights[place as usize];
        let stream = &self.streams[self.scheduler.stream(flight.record.tenant)];
        if flight.ready != NEVER && stream.front() == Some(&place) {
            self.for_bus.enter((flight.entry, place), flight.ready);
            self.next_grants = None;
        }
    }

    /// A core gives up its oldest result, whose last beat has left it at `end`.
    #[inline(always)]
    fn give_up_oldest(&mut self, core: usize, end: u64, finishes: &mut Finishes) {
        let queue = &mut self.cores[core];
        let place = queue.packets.pop_front().expect("the core had a result");
        queue.timed -= 1;
        queue.port_free = end;
        if self.scheduler.output_buffer == 0 {
            self.flights[place as usize].record.released = end;
            queue.idle = end;
        } else {
            queue.released -= 1;
            queue.output_free.push_back(end);
            self.release_if_slot_known(core);
        }
        if self.cores[core].timed > 0 {
            self.offer_oldest(core);
        }
        self.time_what_can_be(core, finishes);
    }

    fn grant_bus(
        &mut self,
        now: u64,
        host: &mut Host<'_>,
        finishes: &mut Finishes,
    ) -> Result<(), Error> {
        let (_, place) = self.for_bus.winner(now, stands(&self.flights));
        let Flight { job, record, ready, .. } = &mut self.flights[place as usize];
        *ready = NEVER;
        self.output_bus.retire(job, record, now)?;
        let (core, retired, was_moved) = (job.core, record.retired, record.moved.is_some());
        let stream = &mut self.streams[self.scheduler.stream(record.tenant)];
        stream.pop_front();
        if let Some(&next) = stream.front() {
            self.offer_to_bus(next);
        }
        if was_moved {
            self.shared_slots_free.push_back(retired);
        } else {
            self.give_up_oldest(core, retired, finishes);
        }
        self.unused_flights.push(place);
        let flight = &self.flights[place as usize];
        host.delivered(&flight.job, &flight.record)
    }

    fn grant_write_port(&mut self, now: u64, finishes: &mut Finishes) {
        let (_, place) = self.for_shared_buffer.winner(now, stands(&self.flights));
        let flight = &mut self.flights[place as usize];
        let (core, end) = (flight.job.core, now + flight.job.timing.beats_out);
        (flight.record.moved, flight.ready) = (Some(now), end);
        self.write_port_free = end;
        self.shared_slots_free.pop_front();
        self.offer_to_bus(place);
        self.give_up_oldest(core, end, finishes);
    }

    fn find_next_grants(&mut self) -> (u64, u64) {
        let bus = self.for_bus.next_time(self.output_bus.free_at(), stands(&self.flights));
        let free =
            self.shared_slots_free.front().map_or(NEVER, |&slot| slot.max(self.write_port_free));
        (bus, self.for_shared_buffer.next_time(free, stands(&self.flights)))
    }
}

impl Cores for Recycler {
    #[inline(always)]
    fn slot_free_at(&self, core: usize) -> u64 {
        self.cores[core].input_free.front().copied().unwrap_or(NEVER)
    }

    #[inline(always)]
    fn released_at(&self, core: usize) -> u64 {
        let queue = &self.cores[core];
        if queue.released == queue.packets.len() { queue.idle } else { NEVER }
    }

    #[inline(always)]
    fn decide_by(
        &mut self,
        deadline: u64,
        host: &mut Host<'_>,
        finishes: &mut Finishes,
    ) -> Result<bool, Error> {
        let (bus, write_port) = self.next_grants.unwrap_or_else(|| self.find_next_grants());
        if bus.min(write_port) > deadline.min(NEVER - 1) {
            self.next_grants = Some((bus, write_port));
            return Ok(false);
        }
        self.next_grants = None;
        // Within a cycle, the bus chooses first.
        if bus <= write_port {
            self.grant_bus(bus, host, finishes)?;
        } else {
            self.grant_write_port(write_port, finishes);
        }
        Ok(true)
    }
}

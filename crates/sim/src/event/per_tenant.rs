//! Order kept only per tenant. A later packet can take the output bus first and so delay an earlier
//! one, so the bus is granted in order of time; all else still follows by recurrence.
//!
//! A grant is safe once no packet yet to be timed could finish by then. Such a packet waits either
//! for its own turn at the entrance, or for a grant that is no earlier than this one.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::front::Front;
use super::recurrences::{Context, Exit, run_batch};
use crate::chip::Timing;
use crate::intake::Intake;
use crate::observer::Audience;
use crate::{Chip, Dispatch, Error, Packet, Record};

struct Flight {
    /// Its place in the order of entry.
    entry: u64,
    stream: usize,
    setup: u64,
    timing: Timing,
    record: Record,
}

struct CoreQueue {
    /// Accepted and not yet granted the bus, oldest first.
    flights: VecDeque<Flight>,
    /// How many of them have their finish, and how many of those their release.
    timed: usize,
    released: usize,
    /// The release of the last packet that has one.
    idle: u64,
    /// When slots are free, for the slots whose time is known.
    input_free: VecDeque<u64>,
    output_free: VecDeque<u64>,
    context: Context,
    offered: bool,
}

struct Model<'a> {
    chip: &'a Chip,
    front: Front<'a>,
    exit: Exit,
    cores: Vec<CoreQueue>,
    /// For each tenant, the entry and the core of its packets in the chip.
    streams: Vec<VecDeque<(u64, usize)>>,
    /// Cores whose oldest result is next of its tenant: by finish, and once finished by entry.
    by_finish: BinaryHeap<Reverse<(u64, usize)>>,
    by_entry: BinaryHeap<Reverse<(u64, usize)>>,
    /// With in-order dispatch, the cores of the packets not yet timed.
    dispatch_queue: VecDeque<usize>,
    turn: u64,
    entries: u64,
}

pub(super) fn run<'a>(
    chip: &'a Chip,
    mut intake: Intake<'_>,
    front: Front<'a>,
    audience: &mut Audience<'_>,
) -> Result<(), Error> {
    let core_queue = |_| CoreQueue {
        flights: VecDeque::new(),
        timed: 0,
        released: 0,
        idle: 0,
        input_free: vec![0; chip.scheduler.input_buffer as usize].into(),
        output_free: vec![0; chip.scheduler.output_buffer as usize].into(),
        context: Context::default(),
        offered: false,
    };
    let mut model = Model {
        chip,
        front,
        exit: Exit::new(chip),
        cores: (0..chip.core_count()).map(core_queue).collect(),
        streams: Vec::new(),
        by_finish: BinaryHeap::new(),
        by_entry: BinaryHeap::new(),
        dispatch_queue: VecDeque::new(),
        turn: 0,
        entries: 0,
    };
    while let Some(packet) = intake.next(audience)? {
        model.enter(packet, audience)?;
    }
    while model.grant_until(u64::MAX, audience)? {}
    Ok(())
}

impl Model<'_> {
    fn enter(&mut self, packet: Packet, audience: &mut Audience<'_>) -> Result<(), Error> {
        let head = self.front.head(packet)?;
        if head > crate::limits::CYCLE {
            return Err(Error::TooLong { packet: packet.number });
        }
        while self.grant_until(head, audience)? {}
        let job = self.front.admit(packet, head)?;
        let slot_free = loop {
            if let Some(cycle) = self.cores[job.core].input_free.pop_front() {
                break cycle;
            }
            let granted = self.grant_until(u64::MAX, audience)?;
            assert!(granted, "the oldest packet in the chip can always leave");
        };
        let mut record = job.record();
        record.accept = head.max(slot_free);
        record.loaded = record.accept + job.timing.beats_in;
        self.front.loaded(record.loaded);
        audience.admitted(&job, head, record.accept)?;

        let stream = self.chip.scheduler.stream(packet.tenant);
        if self.streams.len() <= stream {
            self.streams.resize_with(stream + 1, VecDeque::new);
        }
        self.streams[stream].push_back((self.entries, job.core));
        let queue = &mut self.cores[job.core];
        let setup = queue.context.change_for(self.chip, &job);
        queue.flights.push_back(Flight {
            entry: self.entries,
            stream,
            setup,
            timing: job.timing,
            record,
        });
        self.entries += 1;
        if self.chip.scheduler.dispatch == Dispatch::InOrder {
            self.dispatch_queue.push_back(job.core);
        }
        self.time_what_can_be(job.core);
        Ok(())
    }

    /// Follows up a change at one core.
    fn time_what_can_be(&mut self, core: usize) {
        if self.chip.scheduler.dispatch == Dispatch::OutOfOrder {
            while self.time_next(core) {}
            return;
        }
        while let Some(&next) = self.dispatch_queue.front()
            && self.time_next(next)
        {
            self.dispatch_queue.pop_front();
        }
    }

    /// Times a core's next packet, if it has one and it is known when the core is idle.
    fn time_next(&mut self, core: usize) -> bool {
        let queue = &mut self.cores[core];
        if queue.released < queue.timed || queue.timed == queue.flights.len() {
            return false;
        }
        let Flight { record, timing, setup, .. } = &mut queue.flights[queue.timed];
        run_batch(record, timing, queue.idle, self.turn, *setup);
        if self.chip.scheduler.dispatch == Dispatch::InOrder {
            self.turn = record.start + timing.beats_in;
        }
        queue.input_free.push_back(record.start + timing.staging);
        self.front.will_finish(core, record.finish);
        queue.timed += 1;
        queue.release_if_slot_known();
        self.offer(core);
        true
    }

    /// Puts a core's oldest result up for the bus, if it is timed and next of its tenant.
    fn offer(&mut self, core: usize) {
        let queue = &mut self.cores[core];
        if let Some(oldest) = queue.flights.front()
            && queue.timed > 0
            && !queue.offered
            && self.streams[oldest.stream].front() == Some(&(oldest.entry, core))
        {
            queue.offered = true;
            self.by_finish.push(Reverse((oldest.record.finish, core)));
        }
    }

    /// Makes the next grant if it falls by `deadline`.
    fn grant_until(&mut self, deadline: u64, audience: &mut Audience<'_>) -> Result<bool, Error> {
        let mut now = self.exit.free_at();
        if self.by_entry.is_empty() {
            let Some(&Reverse((finish, _))) = self.by_finish.peek() else { return Ok(false) };
            now = now.max(finish);
        }
        if now > deadline {
            return Ok(false);
        }
        while let Some(&Reverse((finish, core))) = self.by_finish.peek()
            && finish <= now
        {
            self.by_finish.pop();
            self.by_entry.push(Reverse((self.cores[core].flights[0].entry, core)));
        }
        let Reverse((_, core)) = self.by_entry.pop().expect("a result has finished by now");
        self.retire(core, audience)?;
        Ok(true)
    }

    fn retire(&mut self, core: usize, audience: &mut Audience<'_>) -> Result<(), Error> {
        let queue = &mut self.cores[core];
        let mut flight = queue.flights.pop_front().expect("an offered core has a result");
        self.exit.retire(&mut flight.record, &flight.timing)?;
        queue.offered = false;
        queue.timed -= 1;
        if self.chip.scheduler.output_buffer == 0 {
            flight.record.released = flight.record.retired;
            queue.idle = flight.record.retired;
        } else {
            queue.released -= 1;
            queue.output_free.push_back(flight.record.retired);
            queue.release_if_slot_known();
        }
        self.streams[flight.stream].pop_front();
        self.time_what_can_be(core);
        self.offer(core);
        if let Some(&(_, next)) = self.streams[flight.stream].front() {
            self.offer(next);
        }
        audience.retired(&flight.record, &flight.timing)
    }
}

impl CoreQueue {
    fn release_if_slot_known(&mut self) {
        if self.released < self.timed
            && let Some(slot_free) = self.output_free.pop_front()
        {
            let record = &mut self.flights[self.released].record;
            record.released = record.finish.max(slot_free);
            self.idle = record.released;
            self.released += 1;
        }
    }
}

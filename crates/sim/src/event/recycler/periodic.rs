//! The recycler's state, for finding and skipping periods. It includes the packets in its care,
//! from which its lines and contests follow.

use super::Recycler;
use super::flights::{Flight, NOWHERE};
use crate::event::dispatcher::Dispatcher;
use crate::event::link::Lane;
use crate::event::period::{PeriodFinder, Periodic};
use crate::event::slots::Visitor;
use crate::host::Host;
use crate::job::{Job, Times};
use crate::{Error, NEVER};

impl Recycler {
    /// As [`take`](Self::take), for a packet that may complete a period.
    #[inline(never)]
    pub(in crate::event) fn take_and_watch(
        &mut self,
        job: &mut Box<Job>,
        finder: &mut PeriodFinder,
        dispatcher: &mut Dispatcher<'_>,
        host: &mut Host<'_>,
    ) -> Result<(), Error> {
        let (entered, mut delivered) = (**job, std::mem::take(&mut self.delivered));
        self.take(job, &mut dispatcher.finishes);
        finder.watch(&entered, &delivered, dispatcher, self, host)?;
        delivered.clear();
        (self.delivered, self.to_copy) = (delivered, self.flights.count());
        Ok(())
    }

    #[cold]
    pub(super) fn copy_delivered(&mut self, place: usize) {
        self.delivered.push(*self.flights.at[place].job);
        self.to_copy -= 1;
    }

    fn for_each_flight(&mut self, mut act: impl FnMut(&mut Flight)) {
        for stream in &self.streams {
            let mut place = stream.first;
            while place != NOWHERE {
                act(&mut self.flights.at[place]);
                place = self.flights.at[place].next_in_stream;
            }
        }
    }
}

fn visit_job(job: &mut Job, visitor: &mut impl Visitor) {
    let numbers = [job.picked.owner, job.core, job.mode].map(|number| number as u64);
    let sizes = [job.timing.blocks.into(), job.setup, job.ends_request().into()];
    numbers.into_iter().chain(sizes).for_each(|value| visitor.value(value));
    let Times {
        picked, crossed, head, accept, loaded, setup, start, finish, released, moved, ..
    } = &mut job.times;
    for time in [picked, crossed, head, accept, loaded, setup, start, finish, released] {
        visitor.time(time);
    }
    visitor.time(moved.as_mut().unwrap_or(&mut { NEVER }));
}

impl Periodic for Recycler {
    fn packets_held(&self) -> u64 {
        self.flights.count() as u64
    }

    fn oldest_pick(&self) -> u64 {
        let firsts = self.streams.iter().filter_map(|stream| self.flights.at.get(stream.first));
        firsts.map(|first| first.job.times.picked).fold(NEVER, u64::min)
    }

    fn output_lane(&mut self) -> Option<&mut Lane> {
        self.output_bus.link.as_mut()
    }

    fn visit(&mut self, visitor: &mut impl Visitor) {
        self.starts.visit(visitor);
        self.output_bus.visit(visitor);
        visitor.time(&mut self.write_port_free);
        self.shared_slots.visit(visitor);
        for core in &mut self.cores {
            visitor.time(&mut core.idle);
            visitor.time(&mut core.port_free);
            core.input.visit(visitor);
            core.output.visit(visitor);
        }
        self.for_each_flight(|flight| {
            visitor.time(&mut flight.ready);
            visit_job(&mut flight.job, visitor);
        });
    }

    fn skipped(&mut self, packets: u64, cycles: u64) {
        self.for_each_flight(|flight| flight.job.picked.packet.number += packets);
        self.for_bus.delay(cycles);
        self.for_shared_buffer.delay(cycles);
        self.find_next_grant();
    }
}

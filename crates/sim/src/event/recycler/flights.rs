//! The packets in the recycler's care, and the lines in which they stand.

use crate::NEVER;
use crate::job::Job;

/// A place in [`Flights`] at which there is never a flight.
pub(super) const NOWHERE: usize = usize::MAX;

/// A packet between its acceptance and its grant of the output bus.
#[derive(Default)]
pub(super) struct Flight {
    /// Its place in the order of entry.
    pub(super) entry: u64,
    /// From when it can be given up by its core, or leave the shared buffer. [`NEVER`] until it is
    /// the oldest at its core.
    pub(super) ready: u64,
    pub(super) stream: usize,
    pub(super) next_at_core: usize,
    pub(super) next_in_stream: usize,
    pub(super) job: Box<Job>,
}

#[derive(Default)]
pub(super) struct Flights {
    pub(super) at: Vec<Flight>,
    unused: Vec<usize>,
    entries: u64,
}

impl Flights {
    pub(super) fn count(&self) -> usize {
        self.at.len() - self.unused.len()
    }

    /// A place for the next flight.
    #[inline(always)]
    pub(super) fn vacancy(&mut self) -> usize {
        self.unused.pop().unwrap_or_else(|| {
            self.at.push(Flight::default());
            self.at.len() - 1
        })
    }

    /// Takes a job, and leaves a spare one.
    #[inline(always)]
    pub(super) fn add(&mut self, job: &mut Box<Job>, place: usize, stream: usize) {
        let flight = &mut self.at[place];
        (flight.entry, flight.ready, flight.stream) = (self.entries, NEVER, stream);
        (flight.next_at_core, flight.next_in_stream) = (NOWHERE, NOWHERE);
        std::mem::swap(job, &mut flight.job);
        self.entries += 1;
    }

    /// The flight stays readable until the next is added.
    #[inline(always)]
    pub(super) fn remove(&mut self, place: usize) {
        self.unused.push(place);
    }
}

/// Flights that each name the next.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) first: usize,
    last: usize,
}

impl Line {
    pub(super) const EMPTY: Self = Self { first: NOWHERE, last: NOWHERE };

    /// `next` is the field by which this line is linked.
    #[inline(always)]
    pub(super) fn join(
        &mut self,
        place: usize,
        flights: &mut Flights,
        next: impl Fn(&mut Flight) -> &mut usize,
    ) {
        match self.first {
            NOWHERE => self.first = place,
            _ => *next(&mut flights.at[self.last]) = place,
        }
        self.last = place;
    }
}

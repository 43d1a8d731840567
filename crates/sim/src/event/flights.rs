//! The packets in the recycler's care, and the lines in which they stand.

use super::contest::Ticket;
use crate::job::Job;
use crate::{NEVER, Record};

/// A place in [`Flights`] at which there is never a flight.
pub(super) const NOWHERE: usize = usize::MAX;

/// A packet between its acceptance and its grant of the output bus.
#[derive(Default)]
pub(super) struct Flight {
    /// Its place in the order of entry.
    pub(super) entry: u64,
    /// From when it can be given up by its core, or leave the shared buffer. [`NEVER`] until it is
    /// the oldest at its core, and again once it has left.
    pub(super) ready: u64,
    pub(super) stream: usize,
    pub(super) next_at_core: usize,
    pub(super) next_in_stream: usize,
    pub(super) job: Job,
    pub(super) record: Record,
}

#[derive(Default)]
pub(super) struct Flights {
    /// Boxed, so that a flight comes in without being copied.
    #[expect(clippy::vec_box)]
    pub(super) at: Vec<Box<Flight>>,
    unused: Vec<usize>,
    entries: u64,
}

impl Flights {
    /// Takes a flight with its job and record, leaves a spare one, and returns its place.
    #[inline(always)]
    pub(super) fn add(&mut self, flight: &mut Box<Flight>, stream: usize) -> usize {
        let place = self.unused.pop().unwrap_or_else(|| {
            self.at.push(Box::default());
            self.at.len() - 1
        });
        (flight.entry, flight.ready, flight.stream) = (self.entries, NEVER, stream);
        (flight.next_at_core, flight.next_in_stream) = (NOWHERE, NOWHERE);
        std::mem::swap(flight, &mut self.at[place]);
        self.entries += 1;
        place
    }

    /// The flight stays readable until the next is added.
    #[inline(always)]
    pub(super) fn remove(&mut self, place: usize) {
        self.unused.push(place);
    }

    /// Whether a ticket is still good, for a [`Contest`](super::contest::Contest).
    #[inline(always)]
    pub(super) fn stands(&self) -> impl Fn(Ticket, u64) -> bool {
        |(entry, place), ready| (self.at[place].entry, self.at[place].ready) == (entry, ready)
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

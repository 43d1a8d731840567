//! Results that compete for one port: of those that are ready when it is free, the oldest wins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::timeline::Timeline;

/// A result's place in the order of entry, and where the recycler keeps it.
pub(super) type Ticket = (u64, usize);

/// A result waits in `by_time` until it is ready, then competes in `by_age`. One that has gone
/// another way meanwhile is dropped when it comes to the top.
pub(super) struct Contest {
    by_time: Timeline<Ticket>,
    by_age: BinaryHeap<Reverse<(Ticket, u64)>>,
}

impl Contest {
    pub(super) fn new() -> Self {
        Self { by_time: Timeline::new(), by_age: BinaryHeap::new() }
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, ticket: Ticket, ready: u64) {
        self.by_time.add(ready, ticket);
    }

    /// Must follow whenever a result may have gone another way. `stands` says whether a result that
    /// entered with some time of readiness still competes.
    pub(super) fn drop_the_gone(&mut self, stands: impl Fn(Ticket, u64) -> bool) {
        while self.by_age.peek().is_some_and(|&Reverse((ticket, ready))| !stands(ticket, ready)) {
            self.by_age.pop();
        }
        while !self.by_time.is_empty() && !stands(self.by_time.peek(), self.by_time.next()) {
            self.by_time.pop();
        }
    }

    /// When a port that is free from `free` on is next taken, or [`NEVER`](crate::NEVER).
    #[inline(always)]
    pub(super) fn next_time(&self, free: u64) -> u64 {
        if self.by_age.is_empty() { free.max(self.by_time.next()) } else { free }
    }

    /// Takes out the winner at the time that [`next_time`](Self::next_time) has just given, and
    /// returns where the recycler keeps it.
    #[inline(always)]
    pub(super) fn winner(&mut self, now: u64, stands: impl Fn(Ticket, u64) -> bool) -> usize {
        let mut oldest = match self.by_age.is_empty() {
            true => self.take_earliest(),
            false => self.by_age.pop().expect("it is not empty").0,
        };
        while self.by_time.next() <= now {
            let newcomer = self.take_earliest();
            if stands(newcomer.0, newcomer.1) {
                self.by_age.push(Reverse(oldest.max(newcomer)));
                oldest = oldest.min(newcomer);
            }
        }
        oldest.0.1
    }

    #[inline(always)]
    fn take_earliest(&mut self) -> (Ticket, u64) {
        let ready = self.by_time.next();
        (self.by_time.pop(), ready)
    }
}

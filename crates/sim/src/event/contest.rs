//! Results that compete for one port: of those that are ready when it is free, the oldest wins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::NEVER;

/// A result's place in the order of entry, and where the recycler keeps it.
pub(super) type Ticket = (u64, u32);

/// A result waits in `by_time` until it is ready, then competes in `by_age`. One that has gone
/// another way meanwhile is dropped when it comes to the top.
#[derive(Default)]
pub(super) struct Contest {
    by_time: BinaryHeap<Reverse<(u64, Ticket)>>,
    by_age: BinaryHeap<Reverse<(Ticket, u64)>>,
}

impl Contest {
    #[inline]
    pub(super) fn enter(&mut self, ticket: Ticket, ready: u64) {
        self.by_time.push(Reverse((ready, ticket)));
    }

    /// When a port that is free from `free` on is next taken, or [`NEVER`]. `stands` says whether a
    /// result that entered with some time of readiness still competes.
    #[inline]
    pub(super) fn next_time(&mut self, free: u64, stands: impl Fn(Ticket, u64) -> bool) -> u64 {
        while let Some(&Reverse((ticket, ready))) = self.by_age.peek() {
            if stands(ticket, ready) {
                return free;
            }
            self.by_age.pop();
        }
        while let Some(&Reverse((ready, ticket))) = self.by_time.peek() {
            if stands(ticket, ready) {
                return free.max(ready);
            }
            self.by_time.pop();
        }
        NEVER
    }

    /// Takes out the winner at the time that [`next_time`](Self::next_time) has just given.
    #[inline]
    pub(super) fn winner(&mut self, now: u64, stands: impl Fn(Ticket, u64) -> bool) -> Ticket {
        let mut oldest = self.by_age.pop().map(|top| top.0);
        while let Some(&Reverse((ready, ticket))) = self.by_time.peek()
            && ready <= now
        {
            self.by_time.pop();
            if stands(ticket, ready) {
                let newcomer = (ticket, ready);
                self.by_age.extend(oldest.map(|other| Reverse(other.max(newcomer))));
                oldest = Some(oldest.map_or(newcomer, |other| other.min(newcomer)));
            }
        }
        oldest.expect("some result is ready").0
    }
}

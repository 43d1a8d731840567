//! Buffers as the times at which their slots are free.

use std::collections::VecDeque;

use crate::NEVER;

/// Walks over the state of the engine, to compare it with an earlier one or to move it in time.
pub(super) trait Visitor {
    /// It may be [`NEVER`].
    fn time(&mut self, cycle: &mut u64);
    fn value(&mut self, value: u64);
}

/// A buffer whose slots are freed in the order taken, as the times at which each is free.
pub(super) struct Slots {
    /// Apart from the rest, so that the usual buffer of one slot needs no ring.
    oldest: u64,
    ring: Box<[u64]>,
    place: usize,
}

impl Slots {
    pub(super) fn new(depth: u32) -> Self {
        Self { oldest: 0, ring: vec![0; depth.saturating_sub(1) as usize].into(), place: 0 }
    }

    /// When a slot is free for the next packet.
    #[inline(always)]
    pub(super) fn free_at(&self) -> u64 {
        self.oldest
    }

    #[inline(always)]
    pub(super) fn take_until(&mut self, cycle: u64) {
        self.oldest = cycle;
        if let Some(second) = self.ring.get_mut(self.place) {
            std::mem::swap(&mut self.oldest, second);
            self.place = if self.place + 1 == self.ring.len() { 0 } else { self.place + 1 };
        }
    }

    pub(super) fn visit(&mut self, visitor: &mut impl Visitor) {
        visitor.time(&mut self.oldest);
        let (newer, older) = self.ring.split_at_mut(self.place);
        older.iter_mut().chain(newer).for_each(|cycle| visitor.time(cycle));
    }
}

/// The same where it is known only later when a slot that is taken will be free.
pub(super) struct KnownSlots {
    oldest: u64,
    others: VecDeque<u64>,
}

impl KnownSlots {
    pub(super) fn new(depth: u32) -> Self {
        let others = vec![0; depth.saturating_sub(1) as usize].into();
        Self { oldest: if depth == 0 { NEVER } else { 0 }, others }
    }

    /// When a slot is free for the next packet, or [`NEVER`] while that is not known.
    #[inline(always)]
    pub(super) fn free_at(&self) -> u64 {
        self.oldest
    }

    #[inline(always)]
    pub(super) fn take(&mut self) {
        self.oldest = self.others.pop_front().unwrap_or(NEVER);
    }

    #[inline(always)]
    pub(super) fn give_back(&mut self, cycle: u64) {
        match self.oldest {
            NEVER => self.oldest = cycle,
            _ => self.others.push_back(cycle),
        }
    }

    pub(super) fn visit(&mut self, visitor: &mut impl Visitor) {
        visitor.value(self.others.len() as u64);
        visitor.time(&mut self.oldest);
        self.others.iter_mut().for_each(|cycle| visitor.time(cycle));
    }
}

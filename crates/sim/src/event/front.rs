//! From the host to a chosen core: the link, and what placement may know.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::link::Lane;
use crate::entrance::{Entrance, Job};
use crate::{Chip, Error, Packet};

pub(super) struct Front<'a> {
    entrance: Entrance<'a>,
    link: Option<Lane>,
    /// Finishes that placement has not been told of, since they lay in its future.
    finishes: BinaryHeap<Reverse<(u64, usize)>>,
    bus_free: u64,
}

impl<'a> Front<'a> {
    pub(super) fn new(chip: &Chip, entrance: Entrance<'a>) -> Self {
        Self { entrance, link: Lane::inward(chip), finishes: BinaryHeap::new(), bus_free: 0 }
    }

    /// Whether packets come straight from the host to cores that they name.
    pub(super) fn is_direct(&self) -> bool {
        self.link.is_none() && !self.entrance.places()
    }

    /// When the next packet is first in line with the bus free.
    #[inline(always)]
    pub(super) fn head(&mut self, packet: Packet) -> Result<u64, Error> {
        let mut ready = packet.arrival;
        if let Some(link) = &mut self.link {
            ready = link.cross(ready.max(link.fifo.free_at()), self.entrance.input_bits(packet)?);
        }
        Ok(ready.max(self.bus_free))
    }

    /// Every finish up to `head` must have been given to [`will_finish`](Self::will_finish).
    #[inline(always)]
    pub(super) fn admit(&mut self, packet: Packet, head: u64) -> Result<Job, Error> {
        while let Some(&Reverse((finish, core))) = self.finishes.peek()
            && finish <= head
        {
            self.finishes.pop();
            self.entrance.finished(core);
        }
        self.entrance.admit(packet, head)
    }

    #[inline]
    pub(super) fn loaded(&mut self, cycle: u64) {
        self.bus_free = cycle;
        if let Some(link) = &mut self.link {
            link.fifo.take_until(cycle);
        }
    }

    #[inline]
    pub(super) fn bus_free(&self) -> u64 {
        self.bus_free
    }

    #[inline]
    pub(super) fn will_finish(&mut self, core: usize, finish: u64) {
        if self.entrance.places() {
            self.finishes.push(Reverse((finish, core)));
        }
    }
}

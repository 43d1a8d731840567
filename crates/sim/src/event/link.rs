//! One direction of the host link, with its FIFO.

use std::cmp::Ordering;

use super::slots::{Slots, Visitor};
use crate::{Chip, Link, limits};

pub(super) struct Lane {
    link: Link,
    clock_mhz: f64,
    pub(super) latency: u64,
    /// The last transfer ends this many ticks into this cycle.
    pub(super) end_cycle: u64,
    end_ticks: u64,
    pub(super) fifo: Slots,
    since_mark: Ends,
}

/// Where in their cycles some transfers in a row ended, in ticks.
#[derive(Default)]
struct Ends {
    before_first: u64,
    lowest: u64,
    highest: u64,
    link_stood_idle: bool,
}

impl Lane {
    pub(super) fn new(chip: &Chip, depth: fn(&Link) -> u32) -> Option<Self> {
        chip.link.map(|link| Self {
            link,
            clock_mhz: chip.clock_mhz(),
            latency: chip.link_latency(),
            end_cycle: 0,
            end_ticks: 0,
            fifo: Slots::new(depth(&link)),
            since_mark: Ends::default(),
        })
    }

    /// Carries a packet that may set out at `earliest`, and returns the transfer's end, rounded up.
    #[inline(never)]
    pub(super) fn cross(&mut self, earliest: u64, bits: u64) -> u64 {
        if self.end_cycle < earliest {
            (self.end_cycle, self.end_ticks) = (earliest, 0);
            self.since_mark.link_stood_idle = true;
        }
        let ticks =
            self.link.ticks(bits, self.clock_mhz).saturating_add(u128::from(self.end_ticks));
        let cycles = u128::from(self.end_cycle) + ticks / Link::TICKS_PER_CYCLE;
        // Past the limit the run is refused, so the exact value no longer matters.
        self.end_cycle = cycles.min(u128::from(limits::CYCLE) + 1) as u64;
        self.end_ticks = (ticks % Link::TICKS_PER_CYCLE) as u64;
        self.since_mark.lowest = self.since_mark.lowest.min(self.end_ticks);
        self.since_mark.highest = self.since_mark.highest.max(self.end_ticks);
        self.end_cycle + u64::from(self.end_ticks > 0)
    }

    /// A period may begin here.
    pub(super) fn mark(&mut self) {
        self.since_mark =
            Ends { before_first: self.end_ticks, lowest: u64::MAX, ..Ends::default() };
    }

    /// How often the transfers since the mark can repeat in the same whole cycles. On a busy link
    /// their ends drift by some ticks each time, until one of them reaches the edge of its cycle.
    pub(super) fn repeats_left(&self) -> u64 {
        let Ends { before_first, lowest, highest, link_stood_idle } = self.since_mark;
        match self.end_ticks.cmp(&before_first) {
            Ordering::Equal => u64::MAX,
            _ if link_stood_idle || lowest == 0 => 0,
            Ordering::Less => (lowest - 1) / (before_first - self.end_ticks),
            Ordering::Greater => {
                (Link::TICKS_PER_CYCLE as u64 - 1 - highest) / (self.end_ticks - before_first)
            }
        }
    }

    /// Drifts as that many repeats would.
    pub(super) fn drift(&mut self, repeats: u64) {
        let each = self.end_ticks.wrapping_sub(self.since_mark.before_first);
        self.end_ticks = self.end_ticks.wrapping_add(each.wrapping_mul(repeats));
    }

    /// Shows its whole cycles.
    pub(super) fn visit(&mut self, visitor: &mut impl Visitor) {
        visitor.time(&mut self.end_cycle);
        self.fifo.visit(visitor);
    }
}

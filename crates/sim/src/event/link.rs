//! One direction of the host link, with its FIFO.

use super::recurrences::Slots;
use crate::{Chip, Link, limits};

pub(super) struct Lane {
    link: Link,
    clock_mhz: f64,
    free_at_tick: u128,
    pub(super) fifo: Slots,
}

impl Lane {
    pub(super) fn inward(chip: &Chip) -> Option<Self> {
        chip.link.map(|link| Self::new(chip, link, link.input_fifo))
    }

    pub(super) fn outward(chip: &Chip) -> Option<Self> {
        chip.link.map(|link| Self::new(chip, link, link.output_fifo))
    }

    fn new(chip: &Chip, link: Link, depth: u32) -> Self {
        Self { link, clock_mhz: chip.clock_mhz(), free_at_tick: 0, fifo: Slots::new(depth) }
    }

    /// Carries a packet that may set out at `earliest`, and returns the first cycle that has it all.
    pub(super) fn cross(&mut self, earliest: u64, bits: u64) -> u64 {
        let begin = self.free_at_tick.max(u128::from(earliest) * Link::TICKS_PER_CYCLE);
        self.free_at_tick = begin.saturating_add(self.link.ticks(bits, self.clock_mhz));
        // Past the limit the run is refused, so the exact value no longer matters.
        self.free_at_tick.div_ceil(Link::TICKS_PER_CYCLE).min(u128::from(limits::CYCLE) + 1) as u64
    }
}

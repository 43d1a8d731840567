//! One direction of the host link: each cycle it moves what its rate allows.

use std::collections::VecDeque;

use crate::{Chip, Error, Link, limits};

pub(super) struct Wire<T> {
    link: Link,
    clock_mhz: f64,
    /// Packets that may cross, each with the ticks that it still needs.
    crossing: VecDeque<(T, u128)>,
    /// Packets that have crossed.
    pub(super) across: VecDeque<T>,
    /// FIFO slots not taken.
    pub(super) free_slots: u32,
}

impl<T> Wire<T> {
    pub(super) fn new(chip: &Chip, depth: fn(&Link) -> u32) -> Option<Self> {
        chip.link.map(|link| Self {
            link,
            clock_mhz: chip.clock_mhz(),
            crossing: VecDeque::new(),
            across: VecDeque::new(),
            free_slots: depth(&link),
        })
    }

    pub(super) fn send(&mut self, item: T, number: u64, bits: u64) -> Result<(), Error> {
        let ticks = self.link.ticks(bits, self.clock_mhz);
        if ticks / Link::TICKS_PER_CYCLE > u128::from(limits::CYCLE) {
            return Err(Error::TooLong { packet: number });
        }
        self.crossing.push_back((item, ticks));
        Ok(())
    }

    pub(super) fn step(&mut self) {
        let mut budget = Link::TICKS_PER_CYCLE;
        while let Some((_, ticks)) = self.crossing.front_mut() {
            if *ticks > budget {
                *ticks -= budget;
                return;
            }
            budget -= *ticks;
            self.across.extend(self.crossing.pop_front().map(|(item, _)| item));
        }
    }

    pub(super) fn oldest(&self) -> Option<&T> {
        self.across.front().or(self.crossing.front().map(|(item, _)| item))
    }
}

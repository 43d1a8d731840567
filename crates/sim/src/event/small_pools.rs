//! Least-loaded placement on the usual small chip, worked out from the cores' finishes.
//!
//! With one input slot, only a core's last two packets can be unfinished when the next is placed.
//! Looking at those is faster than telling the policy of every finish in order of time. The stepped
//! model always asks the policy, so the twin test holds this to the policy's rule.

use std::hint::select_unpredictable;

use super::slots::Visitor;
use crate::placement::{ONE_PACKET, core_of_rank, idle_rank};
use crate::tournament::lesser;
use crate::{Chip, FunctionId, NEVER};

const MOST_CORES_OF_A_FUNCTION: usize = 12;

#[derive(Clone, Copy)]
struct Load {
    /// Of its last two packets, the earlier first; [`NEVER`] until it is known.
    finishes: [u64; 2],
    idle_rank: u64,
}

impl Load {
    #[inline(always)]
    fn rank(&self, now: u64) -> u64 {
        let [earlier, later] = self.finishes;
        let rank = select_unpredictable(later > now, self.idle_rank + ONE_PACKET, self.idle_rank);
        select_unpredictable(earlier > now, self.idle_rank + 2 * ONE_PACKET, rank)
    }
}

pub(super) struct SmallPools {
    /// A row of `width` for each function. Rows of one length make a loop that the processor can
    /// guess, so short ones are filled with loads that are never the least.
    loads: Vec<Load>,
    width: usize,
    place_of_core: Vec<usize>,
    placed: u64,
}

impl SmallPools {
    /// `None` for a chip with large pools, deeper input buffers or cores that change cipher.
    pub(super) fn new(chip: &Chip) -> Option<Self> {
        let width = chip.pools().iter().map(|pool| pool.cores.len()).max()?.next_multiple_of(2);
        let switches = (0..chip.core_count()).any(|core| chip.kind(core).modes.len() > 1);
        if width > MOST_CORES_OF_A_FUNCTION || chip.scheduler.input_buffer > 1 || switches {
            return None;
        }
        let filler = Load { finishes: [0; 2], idle_rank: 3 * ONE_PACKET };
        let mut loads = vec![filler; width * chip.pools().len()];
        let mut place_of_core = vec![0; chip.core_count()];
        for (function, pool) in chip.pools().iter().enumerate() {
            for (place, &core) in (function * width..).zip(&pool.cores) {
                loads[place].idle_rank = idle_rank(core as usize, None);
                place_of_core[core as usize] = place;
            }
        }
        Some(Self { loads, width, place_of_core, placed: 0 })
    }

    /// The least-loaded of a function's open cores, of which there is one.
    #[inline(always)]
    pub(super) fn choose(
        &self,
        function: FunctionId,
        now: u64,
        is_open: impl Fn(usize) -> bool,
    ) -> usize {
        let row = &self.loads[function.index() * self.width..][..self.width];
        let of_pair = |[a, b]: &[Load; 2]| lesser(a.rank(now), b.rank(now));
        let least = core_of_rank(row.as_chunks().0.iter().map(of_pair).fold(u64::MAX, lesser));
        if is_open(least) {
            return least;
        }
        let ranks = row.iter().map(|load| load.rank(now));
        core_of_rank(ranks.filter(|&rank| is_open(core_of_rank(rank))).fold(u64::MAX, lesser))
    }

    /// A core has been given a packet.
    #[inline(always)]
    pub(super) fn placed(&mut self, core: usize) {
        let load = &mut self.loads[self.place_of_core[core]];
        load.finishes = [load.finishes[1], NEVER];
        load.idle_rank = idle_rank(core, Some(self.placed));
        self.placed += 1;
    }

    /// The finish of a core's oldest packet that had none.
    #[inline(always)]
    pub(super) fn add(&mut self, finish: u64, core: usize) {
        let finishes = &mut self.loads[self.place_of_core[core]].finishes;
        // The earlier cannot be later than this one, unless it is this one.
        let is_earlier = finishes[0] == NEVER;
        *finishes = [finishes[0].min(finish), select_unpredictable(is_earlier, NEVER, finish)];
    }

    /// Of the last uses, only the order matters.
    pub(super) fn visit(&mut self, visitor: &mut impl Visitor) {
        for row in self.loads.chunks_mut(self.width) {
            for place in 0..row.len() {
                let ahead = row.iter().filter(|other| other.idle_rank < row[place].idle_rank);
                visitor.value(ahead.count() as u64);
                row[place].finishes.iter_mut().for_each(|finish| visitor.time(finish));
            }
        }
    }
}

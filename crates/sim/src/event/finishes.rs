//! Finishes that placement has not been told of, since they lie in its future.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::policy::Placer;

pub(super) struct Finishes {
    wanted: bool,
    /// Most batches finish after those that began before them, and need no heap.
    in_order: VecDeque<(u64, usize)>,
    out_of_order: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Finishes {
    pub(super) fn new(placer: &Placer<'_>) -> Self {
        Self {
            wanted: placer.has_policy(),
            in_order: VecDeque::new(),
            out_of_order: BinaryHeap::new(),
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, finish: u64, core: usize) {
        if !self.wanted {
        } else if self.in_order.back().is_none_or(|last| last.0 <= finish) {
            self.in_order.push_back((finish, core));
        } else {
            self.out_of_order.push(Reverse((finish, core)));
        }
    }

    #[inline(always)]
    pub(super) fn tell(&mut self, placer: &mut Placer<'_>, now: u64) {
        while let Some(&(finish, core)) = self.in_order.front()
            && finish <= now
        {
            self.in_order.pop_front();
            placer.finished(core);
        }
        while let Some(&Reverse((finish, core))) = self.out_of_order.peek()
            && finish <= now
        {
            self.out_of_order.pop();
            placer.finished(core);
        }
    }

    /// Each finish with its core, earliest first.
    pub(super) fn sorted(&mut self) -> &mut [(u64, usize)] {
        self.in_order.extend(self.out_of_order.drain().map(|finish| finish.0));
        let all = self.in_order.make_contiguous();
        all.sort_unstable();
        all
    }
}

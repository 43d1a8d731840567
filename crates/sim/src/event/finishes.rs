//! Finishes that placement has not been told of, since they lie in its future.

use super::slots::Visitor;
use super::timeline::Timeline;
use crate::policy::Placer;

pub(super) struct Finishes {
    wanted: bool,
    cores: Timeline<usize>,
}

impl Finishes {
    pub(super) fn new(placer: &Placer<'_>) -> Self {
        Self { wanted: placer.has_policy(), cores: Timeline::new() }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, finish: u64, core: usize) {
        if self.wanted {
            self.cores.add(finish, core);
        }
    }

    #[inline(always)]
    pub(super) fn tell(&mut self, placer: &mut Placer<'_>, now: u64) {
        while self.cores.next() <= now {
            placer.finished(self.cores.pop());
        }
    }

    pub(super) fn visit(&mut self, visitor: &mut impl Visitor) {
        self.cores.visit(|finish, core| {
            visitor.time(finish);
            visitor.value(core as u64);
        });
    }
}

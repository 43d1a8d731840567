//! When the cores finish their packets, which placement may know only once it has happened.

use super::slots::Visitor;
use super::small_pools::SmallPools;
use super::timeline::Timeline;
use crate::policy::Placer;
use crate::{Chip, Packet};

// A plain tag is quicker to read than one hidden in a field.
#[repr(u8)]
pub(super) enum Finishes {
    /// Every packet names its core.
    Unwanted,
    /// The finishes that the policy has not been told of, each with its core.
    ForPolicy(Timeline<usize>),
    InPlaceOfPolicy(SmallPools),
}

impl Finishes {
    /// Takes the placer's policy away if it can do without.
    pub(super) fn new<'a>(chip: &'a Chip, placer: &mut Placer<'a>) -> Self {
        if placer.is_least_loaded()
            && let Some(pools) = SmallPools::new(chip)
        {
            *placer = Placer::new(chip, None);
            return Self::InPlaceOfPolicy(pools);
        }
        if placer.has_policy() { Self::ForPolicy(Timeline::new()) } else { Self::Unwanted }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, finish: u64, core: usize) {
        match self {
            Self::Unwanted => {}
            Self::ForPolicy(untold) => untold.add(finish, core),
            Self::InPlaceOfPolicy(pools) => pools.add(finish, core),
        }
    }

    /// Before a packet is placed: brings the policy up to date, or names the core in its place.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        placer: &mut Placer<'_>,
        packet: &mut Packet,
        now: u64,
        is_open: impl Fn(usize) -> bool,
    ) {
        match self {
            Self::Unwanted => {}
            Self::ForPolicy(untold) => {
                while untold.next() <= now {
                    placer.finished(untold.pop());
                }
            }
            Self::InPlaceOfPolicy(pools) => {
                if let (None, Some(function)) = (packet.core, packet.function) {
                    packet.core = Some(pools.choose(function, now, is_open) as u32);
                }
                packet.core.into_iter().for_each(|core| pools.placed(core as usize));
            }
        }
    }

    pub(super) fn visit(&mut self, visitor: &mut impl Visitor) {
        match self {
            Self::Unwanted => {}
            Self::ForPolicy(untold) => untold.visit(|finish, core| {
                visitor.time(finish);
                visitor.value(core as u64);
            }),
            Self::InPlaceOfPolicy(pools) => pools.visit(visitor),
        }
    }
}

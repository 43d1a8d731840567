//! The candidate with the fewest unfinished packets. Among equals: one that need not change cipher,
//! then the one used longest ago, then the lowest number.

use super::{Candidates, CoreView, Placement};
use crate::{Packet, limits};

pub(super) struct LeastLoaded;

// A rank is all of that in one number, from the top: the packets, the change, the last use, the core.
const CORE_BITS: u32 = limits::CORES.ilog2();
const SWITCH_BIT: u32 = 51;
const _: () =
    assert!(limits::CORES.is_power_of_two() && limits::BUFFER_DEPTH < 1 << (62 - SWITCH_BIT));

/// The part that does not depend on the packet. After 2^39 packets, last uses count as equal.
#[inline]
pub(crate) fn load_rank(view: &CoreView) -> u64 {
    let last_use =
        view.last_used.map_or(0, |turn| turn + 1).min((1 << (SWITCH_BIT - CORE_BITS)) - 1);
    u64::from(view.unfinished) << (SWITCH_BIT + 1) | last_use << CORE_BITS | view.core as u64
}

#[inline]
pub(super) fn rank(packet: &Packet, view: &CoreView) -> u64 {
    load_rank(view) | u64::from(packet.function != Some(view.function)) << SWITCH_BIT
}

pub(super) fn choose<'c>(packet: &Packet, candidates: &'c Candidates<'_>) -> &'c CoreView {
    // This runs for every packet, so it first tries the ranks that are kept ready.
    let ready = |&core: &u32| candidates.load_ranks[core as usize];
    let (fours, rest) = candidates.cores.as_chunks::<4>();
    let least_of_four =
        |[a, b, c, d]: &[u32; 4]| ready(a).min(ready(b)).min(ready(c).min(ready(d)));
    let least =
        fours.iter().map(least_of_four).chain(rest.iter().map(ready)).fold(u64::MAX, u64::min);
    let view = &candidates.views[least as usize % limits::CORES];
    if packet.function == Some(view.function) {
        view
    } else {
        candidates.best(|view| rank(packet, view))
    }
}

impl Placement for LeastLoaded {
    fn place(&mut self, packet: &Packet, candidates: &Candidates<'_>) -> usize {
        choose(packet, candidates).core
    }
}

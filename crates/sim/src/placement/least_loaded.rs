//! The candidate with the fewest unfinished packets. Among equals: one that need not change cipher,
//! then the one used longest ago, then the lowest number.

use super::{Candidates, CoreView, Placement};
use crate::Packet;

pub(super) struct LeastLoaded;

#[inline]
pub(super) fn rank(packet: &Packet, view: &CoreView) -> u64 {
    let must_switch = packet.function != Some(view.function);
    let recency = view.last_used.map_or(0, |turn| turn + 1);
    // One number compares faster than a tuple, and this runs for every core and packet.
    // The buffers keep `unfinished` within 12 bits.
    u64::from(view.unfinished) << 52 | u64::from(must_switch) << 51 | recency
}

impl Placement for LeastLoaded {
    fn place(&mut self, packet: &Packet, candidates: &Candidates<'_>) -> usize {
        candidates.best(|view| rank(packet, view)).core
    }
}

//! The least-loaded candidate that holds the packet's key, unless it has at least two unfinished
//! packets more than the least-loaded of all, which then takes the packet. So a busy key spreads
//! over more cores. Ties go as in least-loaded.

use super::least_loaded::{choose, rank};
use super::{Candidates, CoreView, Placement};
use crate::Packet;

pub(super) struct KeyAffinity;

/// Up to here, looking at every candidate is faster than keeping an index of keys.
const FEW_CORES: usize = 32;

impl Placement for KeyAffinity {
    fn place(&mut self, packet: &Packet, candidates: &Candidates<'_>) -> usize {
        let least_loaded = &candidates.views[choose(packet, candidates)];
        let Some(key) = packet.key else { return least_loaded.core };
        let has_key = |view: &CoreView| {
            candidates.holds_key(view, key) && Some(view.function) == packet.function
        };
        if has_key(least_loaded) {
            return least_loaded.core;
        }
        let use_index = candidates.cores.len() > FEW_CORES;
        let cores = if use_index { candidates.keys.likely_holders(key) } else { candidates.cores };
        candidates
            .among(cores)
            .filter(|view| has_key(view) && view.unfinished <= least_loaded.unfinished + 1)
            .min_by_key(|view| rank(view, packet.function))
            .unwrap_or(least_loaded)
            .core
    }

    fn memory(&self, _: &Packet) -> Option<u64> {
        Some(0)
    }
}

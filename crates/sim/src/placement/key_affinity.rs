//! The least-loaded candidate that holds the packet's key, unless it has at least two unfinished
//! packets more than the least-loaded of all, which then takes the packet. So a busy key spreads
//! over more cores. Ties go as in least-loaded.

use super::least_loaded::{choose, rank};
use super::{Candidates, CoreView, Placement};
use crate::Packet;

pub(super) struct KeyAffinity;

impl Placement for KeyAffinity {
    fn place(&mut self, packet: &Packet, candidates: &Candidates<'_>) -> usize {
        let least_loaded = choose(packet, candidates);
        let worth_waiting_for = |view: &&CoreView| {
            packet.key.is_some()
                && view.key == packet.key
                && Some(view.function) == packet.function
                && view.unfinished <= least_loaded.unfinished + 1
        };
        let holder =
            candidates.iter().filter(worth_waiting_for).min_by_key(|view| rank(packet, view));
        holder.unwrap_or(least_loaded).core
    }
}

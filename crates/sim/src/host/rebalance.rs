//! Rebalancing in software: the host deals a window of packets out over their cores.

use std::collections::{HashMap, VecDeque};

use crate::job::Picked;

/// Sends each core's first packet, then each core's second, and so on, with the cores in the order
/// in which the window first names them.
pub(super) fn deal_out(window: Vec<Picked>) -> VecDeque<Picked> {
    let first_turn = window.first().map_or(0, |pending| pending.turn);
    let mut seen: HashMap<Option<u32>, (u32, usize)> = HashMap::new();
    let mut places: Vec<((u32, usize), Picked)> = Vec::with_capacity(window.len());
    for pending in window {
        let newcomer = (0, seen.len());
        let place = seen.entry(pending.packet.core).or_insert(newcomer);
        places.push((*place, pending));
        place.0 += 1;
    }
    places.sort_unstable_by_key(|&(place, _)| place);
    let in_turn = |((_, mut pending), turn): (((u32, usize), Picked), u64)| {
        pending.turn = turn;
        pending
    };
    places.into_iter().zip(first_turn..).map(in_turn).collect()
}

//! The cores of each function take turns, lowest number first, whatever their load. Under late
//! binding, a core that cannot take the packet misses its turn.

use super::{Candidates, Placement};
use crate::{FunctionId, Packet};

#[derive(Default)]
pub(super) struct RoundRobin {
    /// For each function, the lowest number that has not had its turn in this round.
    next_core: Vec<u32>,
}

fn function(packet: &Packet) -> usize {
    packet.function.map_or(0, FunctionId::index)
}

impl Placement for RoundRobin {
    fn place(&mut self, packet: &Packet, candidates: &Candidates<'_>) -> usize {
        if self.next_core.len() <= function(packet) {
            self.next_core.resize(function(packet) + 1, 0);
        }
        let (next, cores) = (&mut self.next_core[function(packet)], candidates.cores);
        let (served, waiting) = cores.split_at(cores.partition_point(|core| core < next));
        let first = candidates.among(waiting).next().or_else(|| candidates.among(served).next());
        let core = first.expect("there is at least one candidate").core;
        *next = core as u32 + 1;
        core
    }

    fn memory(&self, packet: &Packet) -> Option<u64> {
        self.next_core.get(function(packet)).map(|&core| u64::from(core))
    }
}

//! The cores of each function take turns, lowest number first, whatever their load.

use super::{Candidates, Placement};
use crate::{FunctionId, Packet};

#[derive(Default)]
pub(super) struct RoundRobin {
    turn_of_function: Vec<usize>,
}

impl Placement for RoundRobin {
    fn place(&mut self, packet: &Packet, candidates: &Candidates<'_>) -> usize {
        let function = packet.function.map_or(0, FunctionId::index);
        if self.turn_of_function.len() <= function {
            self.turn_of_function.resize(function + 1, 0);
        }
        let turn = self.turn_of_function[function];
        self.turn_of_function[function] = (turn + 1) % candidates.cores.len();
        candidates.cores[turn] as usize
    }
}

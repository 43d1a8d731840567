//! A tenant's first packet takes the candidate with the fewest tenants so far, the lowest number
//! among equals. Its later packets follow.

use std::collections::BTreeMap;

use super::{Candidates, Placement};
use crate::{FunctionId, Packet, TenantId};

#[derive(Default)]
pub(super) struct Pinned {
    homes: BTreeMap<(Option<TenantId>, Option<usize>), usize>,
    tenants_of_core: BTreeMap<usize, u32>,
}

fn owner(packet: &Packet) -> (Option<TenantId>, Option<usize>) {
    (packet.tenant, packet.function.map(FunctionId::index))
}

impl Placement for Pinned {
    fn place(&mut self, packet: &Packet, candidates: &Candidates<'_>) -> usize {
        *self.homes.entry(owner(packet)).or_insert_with(|| {
            let core = candidates.best(|view| self.tenants_of_core.get(&view.core).copied()).core;
            *self.tenants_of_core.entry(core).or_default() += 1;
            core
        })
    }

    fn bound_core(&self, packet: &Packet) -> Option<usize> {
        self.homes.get(&owner(packet)).copied()
    }

    fn memory(&self, packet: &Packet) -> Option<u64> {
        self.bound_core(packet).map(|core| core as u64)
    }
}

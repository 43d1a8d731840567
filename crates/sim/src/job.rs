//! A packet on its way: picked by the host, then given its core.

use std::num::NonZeroU32;

use crate::chip::Timing;
use crate::{Packet, Record, TenantId};

/// A tenant's number plus 1. The packets without a tenant are owned by 0.
pub(crate) type Owner = usize;

#[inline]
pub(crate) fn owner(tenant: Option<TenantId>) -> Owner {
    tenant.map_or(0, |tenant| usize::from(tenant) + 1)
}

/// A request's next packet, as the host holds it and hands it out. It names a core of the chip, or
/// else a function and a size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Picked {
    pub(crate) packet: Packet,
    /// The packets of its request that come after it, and the size of the last, which may be short.
    pub(crate) packets_left: u64,
    pub(crate) last_blocks: Option<NonZeroU32>,
    /// Until it has its core, 0 if the request was given as a packet.
    pub(crate) request_bytes: u64,
    /// Its request's place in line.
    pub(crate) turn: u64,
}

impl Default for Picked {
    fn default() -> Self {
        Self {
            packet: Packet::for_core(0),
            packets_left: 0,
            last_blocks: None,
            request_bytes: 0,
            turn: 0,
        }
    }
}

/// A packet with its core and its cost.
///
/// The host and the placer fill one in where it lies. Returning it by value, through the several
/// layers, would take as long as all the rest of a packet's simulation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Job {
    pub(crate) picked: Picked,
    pub(crate) core: usize,
    /// Which of the core's designs runs it.
    pub(crate) mode: usize,
    pub(crate) timing: Timing,
    /// The cycles of its change of cipher and of key.
    pub(crate) setup: u64,
    /// Whether it names a key that the core will not be holding.
    pub(crate) new_key: bool,
    /// How many keys the core holds once it is set up.
    pub(crate) held_keys: u32,
    pub(crate) owner: Owner,
    /// The owner of the core's packet before this one; without one, its own.
    pub(crate) behind: Owner,
}

impl Job {
    /// A record with no time in it yet but the arrival.
    #[inline]
    pub(crate) fn record(&self) -> Record {
        Record {
            packet: self.picked.packet.number,
            request: self.picked.packet.request,
            core: self.core as u32,
            blocks: self.timing.blocks,
            bits: self.timing.payload_bits,
            tenant: self.picked.packet.tenant,
            arrival: self.picked.packet.arrival,
            ..Record::default()
        }
    }

    /// A tenant's packets keep their order, so the last to be picked is the last to be delivered.
    #[inline]
    pub(crate) fn ends_request(&self) -> bool {
        self.picked.packets_left == 0
    }
}

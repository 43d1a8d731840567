//! A request at the host, which gives out its packets one by one.

use std::num::NonZeroU32;

use crate::job::Picked;
use crate::{Chip, Error, Packet, Request};

#[derive(Clone, Copy)]
pub(crate) struct Pending {
    /// The packet that goes next.
    pub(super) next: Picked,
    /// The size of the last packet, which may be short.
    last_blocks: Option<NonZeroU32>,
    /// Its place in line.
    pub(super) turn: u64,
}

impl Pending {
    /// Checks a request against the chip and cuts it. Its packets are numbered from `first_packet`.
    #[inline(always)]
    pub(super) fn new(
        chip: &Chip,
        request: &Request,
        number: u64,
        first_packet: u64,
    ) -> Result<Self, Error> {
        let packet = Packet { number: first_packet, request: number, ..request.packet() };
        let next = Picked { packet, packets_left: 0, request_bytes: 0 };
        let mut pending = Self { next, last_blocks: None, turn: number };
        if let Some(core) = request.core {
            return match core as usize {
                core if core < chip.core_count() => Ok(pending),
                core => Err(Error::no_such_core(first_packet, core, chip.core_count())),
            };
        }
        let Some(pool) = request.function.and_then(|id| chip.pools().get(id.index())) else {
            return Err(Error::in_packet(
                first_packet,
                "names no core and no function of this chip",
            ));
        };
        pending.next.packet.blocks = request.blocks.or(NonZeroU32::new(pool.smallest_batch));
        if let Some(bytes) = request.bytes {
            if let Some(expected) = pool.refusal_of(bytes.get()) {
                return Err(refusal(number, bytes.get(), &expected));
            }
            pending.next.request_bytes = bytes.get();
            pending.cut((bytes.get() * 8).div_ceil(pool.block_bits), pool.smallest_batch);
        }
        Ok(pending)
    }

    #[inline(always)]
    fn cut(&mut self, blocks: u64, batch: u32) {
        let batch = u64::from(batch);
        self.next.packets_left = if blocks <= batch { 0 } else { (blocks - 1) / batch };
        self.last_blocks = NonZeroU32::new((blocks - self.next.packets_left * batch) as u32);
        if self.next.packets_left == 0 {
            self.next.packet.blocks = self.last_blocks;
        }
    }

    /// Cuts off what passes these limits, which are above 0, and returns the blocks that are left.
    pub(super) fn limit(&mut self, chip: &Chip, packets: u64, blocks: u64) -> Result<u64, Error> {
        let first = chip.fit_anywhere(&self.next.packet)?;
        let batch = u64::from(first.blocks);
        let last = self.last_blocks.map_or(batch, |blocks| u64::from(blocks.get()));
        let whole = self.next.packets_left * batch + last;
        let kept = whole.min(blocks).min(packets.saturating_mul(batch));
        if kept < whole {
            self.cut(kept, first.blocks);
            let kept_bytes = (kept * (first.payload_bits / batch)).div_ceil(8);
            self.next.request_bytes = self.next.request_bytes.min(kept_bytes);
        }
        Ok(kept)
    }

    /// Moves on by so many packets, which must not pass the last.
    #[inline]
    pub(super) fn advance(&mut self, packets: u64) {
        self.next.packet.number += packets;
        self.next.packets_left -= packets;
        if self.next.packets_left == 0 {
            self.next.packet.blocks = self.last_blocks;
        }
    }
}

#[cold]
fn refusal(request: u64, bytes: u64, expected: &str) -> Error {
    Error::Workload(format!("request {request}: found {bytes} bytes, expected {expected}"))
}

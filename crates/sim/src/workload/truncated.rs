//! A workload cut to an exact number of blocks, as when a file goes through the chip.

use std::num::NonZeroU32;

use super::Workload;
use crate::{Chip, Error, Packet};

/// Ends another workload after a number of blocks. The last packet may be short.
pub struct Truncated<'a> {
    chip: &'a Chip,
    inner: &'a mut dyn Workload,
    remaining: u64,
}

impl<'a> Truncated<'a> {
    /// The first `blocks` blocks of `inner`, which must have that many.
    pub fn new(chip: &'a Chip, inner: &'a mut dyn Workload, blocks: u64) -> Self {
        Self { chip, inner, remaining: blocks }
    }

    fn size(&self, packet: &Packet) -> Option<u32> {
        packet.blocks.map(NonZeroU32::get).or_else(|| match packet.core {
            Some(core) => self.chip.batch_blocks(core as usize, packet.function),
            None => self.chip.pool(packet.function?).map(|(_, smallest_batch)| smallest_batch),
        })
    }
}

impl Workload for Truncated<'_> {
    fn fill(&mut self, packets: &mut Vec<Packet>) -> Result<(), Error> {
        if self.remaining == 0 {
            return Ok(());
        }
        let mut kept = packets.len();
        self.inner.fill(packets)?;
        if packets.len() == kept {
            return Err(Error::Workload(format!(
                "the workload ends {} blocks early",
                self.remaining
            )));
        }
        while kept < packets.len() && self.remaining > 0 {
            // A packet without a size is invalid, and the chip will say why.
            let size = u64::from(self.size(&packets[kept]).unwrap_or(0));
            if size > self.remaining {
                packets[kept].blocks = NonZeroU32::new(self.remaining as u32);
            }
            self.remaining = self.remaining.saturating_sub(size);
            kept += 1;
        }
        packets.truncate(kept);
        Ok(())
    }

    fn tenants(&self) -> &[String] {
        self.inner.tenants()
    }

    fn names_cores(&self) -> bool {
        self.inner.names_cores()
    }
}

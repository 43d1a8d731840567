//! Gives each packet its core and its cost. Both models ask, each at the cycle that it works out.

use std::num::{NonZeroU32, NonZeroU64};

use crate::chip::Timing;
use crate::placement::{Candidates, CoreView, Placement, load_rank};
use crate::{Chip, Error, Packet, Record};

/// A packet with its core and its cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Job {
    pub(crate) packet: Packet,
    pub(crate) core: usize,
    /// Which of the core's designs runs it.
    pub(crate) mode: usize,
    pub(crate) timing: Timing,
}

impl Job {
    /// A record with no time in it yet but the arrival.
    #[inline]
    pub(crate) fn record(&self) -> Record {
        Record {
            packet: self.packet.number,
            core: self.core as u32,
            blocks: self.timing.blocks,
            bits: self.timing.payload_bits,
            tenant: self.packet.tenant,
            arrival: self.packet.arrival,
            ..Record::default()
        }
    }
}

pub(crate) struct Entrance<'a> {
    chip: &'a Chip,
    policy: Option<Box<dyn Placement + 'a>>,
    /// Kept up only for a policy.
    views: Vec<CoreView>,
    load_ranks: Vec<u64>,
    admitted: u64,
}

impl<'a> Entrance<'a> {
    pub(crate) fn new(chip: &'a Chip, policy: Option<Box<dyn Placement + 'a>>) -> Self {
        let cores = if policy.is_some() { chip.core_count() } else { 0 };
        let view = |core: usize| CoreView::idle(core, chip.kind(core).modes[0].function);
        let views: Vec<CoreView> = (0..cores).map(view).collect();
        Self { chip, policy, load_ranks: views.iter().map(load_rank).collect(), views, admitted: 0 }
    }

    /// Whether [`finished`](Self::finished) matters.
    pub(crate) fn places(&self) -> bool {
        self.policy.is_some()
    }

    /// A core has finished a batch.
    pub(crate) fn finished(&mut self, core: usize) {
        if let Some(view) = self.views.get_mut(core) {
            view.unfinished -= 1;
            self.load_ranks[core] = load_rank(view);
        }
    }

    /// Decides for the packet that is first in line in cycle `now`.
    #[inline(always)]
    pub(crate) fn admit(&mut self, mut packet: Packet, now: u64) -> Result<Job, Error> {
        let core = match packet.core {
            Some(core) => core as usize,
            None => {
                let core;
                (core, packet.blocks) = self.place(packet, now)?;
                core
            }
        };
        let job = self.job(packet, core)?;
        if let Some(view) = self.views.get_mut(core) {
            let function = self.chip.kind(core).modes[job.mode].function;
            let kept_key: Option<NonZeroU64> = view.key.filter(|_| view.function == function);
            view.key = packet.key.or(kept_key);
            view.function = function;
            view.unfinished += 1;
            view.last_used = Some(self.admitted);
            self.load_ranks[core] = load_rank(view);
            self.admitted += 1;
        }
        Ok(job)
    }

    /// The bits that the link carries in, which it does before placement has chosen.
    pub(crate) fn input_bits(&self, mut packet: Packet) -> Result<u64, Error> {
        let core = match packet.core {
            Some(core) => core,
            None => pool(self.chip, &mut packet)?[0],
        };
        Ok(self.job(packet, core as usize)?.timing.input_bits)
    }

    /// The core, and the packet's size.
    fn place(
        &mut self,
        mut packet: Packet,
        now: u64,
    ) -> Result<(usize, Option<NonZeroU32>), Error> {
        let cores = pool(self.chip, &mut packet)?;
        let Some(policy) = &mut self.policy else {
            return Err(Error::in_packet(packet.number, "names no core, and nothing places it"));
        };
        let core = policy.place(
            &packet,
            &Candidates { now, cores, views: &self.views, load_ranks: &self.load_ranks },
        );
        if self.chip.batch_blocks(core, packet.function).is_some() {
            return Ok((core, packet.blocks));
        }
        let number = packet.number;
        Err(Error::Contract(format!(
            "placement chose core {core} for packet {number} in cycle {now}: not a candidate"
        )))
    }

    #[inline(always)]
    fn job(&self, mut packet: Packet, core: usize) -> Result<Job, Error> {
        let number = packet.number;
        let refuse = move |problem: String| Error::in_packet(number, problem);
        let cores = self.chip.core_count();
        if core >= cores {
            return Err(Error::no_such_core(number, core, cores));
        }
        let kind = self.chip.kind(core);
        let Some(mode) = kind.mode(packet.function) else {
            return Err(refuse(format!("core {core} does not have its function")));
        };
        let design = &kind.modes[mode];
        let full = design.full_batch.blocks;
        let blocks = packet.blocks.map_or(full, NonZeroU32::get);
        let timing = match design.short_batches.get(blocks as usize - 1) {
            Some(&timing) => timing,
            None if blocks == full => design.full_batch,
            None if blocks < full => self.chip.timing(&*design.design, blocks)?,
            None => return Err(refuse(format!("found {blocks} blocks, expected 1 to {full}"))),
        };
        packet.core = Some(core as u32);
        packet.blocks = NonZeroU32::new(timing.blocks);
        Ok(Job { packet, core, mode, timing })
    }
}

/// The cores that could take a packet that names none. Gives it a size that all of them take.
fn pool<'a>(chip: &'a Chip, packet: &mut Packet) -> Result<&'a [u32], Error> {
    let Some((cores, smallest_batch)) = packet.function.and_then(|id| chip.pool(id)) else {
        return Err(Error::in_packet(packet.number, "names no core and no function of this chip"));
    };
    packet.blocks = packet.blocks.or(NonZeroU32::new(smallest_batch));
    Ok(cores)
}

//! A packet in the chip, and its data.

use std::num::NonZeroU64;

use wbsim_hardware::Batch;

use crate::job::Job;

pub(super) struct Flight {
    /// Its number in `order_tracker`: its place in the order of entry, from 1.
    pub(super) sequence: u64,
    pub(super) job: Box<Job>,
    /// At `datapath` fidelity.
    pub(super) payload: Option<Box<Payload>>,
}

/// The data that travels with one packet.
pub(super) struct Payload {
    pub(super) input: Vec<u8>,
    pub(super) output: Vec<u8>,
    /// The key that the core used for the packet.
    pub(super) key: Option<NonZeroU64>,
    pub(super) iv: u128,
}

impl Payload {
    pub(super) fn batch(&self, blocks: u32) -> Batch<'_> {
        let mut batch = Batch::new(blocks, &self.input);
        batch.iv = self.iv;
        batch
    }
}

/// A packet on a bus.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) core: usize,
    pub(super) beat: u64,
    beats: u64,
}

impl Transfer {
    pub(super) fn new(core: usize, beats: u64) -> Self {
        Self { core, beat: 0, beats }
    }

    /// Moves one beat; true if it was the last.
    pub(super) fn step(&mut self) -> bool {
        self.beat += 1;
        self.beat == self.beats
    }
}

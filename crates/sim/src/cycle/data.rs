//! Data and keys at `datapath` fidelity: where they come from, and the check of every result.

use std::io::{Read, Write};
use std::num::NonZeroU64;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use wbsim_hardware::{Datapath, Key};
use zeroize::Zeroizing;

use super::flight::{Flight, Payload};
use crate::job::Job;
use crate::seed::{Domain, generator};
use crate::{Error, Mismatch, limits};

/// The data and keys of a run at `datapath` fidelity.
#[must_use]
pub struct Data<'a> {
    seed: u64,
    key: Option<Zeroizing<Key>>,
    iv: u128,
    input: Option<&'a mut dyn Read>,
    output: Option<&'a mut dyn Write>,
}

impl<'a> Data<'a> {
    /// Data, and a key for each key that packets name, all drawn from a seed.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, key: None, iv: 0, input: None, output: None }
    }

    /// Uses one key for all packets. The keys that they name still cost their setup.
    pub fn key(self, key: &Key) -> Self {
        Self { key: Some(Zeroizing::new(*key)), ..self }
    }

    /// Sets the IV or first counter, for cores that have one. The default is 0.
    pub fn iv(self, iv: [u8; 16]) -> Self {
        Self { iv: u128::from_be_bytes(iv), ..self }
    }

    /// Fills packets from `input` as they enter, and writes results to `output` as they leave.
    /// A run refuses this under order per tenant, which would scramble the output.
    pub fn streams(self, input: &'a mut dyn Read, output: &'a mut dyn Write) -> Self {
        Self { input: Some(input), output: Some(output), ..self }
    }

    pub(crate) fn is_streamed(&self) -> bool {
        self.output.is_some()
    }
}

pub(super) struct Payloads<'a> {
    data: Data<'a>,
    random: ChaCha8Rng,
    expected: Vec<u8>,
    pub(super) verified_blocks: u64,
}

impl<'a> Payloads<'a> {
    pub(super) fn new(data: Data<'a>) -> Self {
        let random = generator(data.seed, Domain::Data, 0);
        Self { data, random, expected: Vec::new(), verified_blocks: 0 }
    }

    pub(super) fn key(&self, name: Option<NonZeroU64>) -> Zeroizing<Key> {
        self.data.key.clone().unwrap_or_else(|| {
            let mut random =
                generator(self.data.seed, Domain::Keys, name.map_or(0, NonZeroU64::get));
            let mut key = Zeroizing::new(Key::default());
            random.fill_bytes(&mut *key);
            key
        })
    }

    /// The data of a packet that has just been accepted.
    pub(super) fn draw(
        &mut self,
        job: &Job,
        datapath: Option<&mut dyn Datapath>,
    ) -> Result<Box<Payload>, Error> {
        let timing = &job.timing;
        let largest = timing.input_bits.max(timing.output_bits).div_ceil(8);
        if largest > limits::DATAPATH_PACKET_BYTES {
            let problem = format!(
                "found {largest} bytes, expected at most {} at datapath fidelity, which holds a \
                 packet in memory; give the workload fewer `blocks`",
                limits::DATAPATH_PACKET_BYTES
            );
            return Err(Error::in_packet(job.number(), problem));
        }
        let bytes = match datapath {
            Some(datapath) => datapath.input_block_bytes() * timing.blocks as usize,
            None => timing.input_bits.div_ceil(8) as usize,
        };
        let mut input = vec![0; bytes];
        match &mut self.data.input {
            Some(reader) => reader.read_exact(&mut input).map_err(Error::DataInput)?,
            None => self.random.fill_bytes(&mut input),
        }
        let iv = self.data.iv;
        self.data.iv = iv.wrapping_add(u128::from(timing.blocks));
        Ok(Box::new(Payload { input, output: Vec::new(), key: None, iv }))
    }

    /// Compares a retired packet with the reference, and only then lets it out.
    pub(super) fn check(
        &mut self,
        flight: &Flight,
        datapath: Option<&mut dyn Datapath>,
    ) -> Result<(), Error> {
        let Some(payload) = &flight.payload else { return Ok(()) };
        let record = flight.job.record();
        if let Some(datapath) = datapath {
            let (key, batch) = (self.key(payload.key), payload.batch(record.blocks));
            datapath.reference(&key, batch, &mut self.expected);
            if payload.output != self.expected {
                let equal = payload.output.iter().zip(&self.expected).take_while(|(a, b)| a == b);
                let block_bytes = self.expected.len().div_ceil(record.blocks as usize).max(1);
                let mut mismatch = Mismatch {
                    cycle: record.finish - 1,
                    core: flight.job.core,
                    stage: "output".to_owned(),
                    block: (equal.count() / block_bytes) as u32,
                    packet: record.packet,
                    retired: record.retired,
                };
                if let Some(divergence) = datapath.locate(&key, batch) {
                    mismatch.cycle = record.start + divergence.cycle;
                    mismatch.stage = divergence.stage;
                    mismatch.block = divergence.block;
                }
                return Err(Error::Mismatch(Box::new(mismatch)));
            }
            self.verified_blocks += u64::from(record.blocks);
        }
        match &mut self.data.output {
            Some(writer) => writer.write_all(&payload.output).map_err(Error::DataOutput),
            None => Ok(()),
        }
    }
}

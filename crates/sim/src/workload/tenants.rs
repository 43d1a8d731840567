//! Several independent streams that name functions, not cores.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroU32;

use wbsim_hardware::{Function, ParameterError};

use super::arrivals::ArrivalClock;
use super::random::{Purpose, Random};
use super::{RUN_LENGTH, Rate, Workload};
use crate::scheduler::within;
use crate::{Chip, Error, Packet, TenantId, limits};

/// One user of the chip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tenant {
    /// Its name in reports.
    pub name: String,
    /// What its packets ask for.
    pub function: Function,
    /// Its offered load.
    pub rate: Rate,
    /// The size of its packets; by default the largest that all its cores take.
    pub blocks: Option<NonZeroU32>,
    /// Each packet names one of this many keys at random; with 0, none.
    pub keys: u32,
}

impl Tenant {
    /// A tenant with full batches and no keys.
    pub fn new(name: impl Into<String>, function: Function, rate: Rate) -> Self {
        Self { name: name.into(), function, rate, blocks: None, keys: 0 }
    }
}

/// The packets of all tenants, in order of arrival; in one cycle, the tenant added first leads.
///
/// Each tenant has its own random streams, so adding one leaves the others' packets as they were.
pub struct Tenants {
    names: Vec<String>,
    streams: Vec<Stream>,
    next_arrivals: BinaryHeap<Reverse<(u64, usize)>>,
    remaining: u64,
    seed: u64,
}

struct Stream {
    template: Packet,
    bits: u64,
    keys: u32,
    clock: ArrivalClock,
    key_random: Random,
}

impl Tenants {
    /// A workload of `packets` in all, with no tenants yet.
    pub fn new(packets: u64, seed: u64) -> Self {
        let next_arrivals = BinaryHeap::new();
        Self { names: Vec::new(), streams: Vec::new(), next_arrivals, remaining: packets, seed }
    }

    /// Checks a tenant against the chip, and adds it.
    pub fn add(&mut self, chip: &Chip, tenant: &Tenant) -> Result<(), ParameterError> {
        let number = self.names.len();
        within("tenants", number + 1, 1..=limits::TENANTS)?;
        if self.names.contains(&tenant.name) {
            return Err(ParameterError::new(
                "name",
                &tenant.name,
                "a name that no other tenant has",
            ));
        }
        let id = chip.function_id(&tenant.function);
        let Some((id, (cores, smallest_batch))) = id.and_then(|id| Some((id, chip.pool(id)?)))
        else {
            let known: Vec<String> = chip.functions().map(Function::to_string).collect();
            let found = format!("{}, which no core runs", tenant.function);
            return Err(ParameterError::new(
                "cipher",
                found,
                format!("one of {}", known.join(", ")),
            ));
        };
        let blocks = tenant.blocks.map_or(smallest_batch, NonZeroU32::get);
        within("blocks", blocks, 1..=smallest_batch)?;
        let kind = chip.kind(cores[0] as usize);
        let bits = kind.modes[kind.mode(Some(id)).unwrap_or(0)].design.cost(blocks).payload_bits;

        let random = |purpose: Purpose| Random::new(self.seed, number, purpose);
        let mut clock =
            ArrivalClock::new(tenant.rate, chip.clock_mhz(), random(Purpose::Arrivals))?;
        self.next_arrivals.push(Reverse((clock.next(bits), number)));
        let template = Packet {
            blocks: NonZeroU32::new(blocks),
            tenant: Some(number as TenantId),
            ..Packet::for_function(id)
        };
        let key_random = random(Purpose::Keys);
        self.streams.push(Stream { template, bits, keys: tenant.keys, clock, key_random });
        self.names.push(tenant.name.clone());
        Ok(())
    }
}

impl Workload for Tenants {
    fn fill(&mut self, packets: &mut Vec<Packet>) -> Result<(), Error> {
        for _ in 0..self.remaining.min(RUN_LENGTH as u64) {
            let Some(mut soonest) = self.next_arrivals.peek_mut() else { break };
            let Reverse((arrival, number)) = *soonest;
            let stream = &mut self.streams[number];
            let key = stream.key_random.key(number, stream.keys);
            packets.push(Packet { arrival, key, ..stream.template });
            *soonest = Reverse((stream.clock.next(stream.bits), number));
            self.remaining -= 1;
        }
        Ok(())
    }

    fn tenants(&self) -> &[String] {
        &self.names
    }

    fn names_cores(&self) -> bool {
        false
    }
}

use std::io;
use std::num::{NonZeroU32, NonZeroU64};
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use wbsim_hardware::{Core, Cost, FixedCore, Function};
use wbsim_sim::workload::Workload;
use wbsim_sim::{
    Chip, ChipBuilder, Error, Fidelity, Observer, Packet, Record, Scheduler, Simulation, Summary,
};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A core with a name, a key setup, and results that may differ in size from its input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Toy {
    pub(crate) cipher: &'static str,
    pub(crate) blocks: u32,
    pub(crate) cycles: u64,
    pub(crate) setup: u64,
    pub(crate) output_block_bits: u64,
}

impl Toy {
    pub(crate) fn new(cipher: &'static str, cycles: u64) -> Self {
        Self { cipher, blocks: 2, cycles, setup: 24, output_block_bits: 128 }
    }
}

impl Core for Toy {
    fn function(&self) -> Function {
        function(self.cipher)
    }

    fn batch_blocks(&self) -> u32 {
        self.blocks
    }

    fn cost(&self, blocks: u32) -> Cost {
        let mut cost = Cost::new(blocks, 128, self.cycles);
        cost.setup_cycles = self.setup;
        cost.output_bits = u64::from(blocks) * self.output_block_bits;
        cost
    }
}

pub(crate) fn function(cipher: &str) -> Function {
    Function::new(cipher, "encrypt")
}

pub(crate) fn scheduler(change: impl FnOnce(&mut Scheduler)) -> Scheduler {
    let mut scheduler = Scheduler::default();
    change(&mut scheduler);
    scheduler
}

/// Equal cores at 1000 MHz, so that a Gbit/s is a bit a cycle.
pub(crate) fn fixed(count: usize, cycles: u64, blocks: u32) -> ChipBuilder {
    Chip::builder(1000.0).cores(count, Arc::new(FixedCore::new(cycles, blocks).unwrap()))
}

pub(crate) fn packets(cores: &[u32]) -> Vec<Packet> {
    cores.iter().map(|&core| Packet::for_core(core)).collect()
}

pub(crate) trait With {
    fn at(self, arrival: u64) -> Self;
    fn key(self, key: u64) -> Self;
    fn blocks(self, blocks: u32) -> Self;
    fn tenant(self, tenant: u16) -> Self;
}

impl With for Packet {
    fn at(mut self, arrival: u64) -> Self {
        self.arrival = arrival;
        self
    }

    fn key(mut self, key: u64) -> Self {
        self.key = NonZeroU64::new(key);
        self
    }

    fn blocks(mut self, blocks: u32) -> Self {
        self.blocks = NonZeroU32::new(blocks);
        self
    }

    fn tenant(mut self, tenant: u16) -> Self {
        self.tenant = Some(tenant);
        self
    }
}

/// Hands out a list 21 packets at a time, so that windows straddle the runs.
pub(crate) struct List {
    packets: std::vec::IntoIter<Packet>,
    tenants: Vec<String>,
    names_cores: bool,
}

impl List {
    pub(crate) fn new(packets: &[Packet]) -> Self {
        let tenants = packets.iter().filter_map(|p| p.tenant).max().map_or(0, |last| last + 1);
        Self {
            tenants: (0..tenants).map(|tenant| format!("t{tenant}")).collect(),
            names_cores: packets.iter().all(|packet| packet.core.is_some()),
            packets: Vec::from(packets).into_iter(),
        }
    }
}

impl Workload for List {
    fn fill(&mut self, packets: &mut Vec<Packet>) -> Result<(), Error> {
        packets.extend(self.packets.by_ref().take(21));
        Ok(())
    }

    fn fill_backlog(&mut self, cores: &mut Vec<u32>) {
        let is_plain =
            |packet: &&Packet| packet.core.is_some_and(|core| **packet == Packet::for_core(core));
        let count = self.packets.as_slice().iter().take(21).take_while(is_plain).count();
        cores.extend(self.packets.by_ref().take(count).filter_map(|packet| packet.core));
    }

    fn tenants(&self) -> &[String] {
        &self.tenants
    }

    fn names_cores(&self) -> bool {
        self.names_cores
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Log {
    pub(crate) admitted: Vec<Packet>,
    pub(crate) records: Vec<Record>,
}

impl Log {
    pub(crate) fn column<T>(&self, time: impl Fn(&Record) -> T) -> Vec<T> {
        self.records.iter().map(time).collect()
    }
}

impl Observer for Log {
    fn admitted(&mut self, packet: &Packet) -> io::Result<()> {
        self.admitted.push(*packet);
        Ok(())
    }

    fn retired(&mut self, record: &Record) -> io::Result<()> {
        self.records.push(*record);
        Ok(())
    }
}

/// Runs at every fidelity, and without an observer, which takes a shorter way. All must agree.
#[track_caller]
pub(crate) fn run_with(
    chip: &Chip,
    packets: &[Packet],
    prepare: impl for<'a> Fn(Simulation<'a>) -> Simulation<'a>,
) -> (Summary, Log) {
    let run = |fidelity| {
        let mut log = Log::default();
        let simulation = prepare(Simulation::new(chip)).fidelity(fidelity).observer(&mut log);
        let mut summary = simulation.run(&mut List::new(packets)).unwrap();
        summary.verified_blocks = None;
        (summary, log)
    };
    let event = run(Fidelity::Event);
    for fidelity in [Fidelity::Cycle, Fidelity::Datapath] {
        let stepped = run(fidelity);
        assert_eq!(event.1, stepped.1, "{fidelity:?}");
        assert_eq!(event.0, stepped.0, "{fidelity:?}");
    }
    assert_eq!(event.0, prepare(Simulation::new(chip)).run(&mut List::new(packets)).unwrap());
    event
}

#[track_caller]
pub(crate) fn run(chip: &Chip, packets: &[Packet]) -> (Summary, Log) {
    run_with(chip, packets, |simulation| simulation)
}

pub(crate) fn drain(workload: &mut dyn Workload) -> Vec<Packet> {
    let mut packets = Vec::new();
    loop {
        let before = packets.len();
        workload.fill(&mut packets).unwrap();
        if packets.len() == before {
            return packets;
        }
    }
}

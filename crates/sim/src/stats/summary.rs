//! The result of a run. The names of the fields are the keys of a report.

use serde::{Deserialize, Serialize};

/// The result of a run.
///
/// Counts cover the whole run. Rates, utilization and latencies leave the warm-up out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// From cycle 0 until the last packet has left.
    pub cycles: u64,
    /// Packets.
    pub packets: u64,
    /// Blocks.
    pub blocks: u64,
    /// The bits of those blocks.
    pub bits: u64,
    /// Bits over time.
    pub throughput_gbps: f64,
    /// Busy cycles over cores times cycles.
    pub utilization: f64,
    /// From arrival until the host has the result, so any backlog is included.
    pub latency_cycles: Spread,
    /// From acceptance to retirement.
    pub transit_cycles: Spread,
    /// The cycle in which the first packet after the warm-up arrived.
    pub first_arrival_cycle: u64,
    /// The rate at which packets arrived; `None` if they all arrived in one cycle.
    pub offered_gbps: Option<f64>,
    /// Packets came faster than the chip could take them, so latency grows with the run's length.
    pub overloaded: bool,
    /// What kept throughput from being higher.
    pub bottleneck: Bottleneck,
    /// What the rates cover, if there was a warm-up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<Measured>,
    /// At `datapath` fidelity, the blocks whose result equalled the reference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verified_blocks: Option<u64>,
    /// Each core.
    pub cores: Vec<CoreSummary>,
    /// Each tenant, where the workload has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tenants: Vec<TenantSummary>,
}

/// A distribution of cycle counts. Percentiles are by nearest rank, exact below 2048 and otherwise
/// at most 0.1% too high.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spread {
    /// Exact.
    pub mean: f64,
    /// The median.
    pub p50: u64,
    /// The 90th percentile.
    pub p90: u64,
    /// The 99th percentile.
    pub p99: u64,
    /// The 99.9th percentile.
    pub p999: u64,
    /// Exact.
    pub max: u64,
}

/// The part of a run after its warm-up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measured {
    /// When the warm-up had left; or earlier, if the measured packets needed more time than that.
    pub from_cycle: u64,
    /// From then to the end of the run.
    pub cycles: u64,
    /// Packets.
    pub packets: u64,
    /// Their bits.
    pub bits: u64,
}

/// One core. Its five kinds of cycles add up to the run's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CoreSummary {
    /// The cipher that it begins with, which the three batch figures describe.
    pub cipher: String,
    /// The operation that it begins with.
    pub operation: String,
    /// Blocks in a full batch.
    pub batch_blocks: u32,
    /// Cycles of a full batch.
    pub batch_cycles: u64,
    /// The same by the core's closed formula, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub equation_cycles: Option<u64>,
    /// Packets that it ran.
    pub packets: u64,
    /// Changing key or cipher.
    pub setup_cycles: u64,
    /// Running batches.
    pub busy_cycles: u64,
    /// Finished, with nowhere to put the result.
    pub blocked_cycles: u64,
    /// Sending a result itself, for want of an output buffer.
    pub draining_cycles: u64,
    /// All other cycles.
    pub idle_cycles: u64,
    /// The busy share of its cycles.
    pub utilization: f64,
}

/// One tenant, warm-up left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TenantSummary {
    /// Its name.
    pub name: String,
    /// Its packets.
    pub packets: u64,
    /// Its share of the run's throughput.
    pub throughput_gbps: f64,
    /// Its packets' latency; `None` if it had none.
    pub latency_cycles: Option<Spread>,
    /// Whose packets its packets waited for, longest wait first.
    pub held_by: Vec<HeldBy>,
}

/// The waiting that one tenant caused another, or itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldBy {
    /// The tenant waited for; empty for packets without one.
    pub tenant: String,
    /// Cycles, summed over the waiting packets.
    pub cycles: f64,
    /// Its share of all their waiting.
    pub share: f64,
}

/// What kept throughput from being higher.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bottleneck {
    /// The cause.
    pub kind: Resource,
    /// Which core, if the cause is a core.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub core: Option<usize>,
    /// The lowest of the limits. No order of these packets on these cores can pass it.
    pub bound_gbps: f64,
    /// What each resource alone would allow, lowest first.
    pub limits: Vec<Limit>,
}

/// The throughput at which one resource would be in use all the time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limit {
    /// The resource.
    pub kind: Resource,
    /// Which core, if the resource is a core: the one with the most work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub core: Option<usize>,
    /// The throughput.
    pub bound_gbps: f64,
}

/// Something that can limit throughput.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Resource {
    /// The core with the most work.
    Core,
    /// The input bus, with the input buffers that it fills.
    InputBus,
    /// The output bus.
    OutputBus,
    /// The host link, with its FIFOs.
    Link,
    /// Nothing is full, but packets must enter and leave in order, and so wait for each other.
    Ordering,
    /// The chip could do more than it was given.
    OfferedLoad,
}

impl Resource {
    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Core => "core",
            Self::InputBus => "input-bus",
            Self::OutputBus => "output-bus",
            Self::Link => "link",
            Self::Ordering => "ordering",
            Self::OfferedLoad => "offered-load",
        }
    }
}

//! The keys of a config. The schema is made from these types, and their comments are its text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use wbsim_cipher::Algorithm;
use wbsim_engines::{AesMode, ArxVariant, Level};
use wbsim_hardware::{Handover, Multiplier, Operation};
use wbsim_sim::limits::{BUFFER_DEPTH, CORES, REBALANCE_WINDOW, STEP_CYCLES, TENANTS};
use wbsim_sim::placement::Policy;
use wbsim_sim::workload::Arrivals;
use wbsim_sim::{Dispatch, Order};

use super::values::{Choice, Engine, GeneratorName, Real, UnitsBuilt};
use crate::limits::PACKETS;

/// A chip and the work that it is given.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "wbsim config")]
pub(crate) struct Settings {
    /// Where an editor finds this schema. It has no effect on a run.
    #[serde(rename = "$schema")]
    pub(crate) schema: Option<String>,
    /// The version of the format. Default 1.
    #[schemars(range(min = 1, max = 1))]
    pub(crate) version: Option<u32>,
    /// Any text. It has no effect on a run.
    pub(crate) description: Option<String>,
    /// The one clock of the chip. Default 800.
    #[schemars(range(min = 0.001, max = 1_000_000))]
    pub(crate) clock_mhz: Option<Real>,
    /// Groups of equal cores, which are numbered from 0 in this order.
    #[schemars(length(min = 1, max = CORES))]
    pub(crate) cores: Vec<CoreGroup>,
    /// The dispatcher, the recycler, and their buffers and buses.
    pub(crate) scheduler: Option<SchedulerSettings>,
    /// The link to the host. Without it, the host is never the limit.
    pub(crate) link: Option<LinkSettings>,
    /// The packets. Default: 100000, round-robin.
    pub(crate) workload: Option<WorkloadSettings>,
    /// A file that replaces the built-in area and power figures, relative to the config.
    pub(crate) technology: Option<String>,
    /// The SHA-256 that the text of the technology file must have.
    pub(crate) technology_sha256: Option<String>,
}

/// Equal cores.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CoreGroup {
    /// How many. Default 1.
    #[schemars(range(min = 1, max = CORES))]
    pub(crate) count: Option<u32>,
    /// The kind of core. Default ftp.
    pub(crate) engine: Option<Choice<Engine>>,
    /// ftp: the cipher. Required.
    pub(crate) cipher: Option<Choice<Algorithm>>,
    /// ftp, aes: what is done with the cipher. Default encrypt.
    pub(crate) operation: Option<Choice<Operation>>,
    /// ftp: rounds of the keyed S-box. Default: the cipher's.
    pub(crate) inner_rounds: Option<u32>,
    /// ftp: times round the ring. Default: the cipher's.
    pub(crate) outer_rounds: Option<u32>,
    /// ftp: non-linear stages in the ring. Default: as in UpWB for this cipher.
    pub(crate) nlt_units: Option<u32>,
    /// ftp: linear stages in the ring; 0 is a dedicated layer. Default: as in UpWB for this cipher.
    pub(crate) lt_units: Option<u32>,
    /// ftp: bits that the multiplier does in a cycle. Default 4.
    pub(crate) fold_bits: Option<u32>,
    /// ftp: which stages take a cycle to pass a block on. Default overlapped.
    pub(crate) handover: Option<Choice<Handover>>,
    /// ftp: the design of the vector multiplier. Default montgomery.
    pub(crate) multiplier: Option<Choice<Multiplier>>,
    /// ftp: the units that the area counts. Default: in-use if the group gives nlt_units or
    /// lt_units, and otherwise published.
    pub(crate) units_built: Option<Choice<UnitsBuilt>>,
    /// ftp: further ciphers that the core can change to.
    #[schemars(length(max = 32))]
    pub(crate) also_runs: Option<Vec<Alternative>>,
    /// ftp: what a change of cipher costs. Required with also_runs.
    #[schemars(range(max = STEP_CYCLES))]
    pub(crate) switch_cycles: Option<u64>,
    /// fixed: cycles of a batch. Required.
    #[schemars(range(min = 1, max = STEP_CYCLES))]
    pub(crate) cycles: Option<u64>,
    /// fixed, aes, arx: blocks of a batch. Required for fixed; otherwise 8 by default.
    #[schemars(range(min = 1))]
    pub(crate) blocks: Option<u32>,
    /// aes: the mode of operation. Default ecb.
    pub(crate) mode: Option<Choice<AesMode>>,
    /// aes: two pipeline stages in a round. Default false.
    pub(crate) pipelined: Option<bool>,
    /// arx: the programmable element, or one of the custom engines. Default ppe.
    pub(crate) variant: Option<Choice<ArxVariant>>,
    /// arx: the size of a word. Default: the program's, or 16.
    pub(crate) word_bits: Option<u32>,
    /// arx: a file of assembly for the programmable element, relative to the config. Default: the
    /// star operation.
    pub(crate) program: Option<String>,
    /// arx: the SHA-256 that the text of the program must have.
    pub(crate) program_sha256: Option<String>,
    /// polymul: coefficients of each operand. Default 8467.
    pub(crate) degree: Option<u32>,
    /// polymul: the Karatsuba levels, outermost first. Default: one, parallel.
    pub(crate) levels: Option<Vec<Choice<Level>>>,
    /// polymul: the width of a digit. Default 64.
    pub(crate) digit_bits: Option<u32>,
    /// polymul: the width of the multiplier's own bus. Default: a digit.
    pub(crate) bus_bits: Option<u32>,
}

/// A cipher that an FTP core can change to.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Alternative {
    /// The cipher.
    pub(crate) cipher: Choice<Algorithm>,
    /// Default encrypt.
    pub(crate) operation: Option<Choice<Operation>>,
    /// Default: the cipher's.
    pub(crate) inner_rounds: Option<u32>,
    /// Default: the cipher's.
    pub(crate) outer_rounds: Option<u32>,
    /// Default: as in UpWB for this cipher.
    pub(crate) nlt_units: Option<u32>,
    /// Default: as in UpWB for this cipher.
    pub(crate) lt_units: Option<u32>,
}

#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SchedulerSettings {
    /// When a loaded packet may start. Default out-of-order.
    pub(crate) dispatch: Option<Choice<Dispatch>>,
    /// Packets that can wait at each core. Default 1.
    #[schemars(range(min = 1, max = BUFFER_DEPTH))]
    pub(crate) input_buffer: Option<u32>,
    /// Results that can wait at each core. Default 1.
    #[schemars(range(max = BUFFER_DEPTH))]
    pub(crate) output_buffer: Option<u32>,
    /// The width of the input bus and of the output bus. Default 128.
    #[schemars(range(min = 1, max = 1_048_576))]
    pub(crate) bus_bits: Option<u32>,
    /// Which packets leave in order. Default global.
    pub(crate) order: Option<Choice<Order>>,
    /// How a tenant's packets get their cores. Default least-loaded.
    pub(crate) placement: Option<Choice<Policy>>,
    /// The host deals each run of this many packets out over their cores. Default 1.
    #[schemars(range(min = 1, max = REBALANCE_WINDOW))]
    pub(crate) rebalance_window: Option<u32>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LinkSettings {
    /// The rate of each direction.
    #[schemars(range(min = 0.000001, max = 1_000_000))]
    pub(crate) rate_gbps: Real,
    /// Packets that the input FIFO holds. Default 32.
    #[schemars(range(min = 1, max = BUFFER_DEPTH))]
    pub(crate) input_fifo: Option<u32>,
    /// Packets that the output FIFO holds. Default 32.
    #[schemars(range(min = 1, max = BUFFER_DEPTH))]
    pub(crate) output_fifo: Option<u32>,
}

#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WorkloadSettings {
    /// The core of each packet.
    pub(crate) sequence: Option<Vec<u32>>,
    /// sequence: how many times. Default 1.
    #[schemars(range(min = 1, max = PACKETS))]
    pub(crate) repeat: Option<u64>,
    /// A CSV file of packets, relative to the config; - is standard input.
    pub(crate) trace: Option<String>,
    /// trace: the SHA-256 that the file must have. Alone, it stands for standard input.
    pub(crate) trace_sha256: Option<String>,
    /// trace: tenants to list first in the report, in this order.
    #[schemars(length(max = TENANTS))]
    pub(crate) tenant_names: Option<Vec<String>>,
    /// How cores are chosen. Default round-robin.
    pub(crate) generator: Option<Choice<GeneratorName>>,
    /// generator, tenants: how many packets in all. Default 100000.
    #[schemars(range(min = 1, max = PACKETS))]
    pub(crate) packets: Option<u64>,
    /// Ends the workload after this many blocks, in place of packets or repeat.
    #[schemars(range(min = 1))]
    pub(crate) total_blocks: Option<u64>,
    /// zipf: core k has the weight 1 / (k + 1)^skew. Default 1.
    #[schemars(range(min = 0, max = 100))]
    pub(crate) skew: Option<Real>,
    /// uneven: SiWB's uneven degree. Default 1.
    pub(crate) uneven_degree: Option<u32>,
    /// bursty, or arrivals in bursts: packets of a burst. Default 16.
    #[schemars(range(min = 1))]
    pub(crate) burst_packets: Option<u32>,
    /// sequence, generator: the offered load. Without it, all packets are there in cycle 0.
    #[schemars(range(min = 0.000000001, max = 1_000_000))]
    pub(crate) rate_gbps: Option<Real>,
    /// With rate_gbps: the arrival process. Default poisson; for bursty, bursts.
    pub(crate) arrivals: Option<Choice<Arrivals>>,
    /// sequence, generator: blocks of each packet. Default: a full batch.
    #[schemars(range(min = 1))]
    pub(crate) blocks: Option<u32>,
    /// sequence, generator: each packet names one of this many keys. Default 0, none.
    pub(crate) keys: Option<u32>,
    /// Streams of packets that name ciphers, not cores.
    #[schemars(length(min = 1, max = TENANTS))]
    pub(crate) tenants: Option<Vec<TenantSettings>>,
    /// Packets left out of throughput, utilization and latency. Default 0.
    pub(crate) warmup_packets: Option<u64>,
    /// Fixes every random choice, and the data and keys of datapath fidelity. Default 1.
    pub(crate) seed: Option<u64>,
}

/// One user of the chip.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TenantSettings {
    /// Its name in reports. Default: tenant-0, tenant-1 and so on.
    pub(crate) name: Option<String>,
    /// A cipher that some core runs, as a report names it.
    pub(crate) cipher: String,
    /// Default encrypt. Left out for a core that is no cipher.
    pub(crate) operation: Option<Choice<Operation>>,
    /// Its mean offered load.
    #[schemars(range(min = 0.000000001, max = 1_000_000))]
    pub(crate) rate_gbps: Real,
    /// The arrival process. Default poisson.
    pub(crate) arrivals: Option<Choice<Arrivals>>,
    /// With arrivals in bursts: packets of a burst. Default 16.
    #[schemars(range(min = 1))]
    pub(crate) burst_packets: Option<u32>,
    /// Blocks of each packet. Default: the largest batch that all its cores take.
    #[schemars(range(min = 1))]
    pub(crate) blocks: Option<u32>,
    /// Each packet names one of this many keys. Default 0, none.
    pub(crate) keys: Option<u32>,
}

//! Sizes past which a chip or a workload is refused.

/// Cores on a chip.
pub const CORES: usize = 4096;
/// Packets in one buffer or FIFO.
pub const BUFFER_DEPTH: u32 = 1024;
/// Packets in a rebalancing window.
pub const REBALANCE_WINDOW: u32 = 65_536;
/// Tenants in a workload.
pub const TENANTS: usize = 1024;
/// The last cycle of a run. With [`STEP_CYCLES`], it leaves room for every sum in 64 bits.
pub const CYCLE: u64 = 1_000_000_000_000_000_000;
/// Cycles that one packet may take on a bus or in one state of a core.
pub const STEP_CYCLES: u64 = 1_000_000_000_000;
/// Bytes going in or coming out of one packet at `datapath` fidelity, which holds them in memory.
pub(crate) const DATAPATH_PACKET_BYTES: u64 = 64 << 20;

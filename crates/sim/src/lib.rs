//! The chip of the wbsim simulator: scheduler, workloads and statistics.
//!
//! Packets enter in order over one bus, wait in their core's input buffer, run, and leave in order
//! over another bus. Two models compute their times, and neither calls the other: recurrences
//! ([`Fidelity::Event`]) and state machines ([`Fidelity::Cycle`]).
//!
//! # Order within a cycle
//!
//! Cycles count from 0 and intervals are half-open. Every tracker is a register. In cycle `t` the
//! recycler, the dispatcher and the input bus all decide from the registers as they stand; then
//! the links, the buses and the cores each do one step, whose effect shows in cycle `t + 1`. So a
//! slot freed in `t` can be taken in `t + 1`. The one same-cycle path: a result may enter a full
//! output buffer in the cycle in which the oldest result's last beat leaves.
//!
//! This crate knows nothing of files or terminals. Programs should use the names that the `wbsim`
//! crate re-exports.

#![forbid(unsafe_code)]

mod chip;
mod cycle;
mod entrance;
mod error;
mod event;
mod intake;
pub mod limits;
mod observer;
mod packet;
pub mod placement;
mod scheduler;
mod seed;
mod simulation;
mod stats;
pub mod workload;

pub use chip::{Chip, ChipBuilder};
pub use cycle::{Activity, Beat, Data, Trackers};
pub use error::{Error, Mismatch};
pub use observer::Observer;
pub use packet::{FunctionId, Packet, Record, TenantId};
pub use scheduler::{Dispatch, Link, Order, Scheduler};
pub use simulation::{Fidelity, Simulation};
pub use stats::{
    Bottleneck, CoreSummary, HeldBy, Limit, Measured, Resource, Spread, Summary, TenantSummary,
};

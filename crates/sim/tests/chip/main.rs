//! The chip, through its public interface.

mod bottlenecks;
mod contracts;
mod figure_8;
mod placement;
mod queueing;
mod random_chips;
mod rules;
mod support;
mod twins;
mod workloads;

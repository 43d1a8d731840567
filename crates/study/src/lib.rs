//! Configs, traces, sweeps, estimates and checks of the wbsim simulator.

#![forbid(unsafe_code)]

pub mod names;
pub mod validate;

//! Tables, pictures and waveforms of the wbsim simulator.

#![forbid(unsafe_code)]

pub mod table;
pub mod text;

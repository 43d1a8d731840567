//! The FTP core and its units, through the crate's public names.

mod datapath;
mod faults;
mod multiplier;
mod nested_loop;
mod parameters;
mod ring;
mod support;
mod xor_network;

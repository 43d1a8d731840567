//! The commands for the FTP core and its units.

mod chip_vectors;
mod expect;
mod unit_vectors;
mod units;
mod variants;
mod vectors;

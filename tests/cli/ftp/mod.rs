//! The commands for the FTP core and its units.

mod chip_vectors;
mod unit_vectors;
mod units;
mod variants;
mod vectors;

//! The commands for the FTP core and its units.

mod units;
mod variants;
mod vectors;

//! The FTP core and its units, through the crate's public names.

mod parameters;
mod ring;
mod support;

//! The AES, ARX and polynomial multiplier engines.

mod chips;
mod ring;
mod units;

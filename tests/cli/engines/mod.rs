//! The AES, ARX and polynomial multiplier engines.

mod units;

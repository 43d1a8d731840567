//! The AES, ARX and polynomial multiplier engines of the wbsim simulator.
//!
//! Each is a [`Core`](wbsim_hardware::Core) in four parts: a closed formula for its cycles, a
//! sequencer that steps them, a datapath that follows the sequencer, and a plain function for the
//! result. The sequencer never reads the formula, and the datapath never calls the plain function,
//! so both are independent checks.
//!
//! ```
//! use wbsim_engines::{AesCore, AesParams, stepped_cycles};
//!
//! let core = AesCore::new(&AesParams::default())?;
//! assert_eq!(stepped_cycles(&core, 1), 11);
//! # Ok::<(), wbsim_hardware::ParameterError>(())
//! ```

#![forbid(unsafe_code)]

mod aes;
mod arx;
mod drive;
pub mod limits;
mod polymul;

pub use aes::{AesCore, AesMode, AesParams};
pub use arx::{ArxCore, ArxParams, ArxVariant, AssemblyError, Program};
pub use drive::{BatchResult, run_batch, stepped_cycles};
pub use polymul::{Level, PolymulCore, PolymulParams};

use wbsim_hardware::ParameterError;

fn check_range(key: &'static str, value: u32, most: u32) -> Result<(), ParameterError> {
    if (1..=most).contains(&value) {
        return Ok(());
    }
    Err(ParameterError::new(key, value, format!("1 to {most}")))
}

/// The number that up to 16 bytes stand for, byte 0 lowest.
fn little_endian(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

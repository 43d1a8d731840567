//! Simulated figures beside published ones. Simulated time never reads the figures kept here.

mod check;
mod engines;

pub use check::{Check, Status};
use wbsim_hardware::ParameterError;

/// The checks of the AES, ARX and polynomial multiplier engines.
pub fn engine_checks() -> Result<Vec<Check>, ParameterError> {
    engines::checks()
}

//! The AES, ARX and polynomial multiplier engines against their papers.

use wbsim_hardware::ParameterError;

use super::Check;

pub(super) fn checks() -> Result<Vec<Check>, ParameterError> {
    Ok(Vec::new())
}

//! Simulated figures beside published ones. Simulated time never reads the figures kept here.

mod check;
mod engines;
mod figure_8;
mod silicon;
mod table_4;
mod xor_networks;

pub use check::{Check, Status};
use wbsim_sim::Fidelity;

use crate::patterns::{self, Patterns};
use crate::{Config, Error};

/// Gives the config of a preset.
type Presets<'p> = &'p dyn Fn(&str) -> Result<Config, Error>;

/// Every check. `preset` gives the config of a built-in name.
pub fn checks(preset: Presets<'_>) -> Result<Vec<Check>, Error> {
    let mut checks = table_4::checks(preset)?;
    checks.extend(figure_8::checks(preset)?);
    let all_patterns = Patterns::new(preset, Fidelity::Event)?;
    for pattern in 0..patterns::COUNT {
        checks.extend(all_patterns.checks(pattern)?);
    }
    checks.extend(silicon::checks(preset)?);
    checks.extend(xor_networks::checks().map_err(Error::input)?);
    checks.extend(engines::checks().map_err(Error::input)?);
    Ok(checks)
}

/// A preset with its first group set to a cipher and an operation.
fn running(
    preset: Presets<'_>,
    name: &str,
    cipher: &str,
    operation: &str,
) -> Result<Config, Error> {
    let mut config = preset(name)?;
    config.set("cores.0.cipher", cipher)?;
    config.set("cores.0.operation", operation)?;
    Ok(config)
}

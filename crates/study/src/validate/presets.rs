//! The configs that the checks run.

use crate::{Config, Error};

/// Gives the config of a preset.
pub(super) type Presets<'p> = &'p dyn Fn(&str) -> Result<Config, Error>;

/// A preset with its first group set to a cipher and an operation.
pub(super) fn running(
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

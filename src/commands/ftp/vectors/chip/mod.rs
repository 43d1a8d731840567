//! `wbsim vectors --unit chip`: a config's packets, at the ports of the whole chip.

mod coverage;
mod files;
mod record;

use std::path::Path;

use rand_chacha::ChaCha8Rng;
use wbsim_hardware::Key;
use wbsim_sim::Summary;

use self::record::Recording;
use super::folder::{self, Written};
use crate::console;
use crate::failure::Result;
use crate::flags::Overrides;
use crate::output::ForceArg;

pub(super) fn write(
    config: &Path,
    overrides: &Overrides,
    key: &Key,
    random: &mut ChaCha8Rng,
    output: &Path,
    force: &ForceArg,
) -> Result<(Written, Summary)> {
    let scenario = overrides.load(config)?.check()?;
    let recording = Recording::new(&scenario, key, random)?;
    let mut inputs = scenario.input_files();
    inputs.push(config.to_owned());
    let written = folder::write(&recording, &files::FILES, output, force, inputs)?;
    recording.report.warnings.iter().for_each(console::warn);
    Ok((written, recording.report.summary))
}

//! From the workload's keys to a recipe for reading a recorded workload.

use std::path::{Path, PathBuf};

use wbsim_sim::Chip;

use super::problem::{Problem, only_keys};
use super::settings::WorkloadSettings;
use crate::input::STANDARD_INPUT;

/// A workload that is read from a file.
#[derive(Clone)]
pub(crate) struct Recording {
    pub(crate) file: PathBuf,
    pub(crate) sha256: Option<String>,
    pub(crate) tenant_names: Vec<String>,
}

/// `None` if the keys name no file.
pub(crate) fn build(keys: &mut WorkloadSettings, _: &Chip) -> Result<Option<Recording>, Problem> {
    if keys.trace.is_none() && keys.trace_sha256.is_none() {
        return Ok(None);
    }
    let own = ["trace", "trace_sha256", "tenant_names", "total_blocks", "warmup_packets", "seed"];
    only_keys(keys, &own, "a workload that is a trace")?;
    if let Some(file) = keys.trace.as_mut().filter(|file| *file != STANDARD_INPUT) {
        *file = super::absolute(Path::new(file));
    }
    let tenant_names = keys.tenant_names.clone().unwrap_or_default();
    for (place, name) in tenant_names.iter().enumerate() {
        if tenant_names[..place].contains(name) {
            return Err(Problem::found(format!("tenant_names.{place}"), name, "each name once"));
        }
    }
    let file = keys.trace.as_deref().unwrap_or(STANDARD_INPUT).into();
    Ok(Some(Recording { file, sha256: keys.trace_sha256.clone(), tenant_names }))
}

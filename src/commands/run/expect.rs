//! `run --expect`

use std::path::PathBuf;

use wbsim_study::expect::{ExpectedLog, Verdict};
use wbsim_study::input::{is_standard_stream, shown};

use crate::console::{self, Format};
use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub(super) struct ExpectArg {
    /// Compare every packet with this packet log, by the columns that it has; status 1 if they differ
    #[arg(long = "expect", value_name = "LOG")]
    pub(super) log: Option<PathBuf>,
}

impl ExpectArg {
    /// `inputs` are the run's other files.
    pub(super) fn open(&self, inputs: &[PathBuf]) -> Result<Option<ExpectedLog>> {
        let Some(path) = &self.log else { return Ok(None) };
        if is_standard_stream(path) && inputs.iter().any(|input| is_standard_stream(input)) {
            return Err(Failure::input("--expect and another input cannot both be standard input"));
        }
        Ok(Some(ExpectedLog::open(path)?))
    }

    /// Prints the verdict. Call it last, so that the run's files are written even if the log
    /// differs.
    pub(super) fn tell(&self, verdict: Option<Verdict>, format: Format) -> Result {
        let Some((path, verdict)) = self.log.as_deref().zip(verdict) else { return Ok(()) };
        verdict.warnings.iter().for_each(console::warn);
        match (verdict.difference, format) {
            (Some(difference), _) => Err(Failure::failed(format!("{}: {difference}", shown(path)))),
            (None, Format::Table) => console::print(&format!(
                "\nThe log agrees in {}. Packets compared: {}.\n",
                verdict.columns.join(", "),
                verdict.packets
            )),
            (None, _) => Ok(()),
        }
    }
}

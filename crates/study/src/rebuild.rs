//! From a saved report back to its chip.

use wbsim_sim::Chip;

use crate::config::chip;
use crate::{Config, Error, Report};

impl Report {
    /// Builds the chip again. The workload's trace need not exist any more.
    pub fn chip(&self) -> Result<Chip, Error> {
        let config = Config::from_value("the report's config", self.config.clone())?;
        Ok(chip::build(&mut config.settings()?).map_err(|problem| config.locate(problem))?.0)
    }
}

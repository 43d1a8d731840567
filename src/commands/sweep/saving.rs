//! A sweep's results as a file.

use std::path::Path;

use wbsim_report::text::sweep::write_csv;
use wbsim_study::sweep::{Results, Sweep};

use crate::console;
use crate::failure::{Failure, Result};
use crate::output::{Outputs, Reserved};

pub(crate) struct Saving {
    file: Reserved,
    as_json: bool,
}

impl Saving {
    pub(crate) fn new(path: &Path, outputs: &mut Outputs) -> Result<Self> {
        let as_json = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "json" => true,
            Some(ending) if ending == "csv" => false,
            _ => {
                return Err(Failure::input(format!(
                    "--output: found {}, expected a .csv or .json file",
                    path.display()
                )));
            }
        };
        Ok(Self { file: outputs.reserve(path)?, as_json })
    }

    pub(crate) fn finish(self, results: &Results) -> Result {
        let mut file = self.file.open(false)?;
        let written = match self.as_json {
            true => console::write_json(&mut file, results),
            false => write_csv(results, &results.points, &mut file),
        };
        written.map_err(|error| Failure::writing(file.path(), &error))?;
        file.finish()
    }
}

/// The results in a file, if they are exactly the ones wanted. So a job that is run again, as a
/// cluster may do, neither fails nor wipes them.
pub(super) fn finished(path: &Path, sweep: &Sweep, wanted: &[u64]) -> Option<Results> {
    let saved = Results::from_file(Some(path).filter(|path| path.is_file())?).ok()?;
    let same_points = saved.points.iter().map(|point| &point.point).eq(wanted);
    let same_sweep = saved.id == sweep.outline().id || wanted.is_empty();
    (same_points && same_sweep && saved.columns() == sweep.outline().columns())
        .then(|| sweep.results(saved.points))
}

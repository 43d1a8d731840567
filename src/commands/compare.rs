//! `compare`: two runs side by side.

use std::path::{Path, PathBuf};

use wbsim_report::text::compare as text;
use wbsim_sim::Fidelity;
use wbsim_study::compare::Comparison;
use wbsim_study::{Report, input, limits};

use crate::console::{self, Format, FormatArg};
use crate::failure::{Failure, Result};
use crate::flags::{FidelityArg, Overrides, SetArgs};

/// Set two configs or saved reports side by side
#[derive(clap::Args)]
#[command(
    after_help = "--set and --trace apply to both sides.\n\nExample:\n  wbsim compare pattern-9 pattern-10"
)]
pub(crate) struct Args {
    /// A config, a preset, or a report saved with `run --format json`
    a: PathBuf,
    /// Another
    b: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Override one config value of B alone
    #[arg(long, value_name = "PATH=VALUE")]
    set_b: Vec<String>,
    #[command(flatten)]
    fidelity: FidelityArg,
    #[command(flatten)]
    format: FormatArg,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let mut inputs = vec![self.a.clone(), self.b.clone()];
        let reports =
            [self.side(&self.a, &[], &mut inputs)?, self.side(&self.b, &self.set_b, &mut inputs)?];
        let names = [
            input::shown(&self.a),
            [input::shown(&self.b)]
                .into_iter()
                .chain(self.set_b.clone())
                .collect::<Vec<String>>()
                .join(", "),
        ];
        let comparison = Comparison::new(names, reports);
        match self.format.format {
            Format::Table => console::print(&text::to_text(&comparison)),
            Format::Json => console::print_json(&comparison),
            Format::Csv => console::print(&text::rows(&comparison).to_csv()),
        }
    }

    /// Reads a saved report or runs a config, and adds the files that it reads to `inputs`.
    fn side(
        &self,
        name: &Path,
        own_settings: &[String],
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Report> {
        let shown = input::shown(name);
        let is_stream = name == Path::new(input::STANDARD_INPUT)
            || name.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir());
        let text = (is_stream || name.is_file())
            .then(|| input::read_text(name, limits::RESULTS_BYTES))
            .transpose()?;
        let config = match text {
            Some(text) if Report::is_one(&text) => {
                let Overrides { set, trace } = &self.overrides;
                let changed =
                    !set.settings.is_empty() || !own_settings.is_empty() || trace.is_some();
                if changed || self.fidelity.fidelity != Fidelity::Event {
                    return Err(Failure::input(format!(
                        "{shown} is a saved report, which is not run again, so --set, --trace and --fidelity cannot apply"
                    )));
                }
                return Ok(Report::from_json(&shown, &text)?);
            }
            Some(text) if is_stream => {
                self.overrides.apply(wbsim_study::Config::from_json(&shown, &text)?)?
            }
            _ => self.overrides.load(name)?,
        };
        let scenario = SetArgs { settings: own_settings.to_vec() }.apply(config)?.check()?;
        inputs.extend(scenario.input_files());
        let report = scenario.run_with(scenario.simulation().fidelity(self.fidelity.fidelity))?;
        report.warnings.iter().for_each(console::warn);
        Ok(report)
    }
}

//! A checked config, ready to run.

mod warnings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;
use wbsim_sim::placement::Policy;
use wbsim_sim::workload::{Generator, Tenants, Workload};
use wbsim_sim::{Chip, Data, Simulation, Summary};

use crate::config::problem::Problem;
use crate::config::recorded::Recording;
use crate::config::settings::Settings;
use crate::config::values::fill;
use crate::config::workload::{self, Recipe};
use crate::config::{chip, pinned};
use crate::estimate::{Design, Technology};
use crate::input::{self, is_standard_stream};
use crate::trace::TraceReader;
use crate::{Error, FORMAT_VERSION, Report};

/// A config with every default filled in and every value checked.
pub struct Scenario {
    pub(crate) settings: Settings,
    chip: Chip,
    recipe: Recipe,
    /// The area, or why there is no estimate.
    design: Result<Design, String>,
    block_rams: Option<u64>,
    caveats: BTreeSet<&'static str>,
    /// Warnings about the cores' keys, and those raised while `--set` was applied.
    pub(crate) warnings: Vec<String>,
}

impl Scenario {
    pub(crate) fn new(mut settings: Settings) -> Result<Self, Problem> {
        settings.schema = None;
        settings.version = Some(FORMAT_VERSION);
        let (chip, groups) = chip::build(&mut settings)?;
        let recipe = workload::build(settings.workload.get_or_insert_default(), &chip);
        let recipe = recipe.map_err(|problem| problem.inside("workload"))?;
        if let Recipe::Tenants { .. } = recipe {
            fill(&mut settings.scheduler.get_or_insert_default().placement, Policy::LeastLoaded);
            let window = chip.scheduler().rebalance_window;
            if window > 1 {
                let expected =
                    "1 with tenants, whose packets have no core yet to be dealt out over";
                return Err(Problem::found("scheduler.rebalance_window", window, expected));
            }
        }

        let parse = |(file, text): (String, String)| {
            Technology::parse(&text)
                .map_err(|problem| Problem::new("technology", format!("{file}, {problem}")))
        };
        let replaced =
            pinned::read("technology", &mut settings.technology, &mut settings.technology_sha256)?;
        let replaced = replaced.map(parse).transpose()?;
        let design =
            Design::new(replaced.as_ref().unwrap_or(Technology::built_in()), &chip, &groups);
        let rams =
            groups.iter().filter_map(|group| Some(group.block_rams? * u64::from(group.count)));
        let caveats = groups.iter().filter_map(|group| group.caveat).collect();
        Ok(Self {
            caveats,
            warnings: groups.iter().flat_map(|group| group.warnings.clone()).collect(),
            block_rams: rams.reduce(|a, b| a + b),
            settings,
            chip,
            recipe,
            design,
        })
    }

    /// The chip.
    pub fn chip(&self) -> &Chip {
        &self.chip
    }

    /// The config with every default filled in.
    pub fn config(&self) -> Value {
        serde_json::to_value(&self.settings).expect("settings are plain data")
    }

    /// The number of packets, where it is known before the run.
    pub fn packet_count(&self) -> Option<u64> {
        self.recipe.packets()
    }

    /// The files that the config names; `-` is standard input.
    pub fn input_files(&self) -> Vec<PathBuf> {
        let programs = self.settings.cores.iter().filter_map(|group| group.program());
        let files = programs.chain(&self.settings.technology).map(PathBuf::from);
        files.chain(self.trace_file().map(Path::to_owned)).collect()
    }

    /// A simulation with the config's placement, warm-up and seed. Choose its fidelity or attach
    /// observers, and give it to [`run_with`](Self::run_with).
    pub fn simulation(&self) -> Simulation<'_> {
        let policy = self.settings.scheduler.as_ref().and_then(|keys| keys.placement);
        let warmup = self.settings.workload.as_ref().and_then(|keys| keys.warmup_packets);
        let simulation =
            Simulation::new(&self.chip).warmup_packets(warmup.unwrap_or(0)).data(self.data());
        policy
            .into_iter()
            .fold(simulation, |simulation, policy| simulation.placement(policy.0.build()))
    }

    /// The seeded data and keys that [`simulation`](Self::simulation) carries at `datapath` fidelity.
    pub fn data<'a>(&self) -> Data<'a> {
        Data::seeded(self.seed())
    }

    /// Runs at `event` fidelity.
    pub fn run(&self) -> Result<Report, Error> {
        self.run_with(self.simulation())
    }

    /// Runs the config's workload through a simulation that [`simulation`](Self::simulation) began.
    pub fn run_with(&self, simulation: Simulation<'_>) -> Result<Report, Error> {
        if !simulation.chip().is_like(&self.chip) {
            return Err(Error::input(
                "the simulation is of another chip than the scenario's, so the report would describe \
                 the wrong one; begin it with this scenario's `simulation()`",
            ));
        }
        let mut config = self.config();
        let mut warnings = Vec::new();
        let summary = match &self.recipe {
            Recipe::Generated(traffic) => {
                let mut generator =
                    Generator::new(&self.chip, traffic).map_err(wbsim_sim::Error::from)?;
                self.simulate(simulation, &mut generator)?
            }
            Recipe::Tenants { tenants, packets } => {
                let mut workload = Tenants::new(*packets, self.seed());
                for tenant in tenants {
                    workload.add(&self.chip, tenant).map_err(wbsim_sim::Error::from)?;
                }
                self.simulate(simulation, &mut workload)?
            }
            Recipe::Recorded(Recording { file, sha256, tenant_names }) => {
                let mut reader = TraceReader::open(file, &self.chip, tenant_names)?;
                let summary = self.simulate(simulation, &mut reader)?;
                let found;
                (found, warnings) = reader.finish()?;
                if let Some(expected) =
                    sha256.as_ref().filter(|hash| !hash.eq_ignore_ascii_case(&found))
                {
                    return Err(Error::input(format!(
                        "{}: found SHA-256 {found}, expected {expected}; to run another trace, use \
                         --trace or remove workload.trace_sha256",
                        input::shown(file)
                    )));
                }
                config["workload"]["trace_sha256"] = found.into();
                if let Some(keys) =
                    config["workload"].as_object_mut().filter(|_| is_standard_stream(file))
                {
                    keys.shift_remove("trace");
                }
                summary
            }
        };
        warnings.extend(self.run_warnings(&summary));
        let estimate = self.design.as_ref().map(|design| design.estimate(&summary));
        Ok(Report {
            version: FORMAT_VERSION,
            no_estimate: estimate.as_ref().err().map(ToString::to_string),
            estimate: estimate.ok(),
            block_rams: self.block_rams,
            caveats: self.caveats(),
            config,
            summary,
            warnings,
        })
    }

    /// Reads the whole trace, if the workload is one, and gives the warnings of a run.
    pub fn check_workload(&self) -> Result<Vec<String>, Error> {
        let mut warnings = Vec::new();
        let mut has_tenants = matches!(self.recipe, Recipe::Tenants { .. });
        if let Recipe::Recorded(Recording { file, tenant_names, .. }) = &self.recipe {
            warnings = TraceReader::open(file, &self.chip, tenant_names)?.finish()?.1;
            has_tenants = true;
        }
        warnings.extend(self.config_warnings(has_tenants));
        Ok(warnings)
    }

    fn simulate(
        &self,
        simulation: Simulation<'_>,
        workload: &mut dyn Workload,
    ) -> Result<Summary, Error> {
        let until = self.settings.workload.as_ref().map(|keys| workload::until(keys, &self.chip));
        Ok(simulation.until(until.unwrap_or_default()).run(workload)?)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.settings.workload.as_ref().and_then(|keys| keys.seed).unwrap_or(1)
    }

    pub(crate) fn trace_file(&self) -> Option<&Path> {
        match &self.recipe {
            Recipe::Recorded(Recording { file, .. }) => Some(file),
            _ => None,
        }
    }
}

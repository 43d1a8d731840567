//! A checked config, ready to run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;
use wbsim_sim::placement::Policy;
use wbsim_sim::workload::{Generator, Tenants, Truncated, Workload};
use wbsim_sim::{Chip, Data, Link, Order, Scheduler, Simulation, Summary};

use crate::config::cores::{self, Group};
use crate::config::problem::Problem;
use crate::config::settings::{SchedulerSettings, Settings};
use crate::config::values::{Real, fill};
use crate::config::workload::{self, Recipe};
use crate::estimate::{Design, Technology};
use crate::input::{self, STANDARD_INPUT};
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
    core_warnings: BTreeSet<&'static str>,
}

/// The chip of a config, with the defaults of its keys filled in.
pub(crate) fn build_chip(settings: &mut Settings) -> Result<(Chip, Vec<Group>), Problem> {
    let mut builder = Chip::builder(settings.clock_mhz.get_or_insert(Real(800.0)).0);
    let mut groups = Vec::new();
    for (place, keys) in settings.cores.iter_mut().enumerate() {
        let group =
            cores::build(keys).map_err(|problem| problem.inside(format!("cores.{place}")))?;
        builder = builder.switching_cores(
            group.count as usize,
            group.designs.clone(),
            group.switch_cycles,
        );
        groups.push(group);
    }
    builder = builder.scheduler(scheduler(settings.scheduler.get_or_insert_default()));
    if let Some(keys) = &mut settings.link {
        let mut link = Link::new(keys.rate_gbps.0);
        link.input_fifo = *keys.input_fifo.get_or_insert(link.input_fifo);
        link.output_fifo = *keys.output_fifo.get_or_insert(link.output_fifo);
        builder = builder.link(link);
    }
    Ok((builder.build()?, groups))
}

fn scheduler(keys: &mut SchedulerSettings) -> Scheduler {
    let mut scheduler = Scheduler::default();
    scheduler.dispatch = fill(&mut keys.dispatch, scheduler.dispatch);
    scheduler.order = fill(&mut keys.order, scheduler.order);
    scheduler.input_buffer = *keys.input_buffer.get_or_insert(scheduler.input_buffer);
    scheduler.output_buffer = *keys.output_buffer.get_or_insert(scheduler.output_buffer);
    scheduler.bus_bits = *keys.bus_bits.get_or_insert(scheduler.bus_bits);
    scheduler.rebalance_window = *keys.rebalance_window.get_or_insert(scheduler.rebalance_window);
    scheduler
}

impl Scenario {
    pub(crate) fn new(mut settings: Settings) -> Result<Self, Problem> {
        settings.schema = None;
        settings.version = Some(FORMAT_VERSION);
        let (chip, groups) = build_chip(&mut settings)?;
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

        let replaced = settings.technology.as_mut().map(|file| {
            *file = crate::config::absolute(Path::new(file));
            Technology::from_file(Path::new(file))
                .map_err(|error| Problem::new("technology", error))
        });
        let design = Design::new(
            replaced.transpose()?.as_ref().unwrap_or(Technology::built_in()),
            &chip,
            &groups,
        );
        let rams =
            groups.iter().filter_map(|group| Some(group.block_rams? * u64::from(group.count)));
        let core_warnings = groups.iter().filter_map(|group| group.warning).collect();
        Ok(Self {
            core_warnings,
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
        let programs = self.settings.cores.iter().filter_map(|group| group.program.as_ref());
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
        let mut config = self.config();
        let mut warnings = Vec::new();
        let summary = match &self.recipe {
            Recipe::Generated(traffic) => {
                let generator =
                    Generator::new(&self.chip, traffic).map_err(wbsim_sim::Error::from)?;
                self.simulate(simulation, &mut { generator })?
            }
            Recipe::Tenants { tenants, packets } => {
                let mut workload = Tenants::new(*packets, self.seed());
                for tenant in tenants {
                    workload.add(&self.chip, tenant).map_err(wbsim_sim::Error::from)?;
                }
                self.simulate(simulation, &mut workload)?
            }
            Recipe::Trace { file, sha256, tenant_names } => {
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
                    config["workload"].as_object_mut().filter(|_| file == STANDARD_INPUT)
                {
                    keys.shift_remove("trace");
                }
                summary
            }
        };
        warnings.extend(self.config_warnings(!summary.tenants.is_empty()));
        let estimate = self.design.as_ref().map(|design| design.estimate(&summary));
        Ok(Report::new(config, summary, estimate.map_err(String::clone), self.block_rams, warnings))
    }

    /// Reads the whole trace, if the workload is one, and gives the warnings of a run.
    pub fn check_workload(&self) -> Result<Vec<String>, Error> {
        let mut warnings = Vec::new();
        let mut has_tenants = matches!(self.recipe, Recipe::Tenants { .. });
        if let Recipe::Trace { file, tenant_names, .. } = &self.recipe {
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
        Ok(match self.settings.workload.as_ref().and_then(|keys| keys.total_blocks) {
            Some(blocks) => simulation.run(&mut Truncated::new(&self.chip, workload, blocks))?,
            None => simulation.run(workload)?,
        })
    }

    fn config_warnings(&self, has_tenants: bool) -> Vec<String> {
        let mut warnings: Vec<String> =
            self.core_warnings.iter().map(|&text| text.to_owned()).collect();
        // These two are not refused, so that a tenants' config can replay a trace.
        let placement = self.settings.scheduler.as_ref().and_then(|keys| keys.placement);
        if placement.is_some() && !matches!(self.recipe, Recipe::Tenants { .. }) {
            warnings.push(
                "scheduler.placement has no effect: this workload names its cores".to_owned(),
            );
        }
        if self.chip.scheduler().order == Order::PerTenant && !has_tenants {
            warnings.push("scheduler.order has no effect: this workload has no tenants".to_owned());
        }
        warnings
    }

    pub(crate) fn seed(&self) -> u64 {
        self.settings.workload.as_ref().and_then(|keys| keys.seed).unwrap_or(1)
    }

    pub(crate) fn trace_file(&self) -> Option<&Path> {
        match &self.recipe {
            Recipe::Trace { file, .. } => Some(file),
            _ => None,
        }
    }
}

//! The largest load that a chip carries, found by running it at many values of `load_scale`.

mod scales;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wbsim_sim::Resource;

use super::bounds::Constraint;
use super::runner::{Runner, Trial, overflowed, require_files};
use super::too_few::TooFew;
use crate::metrics::{self, Figure};
use crate::{Config, Error, FORMAT_VERSION, Report};

/// Every load has these figures, and those of the bounds.
const SHOWN: [&str; 7] = [
    "throughput_gbps",
    "utilization",
    "latency_mean_us",
    "latency_p50_us",
    "latency_p99_us",
    "latency_p999_us",
    "bottleneck",
];
/// Up to so many tenants, every load also has the p99 of each.
const TENANTS_SHOWN: usize = 8;
/// The load of `n` equal arrivals varies by `1 / sqrt(n)` of itself, which is 3% for this many.
const ARRIVALS_FOR_SATURATION: f64 = 1000.0;

/// The largest load that a chip carries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Capacity {
    /// The version of the format.
    pub version: u32,
    /// The largest `workload.load_scale`, to 1%, that is not overloaded and meets the bounds.
    /// `None` if no load does.
    pub load_scale: Option<f64>,
    /// The rate at which work then arrived.
    pub offered_gbps: Option<f64>,
    /// The largest `workload.load_scale` that is not overloaded, whatever the bounds.
    pub saturation_scale: Option<f64>,
    /// The rate at which work then arrived.
    pub saturation_gbps: Option<f64>,
    /// What stops a larger load: one of the bounds, as text, or `overload`.
    pub limited_by: String,
    /// What limits the chip just past saturation.
    pub bottleneck: Option<Resource>,
    /// What had to hold.
    pub bounds: Vec<Constraint>,
    /// The figures of the answer that need a longer run.
    pub too_few: Vec<TooFew>,
    /// Every load that was run, lowest first.
    pub curve: Vec<Load>,
    /// The config, with every default filled in.
    pub config: Value,
    /// What the user should know of the runs. They are not saved.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// One run of the search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Load {
    /// Its `workload.load_scale`.
    pub load_scale: f64,
    /// The rate at which work arrived; `None` if the run could not measure one.
    pub offered_gbps: Option<f64>,
    /// Whether work came faster than the chip could take it.
    pub overloaded: bool,
    /// The bounds that it does not meet, as text.
    pub missed: Vec<String>,
    /// Throughput, latencies and the metrics of the bounds. As JSON they stand beside the rest.
    #[serde(flatten)]
    pub figures: BTreeMap<String, Figure>,
}

impl Load {
    /// One of its figures.
    pub fn figure(&self, metric: &str) -> Figure {
        match metric {
            "offered_gbps" => self.offered_gbps.map_or(Figure::Missing, Figure::Real),
            "overloaded" => Figure::Flag(self.overloaded),
            _ => self.figures.get(metric).copied().unwrap_or(Figure::Missing),
        }
    }

    /// Whether it is not overloaded and meets the bounds.
    pub fn passes(&self) -> bool {
        self.is_carried() && self.missed.is_empty()
    }

    /// A run too short to measure a rate shows nothing.
    fn is_carried(&self) -> bool {
        !self.overloaded && self.offered_gbps.is_some()
    }
}

impl Capacity {
    /// Searches for it. Each of `bounds` is text such as `latency_p99_us<=5`.
    pub fn measure(config: &Config, bounds: &[String], runner: &dyn Runner) -> Result<Self, Error> {
        let (first_scale, first) = first_run(config, runner)?;
        let job = Job::new(config, bounds, runner, &first)?;
        let mut runs = vec![job.judge(first_scale, &first)];
        let ceiling = scales::ceiling(first_scale, &first);
        let mut next = scales::ladder(ceiling);
        while !next.is_empty() {
            let more: Result<Vec<Run>, Error> =
                next.par_iter().with_max_len(1).map(|&scale| job.run(scale)).collect();
            runs.extend(more?);
            runs.sort_by(|a, b| a.load.load_scale.total_cmp(&b.load.load_scale));
            runs.dedup_by_key(|run| run.load.load_scale);
            let judged = |passes: fn(&Load) -> bool| -> Vec<(f64, bool)> {
                runs.iter().map(|run| (run.load.load_scale, passes(&run.load))).collect()
            };
            next = scales::next(&judged(Load::is_carried), ceiling);
            let for_bounds = scales::next(&judged(Load::passes), ceiling);
            next.extend(
                for_bounds.into_iter().filter(|scale| !next.contains(scale)).collect::<Vec<f64>>(),
            );
        }
        Ok(Self::conclude(runs, job.bounds, first.config))
    }

    fn conclude(runs: Vec<Run>, bounds: Vec<Constraint>, config: Value) -> Self {
        let best = runs.iter().rposition(|run| run.load.passes());
        let saturation = runs.iter().rposition(|run| run.load.is_carried());
        let above = |place: Option<usize>| runs.get(place.map_or(0, |place| place + 1));
        let missed = |run: &Run| run.load.missed.first().filter(|_| !run.load.overloaded).cloned();
        let limited_by = above(best).and_then(missed).unwrap_or_else(|| "overload".to_owned());
        let bottleneck = above(saturation).and_then(|run| match run.load.figure("bottleneck") {
            Figure::Resource(resource) => Some(resource),
            _ => None,
        });
        let (best, saturation) = (best.map(|at| &runs[at]), saturation.map(|at| &runs[at]));
        let judged = best.unwrap_or(&runs[0]);
        let mut too_few = judged.too_few.clone();
        too_few.extend(saturation.and_then(|run| run.too_few_for_saturation.clone()));
        Self {
            version: FORMAT_VERSION,
            load_scale: best.map(|run| run.load.load_scale),
            offered_gbps: best.and_then(|run| run.load.offered_gbps),
            saturation_scale: saturation.map(|run| run.load.load_scale),
            saturation_gbps: saturation.and_then(|run| run.load.offered_gbps),
            limited_by,
            bottleneck,
            bounds,
            too_few,
            warnings: saturation.unwrap_or(judged).warnings.clone(),
            curve: runs.into_iter().map(|run| run.load).collect(),
            config,
        }
    }

    /// The run at [`load_scale`](Self::load_scale).
    pub fn best(&self) -> Option<&Load> {
        self.curve.iter().find(|load| Some(load.load_scale) == self.load_scale)
    }
}

/// A load, and what matters only if it becomes the answer.
struct Run {
    load: Load,
    too_few: Vec<TooFew>,
    too_few_for_saturation: Option<TooFew>,
    warnings: Vec<String>,
}

struct Job<'a> {
    config: &'a Config,
    runner: &'a dyn Runner,
    bounds: Vec<Constraint>,
    metrics: BTreeSet<String>,
}

impl<'a> Job<'a> {
    /// The first report names the tenants, which only a run can do for a log.
    fn new(
        config: &'a Config,
        bounds: &[String],
        runner: &'a dyn Runner,
        first: &Report,
    ) -> Result<Self, Error> {
        let tenants = || first.summary.tenants.iter().map(|tenant| tenant.name.as_str());
        let known = metrics::all(tenants());
        let bounds = bounds.iter().map(|text| Constraint::parse(&known, text));
        let bounds: Vec<Constraint> = bounds.collect::<Result<_, _>>()?;
        let mut metrics = BTreeSet::from(SHOWN.map(str::to_owned));
        if tenants().len() <= TENANTS_SHOWN {
            metrics.extend(tenants().map(|name| format!("tenants.{name}.latency_p99_us")));
        }
        for bound in &bounds {
            metrics::require(&bound.objective.metric, first)?;
            metrics.insert(bound.objective.metric.clone());
        }
        metrics.retain(|name| name != "offered_gbps" && name != "overloaded");
        Ok(Self { config, runner, bounds, metrics })
    }

    fn run(&self, load_scale: f64) -> Result<Run, Error> {
        let overloaded = match run_at(self.config, load_scale, self.runner) {
            Ok(report) => return Ok(self.judge(load_scale, &report)),
            Err(error) if overflowed(&error) => true,
            // A fixed `duration_us` at a very low load holds too few requests to measure.
            Err(Error::Simulation(wbsim_sim::Error::Workload(_))) => false,
            Err(error) => return Err(error),
        };
        let missed = self.bounds.iter().map(ToString::to_string).collect();
        let load =
            Load { load_scale, offered_gbps: None, overloaded, missed, figures: BTreeMap::new() };
        Ok(Run { load, too_few: Vec::new(), too_few_for_saturation: None, warnings: Vec::new() })
    }

    fn judge(&self, load_scale: f64, report: &Report) -> Run {
        let (summary, read) = (&report.summary, |name: &str| metrics::read(name, report));
        let is_missed = |bound: &&Constraint| {
            bound.excess(read(&bound.objective.metric).number(), 0.0).is_some()
        };
        let too_few = |bound: &Constraint| TooFew::in_report(&bound.objective.metric, report);
        let shortfall = summary.sample.map(|all| ARRIVALS_FOR_SATURATION / all.load_arrivals);
        Run {
            load: Load {
                load_scale,
                offered_gbps: summary.offered_gbps,
                overloaded: summary.overloaded,
                missed: self.bounds.iter().filter(is_missed).map(ToString::to_string).collect(),
                figures: self.metrics.iter().map(|name| (name.clone(), read(name))).collect(),
            },
            too_few: self.bounds.iter().filter_map(too_few).collect(),
            too_few_for_saturation: shortfall.filter(|&shortfall| shortfall > 1.0).map(
                |shortfall| TooFew::new("saturation_gbps", shortfall, summary.requests as f64),
            ),
            warnings: report.warnings.clone(),
        }
    }
}

fn run_at(config: &Config, load_scale: f64, runner: &dyn Runner) -> Result<Report, Error> {
    let mut config = config.clone();
    config.set_value("workload.load_scale", &load_scale.into())?;
    runner.run(Trial::new(&runner.check(&config)?))
}

/// At the config's own load, or at a lower one if that overflows the host's queues.
fn first_run(config: &Config, runner: &dyn Runner) -> Result<(f64, Report), Error> {
    let no_rate = || {
        Error::input(
            "the workload has no rate to scale: a backlog arrives all at once, and a closed loop \
             offers what the chip takes; give it `workload.rate_gbps`, a tenant with a rate, or a log",
        )
    };
    let scenario = runner.check(config)?;
    require_files(&scenario)?;
    let mut scale = scenario.load_scale().ok_or_else(no_rate)?;
    let mut outcome = runner.run(Trial::new(&scenario));
    while outcome.as_ref().is_err_and(overflowed) && scale > 10.0 * scales::LEAST {
        scale = scales::rounded(scale / 10.0);
        outcome = run_at(config, scale, runner);
    }
    let report = outcome?;
    report.summary.offered_gbps.map(|_| (scale, report)).ok_or_else(no_rate)
}

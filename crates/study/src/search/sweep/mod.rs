//! Runs every combination of the values of some config paths.

mod axis;
mod fingerprint;
mod plausible;
mod pool;
mod rebuild;
mod repeats;
mod results;
mod saved;
mod saved_csv;
mod shard;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

pub(crate) use axis::one_spelling;
pub use axis::{Axis, range};
use rayon::prelude::*;
pub use results::{INTERVAL_SUFFIX, Point, Results};
use serde_json::Value;
pub use shard::{Shard, merge};
use wbsim_sim::Fidelity;

use self::fingerprint::fingerprint;
use self::repeats::Repeats;
use super::runner::{Runner, Trial, overflowed, stops_the_job};
use crate::config::naming::name_at;
use crate::metrics::{self, Figure};
use crate::spelling::spelled;
use crate::{Config, Error, input, limits};

/// Distinct warnings of the runs that a sweep passes on.
const WARNINGS: usize = 20;

/// A sweep that has been checked and can be run, whole or in part.
pub struct Sweep {
    base: Config,
    fidelity: Fidelity,
    /// Everything but the points.
    outline: Results,
    /// How many of the outline's metrics are not intervals.
    plain_metrics: usize,
    files: Vec<PathBuf>,
    warnings: Mutex<BTreeSet<String>>,
}

impl Sweep {
    /// With `repeats`, a point runs under that many seeds,
    /// counted up from the config's.
    pub fn new(
        base: Config,
        axes: Vec<Axis>,
        repeats: u32,
        fidelity: Fidelity,
    ) -> Result<Self, Error> {
        if !(1..=limits::SWEEP_REPEATS).contains(&repeats) {
            return Err(Error::input(format!(
                "{}: found {repeats}, expected 1 to {}",
                spelled("repeats"),
                limits::SWEEP_REPEATS
            )));
        }
        check_axes(&base, &axes)?;
        let total =
            axes.iter().fold(1_u128, |total, axis| total.saturating_mul(axis.values.len() as u128));
        let total_points = u64::try_from(total)
            .ok()
            .filter(|&total| total <= limits::SWEEP_POINTS)
            .ok_or_else(|| {
                Error::input(format!(
                    "the sweep has {total} points, more than the limit of {}",
                    limits::SWEEP_POINTS
                ))
            })?;

        let mut files = Vec::new();
        let id =
            rebuild::id(&fingerprint(&base, &axes, fidelity, &mut files)?, total_points, repeats);
        let tenants = tenant_names(&base);
        let mut metrics = metrics::all(tenants.iter().map(String::as_str));
        let plain_metrics = metrics.len();
        if repeats > 1 {
            let numeric = metrics.iter().filter(|name| metrics::is_numeric(name));
            metrics.extend(
                numeric.map(|name| format!("{name}{INTERVAL_SUFFIX}")).collect::<Vec<String>>(),
            );
        }

        let basic = &metrics[..metrics::first_release_count(tenants.len())];
        let intervals = basic.iter().filter(|name| repeats > 1 && metrics::is_numeric(name));
        let counted = basic.len() + intervals.count();
        if total_points * counted as u64 > limits::SWEEP_FIGURES {
            return Err(Error::input(format!(
                "the sweep has {total_points} points of {counted} basic metrics, more than the limit of {} figures",
                limits::SWEEP_FIGURES
            )));
        }

        let config = base.value().clone();
        let outline =
            Results { id, total_points, repeats, config, axes, metrics, points: Vec::new() };
        Ok(Self { base, fidelity, outline, plain_metrics, files, warnings: Mutex::default() })
    }

    /// The results without any point yet.
    pub fn outline(&self) -> &Results {
        &self.outline
    }

    /// The files that its points read.
    pub fn input_files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Runs points on rayon's threads. `done` is called as each point ends, and an error from it
    /// stops the sweep.
    pub fn run<E: From<Error> + Send>(
        &self,
        points: &[u64],
        runner: &dyn Runner,
        done: impl Fn(&Point) -> Result<(), E> + Sync,
    ) -> Result<Vec<Point>, E> {
        let run = |&index: &u64| {
            let point = self.point(index, runner)?;
            done(&point).map(|()| point)
        };
        // Neighbouring points may differ a thousandfold in cost, so no thread takes a long run of them.
        points.par_iter().with_max_len(1).map(run).collect()
    }

    /// Runs every point.
    pub fn run_all(&self, runner: &dyn Runner) -> Result<Results, Error> {
        let all: Vec<u64> = (0..self.outline.total_points).collect();
        Ok(self.results(self.run(&all, runner, |_| Ok::<(), Error>(()))?))
    }

    /// The results that these points make, in order.
    pub fn results(&self, mut points: Vec<Point>) -> Results {
        points.sort_by_key(|point| point.point);
        Results { points, ..self.outline.clone() }
    }

    /// What the runs so far have warned of.
    pub fn run_warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// Warnings that a trace holds fixed what an axis was meant to change.
    pub fn trace_warnings(&self, results: &Results) -> Vec<String> {
        let of_trace = || {
            let valid = results.points.iter().find(|point| point.error.is_none())?;
            let config = self.config(valid.point).ok()?;
            let trace = input::shown(config.value()["workload"]["trace"].as_str()?.as_ref());
            let scenario = config.check().ok()?;
            let is_timed = results.figure(valid, "offered_gbps") != Figure::Missing;
            let fixes_cycles = is_timed && scenario.counts_cycles().ok()?;
            let fixes_cores = scenario.names_cores().ok()?;
            let warning = |axis: &Axis| match axis.path.split('.').collect::<Vec<&str>>()[..] {
                ["clock_mhz"] if fixes_cycles => Some(format!(
                    "the trace {trace} gives its times in cycles, so a slower clock_mhz also gets a \
                     lighter load; give the times a unit, or use a log of requests"
                )),
                ["cores"] | ["cores", _] | ["cores", _, "count"] if fixes_cores => Some(format!(
                    "the trace {trace} names the core of each packet, so cores that {} adds get no \
                     packets; leave out its `core` column, or use a log of requests",
                    axis.path
                )),
                _ => None,
            };
            Some(self.outline.axes.iter().filter_map(warning).collect())
        };
        of_trace().unwrap_or_default()
    }

    fn values(&self, point: u64) -> Vec<Value> {
        let mut rest = point as usize;
        let digit = |axis: &Axis| {
            let value = axis.values[rest % axis.values.len()].clone();
            rest /= axis.values.len();
            value
        };
        let mut values: Vec<Value> = self.outline.axes.iter().rev().map(digit).collect();
        values.reverse();
        values
    }

    /// The config of one point.
    pub(crate) fn config(&self, point: u64) -> Result<Config, Error> {
        let mut config = self.base.clone();
        for (axis, value) in self.outline.axes.iter().zip(self.values(point)) {
            config.set_value(&axis.path, &value)?;
        }
        Ok(config)
    }

    fn point(&self, point: u64, runner: &dyn Runner) -> Result<Point, Error> {
        let missing = || vec![Figure::Missing; self.outline.metrics.len()];
        let (figures, error) = match self.figures(point, runner) {
            Ok(figures) => (figures, None),
            Err(error) if stops_the_job(&error) => return Err(error),
            Err(error) if overflowed(&error) => {
                let mut figures = missing();
                if let Some(place) = self.outline.metric("overloaded") {
                    figures[place] = Figure::Flag(true);
                }
                (figures, None)
            }
            Err(error) => {
                runner.skip(self.outline.repeats.into());
                // Without the config's file, whose name may differ from one shard's machine to the next.
                (missing(), Some(self.base.without_origin(&error)))
            }
        };
        Ok(Point { point, values: self.values(point), figures, error })
    }

    fn figures(&self, point: u64, runner: &dyn Runner) -> Result<Vec<Figure>, Error> {
        let mut config = self.config(point)?;
        let mut repeats =
            Repeats::new(&self.outline.metrics[..self.plain_metrics], self.outline.repeats);
        for repeat in 1..=self.outline.repeats {
            let scenario = runner.check(&config)?;
            for warning in repeats.run(Trial::new(&scenario).at(self.fidelity), runner)? {
                let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
                warnings.insert(warning);
                if warnings.len() > WARNINGS {
                    warnings.pop_last();
                }
            }
            if repeat < self.outline.repeats {
                config.set_value("workload.seed", &scenario.seed().wrapping_add(1).into())?;
            }
        }
        Ok(repeats.figures())
    }
}

/// The tenants that get columns: those that the config names, and all those of a log.
fn tenant_names(base: &Config) -> Vec<String> {
    let workload = &base.value()["workload"];
    // If the log cannot be read, each point will say why.
    let read = || base.check().ok()?.read_recording().ok()?;
    if let Some(log) = workload["requests"].as_str().and_then(|_| read()) {
        return log.tenants;
    }
    let listed = workload["tenant_names"].as_array().into_iter().flatten();
    let mut names: Vec<String> = listed.filter_map(Value::as_str).map(str::to_owned).collect();
    let tenants = workload["tenants"].as_array().into_iter().flatten().enumerate();
    let others = tenants.map(|(place, keys)| name_at(keys["name"].as_str(), place));
    names.extend(others.filter(|name| !names.contains(name)).collect::<Vec<String>>());
    names
}

fn check_axes(base: &Config, axes: &[Axis]) -> Result<(), Error> {
    if axes.len() > limits::SWEEP_AXES {
        return Err(Error::input(format!(
            "found {} varied paths, more than the limit of {}",
            axes.len(),
            limits::SWEEP_AXES
        )));
    }
    for (place, axis) in axes.iter().enumerate() {
        let mut earlier = axes[..place].iter().map(|axis| &axis.path[..]).chain(base.set_paths());
        let inside = format!("{}.", axis.path);
        if let Some(earlier) = earlier.find(|path| format!("{path}.").starts_with(&inside)) {
            return Err(Error::input(format!(
                "varying {} would replace {earlier}, which is already set or varied",
                axis.path
            )));
        }
    }
    Ok(())
}

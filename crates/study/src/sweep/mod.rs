//! Runs every combination of the values of some config paths.

mod axis;
mod plausible;
mod rebuild;
mod repeats;
mod results;
mod saved;
mod saved_csv;
mod shard;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub use axis::{Axis, range};
use rayon::prelude::*;
pub use results::{INTERVAL_SUFFIX, Point, Results};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
pub use shard::{Shard, merge};
use wbsim_sim::Fidelity;

use crate::config::naming::name_at;
use crate::input::is_standard_stream;
use crate::metrics::{self, Figure};
use crate::{Config, Error, Report, Scenario, input, limits};

/// Distinct warnings of the runs that a sweep passes on.
const WARNINGS: usize = 20;

/// Runs a scenario at a fidelity.
pub trait Simulate: Fn(&Scenario, Fidelity) -> Result<Report, Error> + Sync {}

impl<F: Fn(&Scenario, Fidelity) -> Result<Report, Error> + Sync> Simulate for F {}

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
    /// Each of `varied` is `PATH=VALUES`. With `repeats`, a point runs under that many seeds,
    /// counted up from the config's.
    pub fn new(
        base: Config,
        varied: &[String],
        repeats: u32,
        fidelity: Fidelity,
    ) -> Result<Self, Error> {
        if !(1..=limits::SWEEP_REPEATS).contains(&repeats) {
            return Err(Error::input(format!(
                "--repeats: found {repeats}, expected 1 to {}",
                limits::SWEEP_REPEATS
            )));
        }
        let axes = axes(&base, varied)?;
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

        if total_points * metrics.len() as u64 > limits::SWEEP_FIGURES {
            return Err(Error::input(format!(
                "the sweep has {total_points} points of {} metrics, more than the limit of {} figures",
                metrics.len(),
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

    /// Runs points on rayon's threads. `simulate` runs each scenario, with any observers of its
    /// own. `done` is called as each point ends, and an error from it stops the sweep.
    pub fn run<E: Send>(
        &self,
        points: &[u64],
        simulate: impl Simulate,
        done: impl Fn(&Point) -> Result<(), E> + Sync,
    ) -> Result<Vec<Point>, E> {
        let run = |&index: &u64| {
            let point = self.point(index, &simulate);
            done(&point).map(|()| point)
        };
        // Neighbouring points may differ a thousandfold in cost, so no thread takes a long run of them.
        points.par_iter().with_max_len(1).map(run).collect()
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

    fn point(&self, index: u64, simulate: &impl Simulate) -> Point {
        let mut rest = index as usize;
        let digit = |axis: &Axis| {
            let value = axis.values[rest % axis.values.len()].clone();
            rest /= axis.values.len();
            value
        };
        let mut values: Vec<Value> = self.outline.axes.iter().rev().map(digit).collect();
        values.reverse();
        let (figures, error) = match self.figures(&values, simulate) {
            Ok(figures) => (figures, None),
            Err(error) => {
                // Without the config's file, whose name may differ from one shard's machine to the next.
                (
                    vec![Figure::Missing; self.outline.metrics.len()],
                    Some(self.base.without_origin(&error)),
                )
            }
        };
        Point { point: index, values, figures, error }
    }

    fn figures(&self, values: &[Value], simulate: &impl Simulate) -> Result<Vec<Figure>, Error> {
        let mut config = self.base.clone();
        for (axis, value) in self.outline.axes.iter().zip(values) {
            config.set_value(&axis.path, value)?;
        }
        let names = &self.outline.metrics[..self.plain_metrics];
        let mut by_metric: Vec<Vec<Figure>> = vec![Vec::new(); names.len()];
        for repeat in 1..=self.outline.repeats {
            let scenario = config.check()?;
            let report = simulate(&scenario, self.fidelity)?;
            by_metric
                .iter_mut()
                .zip(names)
                .for_each(|(figures, name)| figures.push(metrics::read(name, &report)));
            for warning in report.warnings {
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
        let mut figures = Vec::with_capacity(self.outline.metrics.len());
        figures.extend(by_metric.iter().map(|figures| repeats::combine(figures)));
        if self.outline.repeats > 1 {
            let numeric = by_metric.iter().zip(names).filter(|(_, name)| metrics::is_numeric(name));
            figures.extend(numeric.map(|(figures, _)| repeats::half_interval(figures)));
        }
        Ok(figures)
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

fn axes(base: &Config, varied: &[String]) -> Result<Vec<Axis>, Error> {
    if varied.len() > limits::SWEEP_AXES {
        return Err(Error::input(format!(
            "found {} of --vary, more than the limit of {}",
            varied.len(),
            limits::SWEEP_AXES
        )));
    }
    let mut axes: Vec<Axis> = Vec::new();
    for text in varied {
        let axis = Axis::parse(base, text)?;
        let replaces =
            |earlier: &str| format!("{earlier}.").starts_with(&format!("{}.", axis.path));
        if let Some(earlier) = axes
            .iter()
            .map(|axis| axis.path.as_str())
            .chain(base.set_paths())
            .find(|path| replaces(path))
        {
            return Err(Error::input(format!(
                "--vary {} would replace {earlier}, which is already set or varied",
                axis.path
            )));
        }
        axes.push(axis);
    }
    Ok(axes)
}

/// A hash of all that decides the results. A file counts by its content, wherever it lies.
fn fingerprint(
    base: &Config,
    axes: &[Axis],
    fidelity: Fidelity,
    files: &mut Vec<PathBuf>,
) -> Result<String, Error> {
    let workload = &base.value()["workload"];
    let is_hash_alone =
        |key: &str| workload[key].is_null() && !workload[format!("{key}_sha256")].is_null();
    if is_hash_alone("trace") || is_hash_alone("requests") {
        hash_file(Path::new(input::STANDARD_INPUT))?;
    }
    let by_key = |axis: &Axis| {
        let key = axis.path.rsplit('.').next().unwrap_or_default();
        (
            axis.path.clone(),
            axis.values.iter().map(|value| json!({ key: value })).collect::<Value>(),
        )
    };
    let axes: Vec<(String, Value)> = axes.iter().map(by_key).collect();
    let mut all = json!([env!("CARGO_PKG_VERSION"), fidelity.name(), base.value(), axes]);
    replace_files(&mut all, files)?;
    all.sort_all_objects();
    Ok(hex::encode(&Sha256::digest(all.to_string())[..6]))
}

fn replace_files(value: &mut Value, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| replace_files(item, files)),
        Value::Object(members) => members.iter_mut().try_for_each(|(key, member)| match member {
            Value::String(file)
                if matches!(key.as_str(), "trace" | "requests" | "program" | "technology") =>
            {
                files.push(PathBuf::from(&*file));
                hash_file(Path::new(file)).map(|hash| *file = hash)
            }
            _ => replace_files(member, files),
        }),
        _ => Ok(()),
    }
}

fn hash_file(path: &Path) -> Result<String, Error> {
    let is_stream = is_standard_stream(path) || path.metadata().is_ok_and(|kind| !kind.is_file());
    if is_stream {
        let shown = input::shown(path);
        return Err(Error::input(format!(
            "{shown} is not a file, and a sweep reads it for each point; save it first"
        )));
    }
    let mut reader = input::Hashed::open(path)?;
    std::io::copy(&mut reader, &mut std::io::sink())
        .map_err(|error| input::unreadable(path, &error))?;
    Ok(reader.digest().hex())
}

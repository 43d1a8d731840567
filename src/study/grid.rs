//! The designs that a sweep or a search runs.

use serde_json::Value;
use wbsim_sim::Fidelity;
use wbsim_study::search::optimize::Search;
use wbsim_study::search::{Constraint, Direction, Objective, Runner};
use wbsim_study::sweep::{self, Axis};
use wbsim_study::{Config, Error};

use super::sweep::{Optimum, Sweep};

/// A config, and values for some of its paths. Every combination of them is a point.
#[derive(Clone, Debug)]
#[must_use]
pub struct Grid {
    config: Config,
    axes: Vec<Axis>,
    repeats: u32,
    fidelity: Fidelity,
}

impl Grid {
    /// The config alone, run once at `event` fidelity.
    pub fn new(config: Config) -> Self {
        Self { config, axes: Vec::new(), repeats: 1, fidelity: Fidelity::Event }
    }

    /// Gives a path these values. The path that is varied last changes fastest.
    pub fn vary(
        mut self,
        path: &str,
        values: impl IntoIterator<Item: Into<Value>>,
    ) -> Result<Self, Error> {
        let axis = Axis::new(&self.config, path, values.into_iter().map(Into::into).collect());
        self.axes.push(axis.map_err(|error| Error::Input(format!("vary {path}: {error}")))?);
        Ok(self)
    }

    /// The same from text, such as `1..16`, `100..800:100` or `spnbox-16,warx-16`.
    pub fn vary_as_typed(mut self, path: &str, values: &str) -> Result<Self, Error> {
        let axis = Axis::parse(&self.config, &format!("{path}={values}"));
        self.axes.push(axis.map_err(|error| Error::Input(format!("vary {error}")))?);
        Ok(self)
    }

    /// Runs each point under so many seeds, counted up from the config's.
    pub fn repeats(self, repeats: u32) -> Self {
        Self { repeats, ..self }
    }

    /// Chooses the model.
    pub fn fidelity(self, fidelity: Fidelity) -> Self {
        Self { fidelity, ..self }
    }

    /// Runs every point. An invalid one gets an error of its own; it is an error if all do.
    pub fn sweep(&self, runner: &dyn Runner) -> Result<Sweep, Error> {
        let mut sweep = run(&self.plan()?, runner)?;
        sweep.warnings.extend(sweep.results.warnings());
        Ok(sweep)
    }

    /// Runs every point, and finds the best in `metric` of those that meet all `bounds`, each of
    /// which is text such as `latency_p99_us<5`.
    pub fn optimize(
        &self,
        direction: Direction,
        metric: &str,
        bounds: &[String],
        runner: &dyn Runner,
    ) -> Result<Optimum, Error> {
        let plan = self.plan()?;
        let known = &plan.outline().metrics;
        let objective = Objective::new(known, metric, direction)?;
        let bounds = bounds.iter().map(|text| Constraint::parse(known, text));
        let bounds = bounds.collect::<Result<_, _>>()?;
        let mut sweep = run(&plan, runner)?;
        let search = Search::new(&sweep.results, objective, bounds)?;
        sweep.warnings.extend(sweep.results.axis_warnings());
        sweep.warnings.extend(wbsim_report::text::search::warnings(&search, &sweep.results));
        Ok(Optimum { sweep, search })
    }

    fn plan(&self) -> Result<sweep::Sweep, Error> {
        sweep::Sweep::new(self.config.clone(), self.axes.clone(), self.repeats, self.fidelity)
    }
}

fn run(plan: &sweep::Sweep, runner: &dyn Runner) -> Result<Sweep, Error> {
    let results = plan.run_all(runner)?;
    results.require_a_valid_point()?;
    let warnings = [plan.run_warnings(), plan.trace_warnings(&results)].concat();
    Ok(Sweep { results, warnings })
}

//! The best of a sweep's points, under constraints.
//!
//! The figures are step functions of the parameters, so a search that skipped points by guessing
//! could return a plausible design that is not the best. Only area is known without a run.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use super::bounds::{Constraint, Direction, Objective};
use super::runner::Runner;
use super::sweep::{Point, Results, Sweep};
use super::too_few::TooFew;
use crate::{Error, metrics};

impl Objective {
    /// Less is better, whatever the direction.
    fn cost(&self, results: &Results, point: &Point) -> Option<f64> {
        Some(self.direction.cost(results.figure(point, &self.metric).number()?))
    }
}

impl Constraint {
    /// With repeats, the whole confidence interval must be on the right side.
    fn excess_at(&self, results: &Results, point: &Point) -> Option<f64> {
        let metric = &self.objective.metric;
        let margin = results.interval(metric).and_then(|place| point.figures[place].number());
        self.excess(results.figure(point, metric).number(), margin.unwrap_or(0.0))
    }
}

/// What a search found. Points are given by their numbers in the sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Search {
    /// What was aimed at.
    pub objective: Objective,
    /// What had to hold.
    pub constraints: Vec<Constraint>,
    /// What the front trades off: the objective, then each constrained metric.
    pub trade_off: Vec<Objective>,
    /// How many points met the constraints.
    pub feasible_points: u64,
    /// Valid points left out because their clock is too fast for their critical path.
    pub too_fast_points: u64,
    /// Valid points left out because latency matters and they are overloaded.
    pub overloaded_points: u64,
    /// The feasible points that no other beats in every way, best objective first.
    pub pareto_front: Vec<u64>,
    /// If nothing is feasible, the point that misses by least.
    pub closest: Option<u64>,
    /// The figures of the best point, or else of the closest, that need a longer run.
    #[serde(default)]
    pub too_few: Vec<TooFew>,
}

enum Verdict {
    Feasible,
    /// By this share of a bound, at the worst.
    Misses(f64),
    Overloaded,
    TooFast,
}

impl Search {
    /// Judges the points of a sweep. An error if none of them has a metric that is asked for.
    pub fn new(
        results: &Results,
        objective: Objective,
        constraints: Vec<Constraint>,
    ) -> Result<Self, Error> {
        let mut trade_off = vec![objective.clone()];
        for constraint in &constraints {
            if trade_off.iter().all(|known| known.metric != constraint.objective.metric) {
                trade_off.push(constraint.objective.clone());
            }
        }
        let valid: Vec<&Point> =
            results.points.iter().filter(|point| point.error.is_none()).collect();
        let is_known =
            |aim: &Objective| valid.iter().any(|point| aim.cost(results, point).is_some());
        let all_overflowed = valid.iter().all(|point| results.overflowed(point));
        if let Some(aim) = trade_off.iter().find(|aim| !is_known(aim) && !all_overflowed) {
            let hint = match metrics::is_estimate(&aim.metric) {
                true => {
                    "some engines have no estimate until the technology file gives their area, and a single run names them"
                }
                false => "a single run shows what this chip has",
            };
            return Err(Error::input(format!("no point has a value for {}; {hint}", aim.metric)));
        }
        if trade_off.len() == 1 {
            trade_off.extend(natural_counterparts(&objective).into_iter().find(is_known));
        }

        let mut search = Self {
            objective,
            constraints,
            trade_off,
            feasible_points: 0,
            too_fast_points: 0,
            overloaded_points: 0,
            pareto_front: Vec::new(),
            closest: None,
            too_few: Vec::new(),
        };
        let (mut feasible, mut misses) = (Vec::new(), Vec::new());
        for point in valid {
            match verdict(&search.objective, &search.constraints, results, point) {
                Verdict::TooFast => search.too_fast_points += 1,
                Verdict::Overloaded => search.overloaded_points += 1,
                Verdict::Misses(excess) => misses.push((excess, point.point)),
                Verdict::Feasible => feasible.push(point),
            }
        }
        search.feasible_points = feasible.len() as u64;
        search.pareto_front = pareto_front(results, &feasible, &search.trade_off);
        let closest = misses.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        search.closest = closest.filter(|_| feasible.is_empty()).map(|(_, point)| point);
        if let Some(point) = search.best().or(search.closest).and_then(|at| results.point(at)) {
            let too_few = |aim: &Objective| results.too_few(point, &aim.metric);
            search.too_few = search.trade_off.iter().filter_map(too_few).collect();
        }
        Ok(search)
    }

    /// Whether a valid point meets all that is asked.
    pub fn admits(&self, results: &Results, point: &Point) -> bool {
        matches!(verdict(&self.objective, &self.constraints, results, point), Verdict::Feasible)
    }

    /// Why a point is not feasible, in short phrases; none if it is.
    pub fn objections(&self, results: &Results, point: &Point) -> Vec<String> {
        if point.error.is_some() {
            return vec!["invalid".to_owned()];
        }
        let fails = |bound: &&Constraint| bound.excess_at(results, point).is_some();
        match verdict(&self.objective, &self.constraints, results, point) {
            Verdict::Feasible => Vec::new(),
            Verdict::TooFast => vec!["clock too fast".to_owned()],
            Verdict::Overloaded => vec!["overloaded".to_owned()],
            Verdict::Misses(_) => self
                .constraints
                .iter()
                .filter(fails)
                .map(|bound| format!("fails {bound}"))
                .collect(),
        }
    }

    /// Whether the objective or a constraint is a latency.
    pub fn latency_matters(&self) -> bool {
        latency_matters(&self.objective, &self.constraints)
    }

    /// The best point, if any met the constraints.
    pub fn best(&self) -> Option<u64> {
        self.pareto_front.first().copied()
    }
}

fn latency_matters(objective: &Objective, constraints: &[Constraint]) -> bool {
    let mut aims = constraints.iter().map(|bound| &bound.objective).chain([objective]);
    aims.any(|aim| metrics::is_latency(&aim.metric))
}

fn verdict(
    objective: &Objective,
    constraints: &[Constraint],
    results: &Results,
    point: &Point,
) -> Verdict {
    if results.is_too_fast(point) {
        return Verdict::TooFast;
    }
    if results.is_overloaded(point)
        && (latency_matters(objective, constraints) || results.overflowed(point))
    {
        return Verdict::Overloaded;
    }
    let excesses = constraints.iter().filter_map(|bound| bound.excess_at(results, point));
    excesses.reduce(f64::max).map_or(Verdict::Feasible, Verdict::Misses)
}

/// Runs a sweep's points in order of area, up to the first that meets the constraints and the others
/// of its area. A [`Search`] of these for the least `area_mm2` finds what one of all points would.
pub fn run_smallest_first(
    sweep: &Sweep,
    constraints: &[Constraint],
    runner: &dyn Runner,
) -> Result<Results, Error> {
    let outline = sweep.outline();
    let objective = Objective::new(&outline.metrics, "area_mm2", Direction::Minimize)?;
    // A point without an area comes first, so that its error is seen.
    let area = |point: u64| runner.check(&sweep.config(point).ok()?).ok()?.area_mm2();
    let with_area = |point: u64| (area(point).unwrap_or(0.0), point);
    let mut by_area: Vec<(f64, u64)> =
        (0..outline.total_points).into_par_iter().map(with_area).collect();
    by_area.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut points, mut least) = (Vec::<Point>::new(), f64::INFINITY);
    for batch in by_area.chunks(rayon::current_num_threads()) {
        let numbers: Vec<u64> =
            batch.iter().filter(|own| own.0 <= least).map(|own| own.1).collect();
        let run = sweep.run(&numbers, runner, |_| Ok::<(), Error>(()))?;
        for (point, &(area, _)) in run.into_iter().zip(batch) {
            // Dropping a larger one that ran beside the winner keeps the result the same on any threads.
            if area <= least {
                let passes = area > 0.0
                    && point.error.is_none()
                    && matches!(
                        verdict(&objective, constraints, outline, &point),
                        Verdict::Feasible
                    );
                least = if passes { area } else { least };
                points.push(point);
            }
        }
    }
    Ok(sweep.results(points))
}

/// What an objective is traded against when no constraint says: a cost against throughput, and
/// anything else against a cost.
fn natural_counterparts(objective: &Objective) -> Vec<Objective> {
    let aim =
        |metric: &str, direction: Direction| Objective { metric: metric.to_owned(), direction };
    match objective.metric.as_str() {
        "area_mm2" | "power_mw" | "block_rams" | "ring_units" => {
            vec![aim("throughput_gbps", Direction::Maximize)]
        }
        _ => ["area_mm2", "block_rams", "ring_units"]
            .map(|cost| aim(cost, Direction::Minimize))
            .into(),
    }
}

/// The numbers of the points that no other equals or beats in every objective, in order of the
/// first objective. Of points that are equal in all, the earliest stands for them.
pub fn pareto_front(results: &Results, points: &[&Point], objectives: &[Objective]) -> Vec<u64> {
    let costs = |point: &&Point| {
        let costs: Option<Vec<f64>> =
            objectives.iter().map(|aim| aim.cost(results, point)).collect();
        Some((costs?, point.point))
    };
    let mut ranked: Vec<(Vec<f64>, u64)> = points.iter().filter_map(costs).collect();
    ranked.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    let mut front: Vec<(Vec<f64>, u64)> = Vec::new();
    for (costs, point) in ranked {
        if !front.iter().rev().any(|(better, _)| better.iter().zip(&costs).all(|(a, b)| a <= b)) {
            front.push((costs, point));
        }
    }
    front.into_iter().map(|(_, point)| point).collect()
}

/// A search with the points that it judged, as it is saved. As JSON it is also a sweep's results.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome<'r> {
    /// The best point as an object, or null.
    best: Option<serde_json::Map<String, serde_json::Value>>,
    search: &'r Search,
    #[serde(flatten)]
    results: &'r Results,
}

impl<'r> Outcome<'r> {
    /// Joins the two.
    pub fn new(search: &'r Search, results: &'r Results) -> Self {
        let best = search.best().and_then(|best| results.point(best));
        Self { best: best.map(|point| results.object(point)), search, results }
    }
}

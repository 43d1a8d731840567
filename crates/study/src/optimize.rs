//! The best of a sweep's points, under constraints.
//!
//! Every point is run. The figures are step functions of the parameters, so a search that skipped
//! points could return a plausible design that is not the best.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::metrics;
use crate::sweep::{Point, Results};

/// Which way is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// Less.
    Minimize,
    /// More.
    Maximize,
}

/// A metric and which way is better.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Objective {
    /// The metric's name.
    pub metric: String,
    /// Which way is better.
    pub direction: Direction,
}

impl Objective {
    /// Checks the metric against those of a sweep.
    pub fn new(outline: &Results, metric: &str, direction: Direction) -> Result<Self, Error> {
        let metric = metrics::find(metric.trim(), &outline.metrics)?;
        if metric == "bottleneck" {
            return Err(Error::input("the metric `bottleneck` is a name, not a number"));
        }
        Ok(Self { metric: metric.to_owned(), direction })
    }

    /// Less is better, whatever the direction.
    fn cost(&self, results: &Results, point: &Point) -> Option<f64> {
        let value = results.figure(point, &self.metric).number()?;
        Some(if self.direction == Direction::Minimize { value } else { -value })
    }
}

/// A bound on a metric, such as `latency_p99_us<=5`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Constraint {
    /// The metric, and the side of the bound that it must be on.
    #[serde(flatten)]
    pub objective: Objective,
    /// The bound.
    pub bound: f64,
    /// Whether the bound itself is excluded.
    pub strict: bool,
}

impl Constraint {
    /// Reads `METRIC<=BOUND`, or the same with `<`, `>=` or `>`.
    pub fn parse(outline: &Results, text: &str) -> Result<Self, Error> {
        let refuse = || {
            Error::input(format!(
                "--subject-to: found `{text}`, expected a metric, one of <= < >= >, and a plain number"
            ))
        };
        let (metric, rest) = text.split_at(text.rfind(['<', '>']).ok_or_else(refuse)?);
        let direction =
            if rest.starts_with('<') { Direction::Minimize } else { Direction::Maximize };
        let inclusive = rest[1..].strip_prefix('=');
        let bound = inclusive
            .unwrap_or(&rest[1..])
            .trim()
            .parse()
            .ok()
            .filter(|bound: &f64| bound.is_finite());
        let objective = Objective::new(outline, metric, direction)?;
        Ok(Self { objective, bound: bound.ok_or_else(refuse)?, strict: inclusive.is_none() })
    }

    /// How far the point is on the wrong side, as a share of the bound; `None` if it is not. With
    /// repeats, the whole confidence interval must be on the right side.
    fn excess(&self, results: &Results, point: &Point) -> Option<f64> {
        let Some(cost) = self.objective.cost(results, point) else { return Some(f64::INFINITY) };
        let margin = results
            .interval(&self.objective.metric)
            .and_then(|place| point.figures[place].number());
        let bound =
            if self.objective.direction == Direction::Minimize { self.bound } else { -self.bound };
        let excess = cost + margin.unwrap_or(0.0) - bound;
        (excess > 0.0 || (self.strict && excess == 0.0)).then(|| excess / bound.abs().max(1e-12))
    }
}

impl std::fmt::Display for Constraint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let side = if self.objective.direction == Direction::Minimize { '<' } else { '>' };
        write!(
            f,
            "{} {side}{} {}",
            self.objective.metric,
            if self.strict { "" } else { "=" },
            self.bound
        )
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
        if let Some(aim) = trade_off.iter().find(|aim| !is_known(aim)) {
            return Err(Error::input(format!(
                "no point has a value for {}; `wbsim run` shows what this chip has",
                aim.metric
            )));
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
        };
        let (mut feasible, mut misses) = (Vec::new(), Vec::new());
        for point in valid {
            match search.verdict(results, point) {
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
        Ok(search)
    }

    /// Whether a valid point meets all that is asked.
    pub fn admits(&self, results: &Results, point: &Point) -> bool {
        matches!(self.verdict(results, point), Verdict::Feasible)
    }

    /// Whether the objective or a constraint is a latency.
    pub fn latency_matters(&self) -> bool {
        self.trade_off
            .iter()
            .any(|aim| aim.metric.contains("latency") || aim.metric.contains("tenant_p99"))
    }

    fn verdict(&self, results: &Results, point: &Point) -> Verdict {
        if results.is_too_fast(point) {
            return Verdict::TooFast;
        }
        if self.latency_matters() && results.is_overloaded(point) {
            return Verdict::Overloaded;
        }
        let excesses =
            self.constraints.iter().filter_map(|constraint| constraint.excess(results, point));
        excesses.reduce(f64::max).map_or(Verdict::Feasible, Verdict::Misses)
    }

    /// The best point, if any met the constraints.
    pub fn best(&self) -> Option<u64> {
        self.pareto_front.first().copied()
    }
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

//! What a search aims at, and what must hold.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::excerpt;
use crate::spelling::spelled;
use crate::{Error, metrics};

/// Which way is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// Less.
    Minimize,
    /// More.
    Maximize,
}

impl Direction {
    /// A value so signed that less is better.
    pub(crate) fn cost(self, value: f64) -> f64 {
        if self == Self::Minimize { value } else { -value }
    }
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
    /// Checks the metric against those that are `known`.
    pub fn new(known: &[String], metric: &str, direction: Direction) -> Result<Self, Error> {
        let metric = metrics::find(metric.trim(), known)?;
        if metric == "bottleneck" {
            return Err(Error::input("the metric `bottleneck` is a name, not a number"));
        }
        Ok(Self { metric: metric.to_owned(), direction })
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
    /// Reads `METRIC<=BOUND`, or the same with `<`, `>=` or `>`, for one of the `known` metrics.
    pub fn parse(known: &[String], text: &str) -> Result<Self, Error> {
        let refuse = || {
            Error::input(format!(
                "{}: found `{}`, expected a metric, one of <= < >= >, and a plain number",
                spelled("subject_to"),
                excerpt(text)
            ))
        };
        let (metric, rest) = text.split_at(text.rfind(['<', '>']).ok_or_else(refuse)?);
        let direction =
            if rest.starts_with('<') { Direction::Minimize } else { Direction::Maximize };
        let inclusive = rest[1..].strip_prefix('=');
        let bound = inclusive.unwrap_or(&rest[1..]).trim().parse().ok();
        let objective = Objective::new(known, metric, direction)?;
        let bound = bound.filter(|bound: &f64| bound.is_finite()).ok_or_else(refuse)?;
        Ok(Self { objective, bound, strict: inclusive.is_none() })
    }

    /// How far a value is on the wrong side, as a share of the bound; `None` if it is not. It must
    /// be on the right side by `margin`. A missing value is infinitely far.
    pub(crate) fn excess(&self, value: Option<f64>, margin: f64) -> Option<f64> {
        let Some(value) = value else { return Some(f64::INFINITY) };
        let direction = self.objective.direction;
        let excess = direction.cost(value) + margin - direction.cost(self.bound);
        (excess > 0.0 || (self.strict && excess == 0.0))
            .then(|| excess / self.bound.abs().max(1e-12))
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = if self.objective.direction == Direction::Minimize { '<' } else { '>' };
        let or_equal = if self.strict { "" } else { "=" };
        write!(f, "{} {side}{or_equal} {}", self.objective.metric, self.bound)
    }
}

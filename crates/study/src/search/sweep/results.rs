//! The results of a sweep, or of a shard of one.

use std::collections::{HashMap, HashSet};

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::Axis;
use crate::Error;
use crate::FORMAT_VERSION;
use crate::metrics::{self, Figure};
use crate::search::TooFew;

/// Added to a metric's name for half the width of its 95% confidence interval.
pub const INTERVAL_SUFFIX: &str = "_ci95";

/// One combination of values, and what it gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Point {
    /// Its place in the sweep, the last axis changing fastest.
    pub point: u64,
    /// A value for each axis.
    pub values: Vec<Value>,
    /// A figure for each of [`Results::metrics`]; all missing if there is an error.
    pub figures: Vec<Figure>,
    /// Why the combination is invalid.
    pub error: Option<String>,
}

/// The results of a sweep, or of a shard of one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// Equal for the shards of one sweep, on any machine.
    pub id: String,
    /// The points of the whole sweep.
    pub total_points: u64,
    /// Seeds for each point.
    pub repeats: u32,
    /// The config that was varied, as it was given; null if the results were read from CSV.
    pub config: Value,
    /// The varied paths.
    pub axes: Vec<Axis>,
    /// The names of the figures. With repeats, the intervals follow the metrics.
    pub metrics: Vec<String>,
    /// In rising order.
    pub points: Vec<Point>,
}

impl Results {
    /// The place of a metric in [`Point::figures`].
    pub fn metric(&self, name: &str) -> Option<usize> {
        self.metrics.iter().position(|metric| metric == name)
    }

    /// The place of a metric's interval, if there were repeats.
    pub fn interval(&self, name: &str) -> Option<usize> {
        self.metric(&format!("{name}{INTERVAL_SUFFIX}"))
    }

    /// A point by its number.
    pub fn point(&self, number: u64) -> Option<&Point> {
        self.points
            .binary_search_by_key(&number, |point| point.point)
            .ok()
            .map(|place| &self.points[place])
    }

    /// One figure of one point.
    pub fn figure(&self, point: &Point, name: &str) -> Figure {
        self.metric(name).map_or(Figure::Missing, |place| point.figures[place])
    }

    /// The columns of the CSV form.
    pub fn columns(&self) -> Vec<&str> {
        let named =
            self.axes.iter().map(|axis| &axis.path).chain(&self.metrics).map(String::as_str);
        std::iter::once("point").chain(named).chain(["sweep_id", "error"]).collect()
    }

    /// A point's value for each of [`columns`](Self::columns).
    pub fn row(&self, point: &Point) -> impl Iterator<Item = Value> {
        let figures = point.figures.iter().map(|figure| figure.to_json());
        let last = [self.id.clone().into(), point.error.clone().into()];
        std::iter::once(point.point.into())
            .chain(point.values.iter().cloned())
            .chain(figures)
            .chain(last)
    }

    /// A point as a JSON object with a member for each column.
    pub fn object(&self, point: &Point) -> serde_json::Map<String, Value> {
        let members = self.columns().into_iter().map(str::to_owned).zip(self.row(point));
        members.filter(|(name, _)| name != "sweep_id").collect()
    }

    /// Makes each axis list the values that the points have, in order of appearance.
    pub(super) fn list_axis_values(&mut self) {
        for (place, axis) in self.axes.iter_mut().enumerate() {
            let mut seen = HashSet::new();
            let values = self.points.iter().map(|point| &point.values[place]);
            axis.values = values.filter(|&value| seen.insert(value)).cloned().collect();
        }
    }

    /// Refuses a whole sweep in which every point is invalid.
    pub fn require_a_valid_point(&self) -> Result<(), Error> {
        let is_whole = self.points.len() as u64 == self.total_points;
        match self.points.first().and_then(|first| first.error.as_ref()) {
            Some(error) if is_whole && self.points.iter().all(|point| point.error.is_some()) => {
                Err(Error::input(format!("every point is invalid; the first: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// What a reader should know before trusting the table.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.axis_warnings();
        let total = self.points.len();
        let mut failed =
            self.points.iter().filter_map(|point| Some((point.point, point.error.as_ref()?)));
        if let Some((first, error)) = failed.next() {
            warnings.push(format!(
                "{} of {total} points are invalid; point {first}: {error}",
                failed.count() + 1
            ));
        }
        let count =
            |has: &dyn Fn(&Point) -> bool| self.points.iter().filter(|point| has(point)).count();
        let too_fast = count(&|point| self.is_too_fast(point));
        if too_fast > 0 {
            warnings.push(format!(
                "{too_fast} of {total} points have a clock above their estimated max_clock_mhz"
            ));
        }
        let overloaded = count(&|point| self.is_overloaded(point));
        if overloaded > 0 {
            warnings.push(format!(
                "{overloaded} of {total} points are offered more than they can take, so their \
                 latencies only measure the length of the run"
            ));
        }
        let varies = |point: &Point| {
            self.figure(point, "cycles_ci95").number().is_some_and(|width| width > 0.0)
        };
        if self.repeats > 1 && total > 0 && count(&varies) == 0 {
            warnings.push(
                "the repeats change nothing: the seed does not affect this workload".to_owned(),
            );
        }
        warnings
    }

    /// Whether the point's clock is above what its critical path is estimated to allow.
    pub fn is_too_fast(&self, point: &Point) -> bool {
        self.figure(point, "meets_clock") == Figure::Flag(false)
    }

    /// Whether the point's timing rests on a guess.
    pub fn is_guessed(&self, point: &Point) -> bool {
        self.figure(point, "guessed_timing") == Figure::Flag(true)
    }

    /// Whether a stated rate was more than the point could take.
    pub fn is_overloaded(&self, point: &Point) -> bool {
        self.figure(point, "overloaded") == Figure::Flag(true)
            && (self.figure(point, "offered_gbps") != Figure::Missing || self.overflowed(point))
    }

    /// Whether so many requests waited that the run was given up, and has no other figures.
    pub(crate) fn overflowed(&self, point: &Point) -> bool {
        point.error.is_none() && self.figure(point, "cycles") == Figure::Missing
    }

    /// If a metric is a percentile that needs a longer run at this point: how much longer.
    pub fn too_few(&self, point: &Point, metric: &str) -> Option<TooFew> {
        TooFew::of(metric, &self.metrics, self.repeats, |name| self.figure(point, name))
    }

    /// If the point's clock is above any that was measured in silicon: the fastest that was.
    pub fn beyond_silicon(&self, point: &Point) -> Option<f64> {
        let figure = |name: &str| self.figure(point, name).number();
        let clock_mhz = figure("cycles")? / figure("time_us")?;
        figure("silicon_clock_mhz").filter(|fastest| clock_mhz > fastest * (1.0 + 1e-9))
    }

    /// A warning for each axis that changes nothing, and one if the axes change more than meant.
    pub fn axis_warnings(&self) -> Vec<String> {
        (0..self.axes.len())
            .filter_map(|axis| self.idle_axis(axis))
            .chain(self.unlike_packets())
            .collect()
    }

    /// Packets fill their core's batch, so a longer ring is also given larger and fewer packets.
    fn unlike_packets(&self) -> Option<String> {
        let size = |point: &Point| {
            let figure = |name: &str| self.figure(point, name).number();
            // Requests of several packets have their own sizes, whatever the batch.
            let are_packets =
                figure("requests").is_none_or(|count| Some(count) == figure("packets"));
            figure("offered_gbps")
                .filter(|_| are_packets)
                .and(Some(figure("blocks")? / figure("packets")?))
        };
        let sizes = || self.points.iter().filter_map(size);
        let (least, most) = (sizes().reduce(f64::min)?, sizes().reduce(f64::max)?);
        let is_meant = self.axes.iter().any(|axis| axis.path.ends_with("blocks"));
        (most > 1.1 * least && !is_meant).then(|| {
            format!(
                "packets average from {least:.1} to {most:.1} blocks over the points, so their latencies are \
                 not like for like; give the workload or its tenants `blocks`"
            )
        })
    }

    fn idle_axis(&self, axis: usize) -> Option<String> {
        let estimated: Vec<bool> = self
            .metrics
            .iter()
            .map(|name| metrics::is_estimate(name.trim_end_matches(INTERVAL_SUFFIX)))
            .collect();
        let mut first_with: HashMap<Vec<&Value>, &Point> = HashMap::new();
        let (mut compared, mut changes_estimates) = (false, false);
        let has_figures = |point: &&Point| point.error.is_none() && !self.overflowed(point);
        for point in self.points.iter().filter(has_figures) {
            let others = point.values.iter().enumerate().filter(|&(place, _)| place != axis);
            let twin = *first_with.entry(others.map(|(_, value)| value).collect()).or_insert(point);
            compared |= twin.point != point.point;
            for ((a, b), &is_estimate) in twin.figures.iter().zip(&point.figures).zip(&estimated) {
                if a != b && !is_estimate {
                    return None;
                }
                changes_estimates |= a != b;
            }
        }
        let but = if changes_estimates { " that is simulated, only the estimates" } else { "" };
        compared.then(|| format!("varying {} changes nothing{but}", self.axes[axis].path))
    }
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// One object at a time, since all of them at once would be large.
        struct Points<'r>(&'r Results);
        impl Serialize for Points<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.points.iter().map(|point| self.0.object(point)))
            }
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("version", &FORMAT_VERSION)?;
        map.serialize_entry("sweep_id", &self.id)?;
        map.serialize_entry("total_points", &self.total_points)?;
        map.serialize_entry("repeats", &self.repeats)?;
        map.serialize_entry("config", &self.config)?;
        map.serialize_entry("axes", &self.axes)?;
        map.serialize_entry("metrics", &self.metrics)?;
        map.serialize_entry("points", &Points(self))?;
        map.end()
    }
}

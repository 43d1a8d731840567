//! The figures of a report that have a name: the columns of a sweep, and what a search can aim at.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use wbsim_hardware::RingCore;
use wbsim_sim::{Resource, Sample, Spread, TenantSummary};

use crate::estimate::Estimate;
use crate::{Error, Report, names};

/// One value of a metric. It is small, since a sweep holds millions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figure {
    /// The run has no such figure.
    Missing,
    /// An exact count.
    Count(u64),
    /// Any other number.
    Real(f64),
    /// Yes or no.
    Flag(bool),
    /// A bottleneck.
    Resource(Resource),
}

impl Figure {
    /// As a number, with 1 for yes and 0 for no.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Count(count) => Some(count as f64),
            Self::Real(real) => Some(real),
            Self::Flag(flag) => Some(f64::from(u8::from(flag))),
            Self::Missing | Self::Resource(_) => None,
        }
    }

    /// As JSON.
    pub fn to_json(self) -> Value {
        match self {
            Self::Missing => Value::Null,
            Self::Count(count) => count.into(),
            Self::Real(real) => real.into(),
            Self::Flag(flag) => flag.into(),
            Self::Resource(resource) => resource.name().into(),
        }
    }

    pub(crate) fn from_json(value: &Value) -> Option<Self> {
        match value {
            Value::Null => Some(Self::Missing),
            Value::Bool(flag) => Some(Self::Flag(*flag)),
            Value::Number(number) => {
                number.as_u64().map(Self::Count).or(number.as_f64().map(Self::Real))
            }
            other => serde_json::from_value(other.clone()).ok().map(Self::Resource),
        }
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Figure {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("not a figure"))
    }
}

/// For people: a real number has five significant digits, and all of its whole part.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Missing => Ok(()),
            Self::Count(count) => write!(f, "{count}"),
            Self::Real(real) if !real.is_normal() => write!(f, "{real}"),
            Self::Real(real) => f.write_str(&significant(real, 5)),
            Self::Flag(flag) => f.write_str(if flag { "yes" } else { "no" }),
            Self::Resource(resource) => f.write_str(resource.name()),
        }
    }
}

/// A number with so many significant digits, and all of its whole part.
pub fn significant(number: f64, digits: u8) -> String {
    let magnitude = if number.is_normal() { number.abs().log10().floor() } else { f64::MAX };
    format!("{number:.*}", (f64::from(digits) - 1.0 - magnitude).max(0.0) as usize)
}

type Reader = fn(&Report) -> Figure;

fn real(value: Option<f64>) -> Figure {
    value.map_or(Figure::Missing, Figure::Real)
}

fn micros(report: &Report, cycles: u64) -> Figure {
    Figure::Real(report.microseconds(cycles as f64))
}

fn estimated(report: &Report, read: fn(&Estimate) -> Figure) -> Figure {
    report.estimate.as_ref().map_or(Figure::Missing, read)
}

fn over_cores(report: &Report, cycles: fn(&wbsim_sim::CoreSummary) -> u64) -> Figure {
    let sum = report.summary.cores.iter().map(cycles).try_fold(0, u64::checked_add);
    sum.map_or(Figure::Missing, Figure::Count)
}

fn worst_tenant_p99(report: &Report) -> Figure {
    let spreads = report.summary.tenants.iter().filter_map(|tenant| tenant.latency_cycles);
    spreads.map(|spread| spread.p99).max().map_or(Figure::Missing, |cycles| micros(report, cycles))
}

/// A ring has a unit for each block of its batch.
fn ring_units(report: &Report) -> Figure {
    let rings = report.summary.cores.iter().filter(|core| core.cipher == RingCore::CIPHER);
    let units = rings.map(|core| u64::from(core.batch_blocks)).reduce(|a, b| a + b);
    units.map_or(Figure::Missing, Figure::Count)
}

const SIMULATED: &[(&str, Reader)] = &[
    ("cycles", |r| Figure::Count(r.summary.cycles)),
    ("throughput_gbps", |r| Figure::Real(r.summary.throughput_gbps)),
    ("utilization", |r| Figure::Real(r.summary.utilization)),
    ("packets", |r| Figure::Count(r.summary.packets)),
    ("blocks", |r| Figure::Count(r.summary.blocks)),
    ("bits", |r| Figure::Count(r.summary.bits)),
    ("time_us", |r| micros(r, r.summary.cycles)),
    ("latency_mean_cycles", |r| Figure::Real(r.summary.latency_cycles.mean)),
    ("latency_p50_cycles", |r| Figure::Count(r.summary.latency_cycles.p50)),
    ("latency_p99_cycles", |r| Figure::Count(r.summary.latency_cycles.p99)),
    ("latency_max_cycles", |r| Figure::Count(r.summary.latency_cycles.max)),
    ("latency_mean_us", |r| Figure::Real(r.microseconds(r.summary.latency_cycles.mean))),
    ("latency_p50_us", |r| micros(r, r.summary.latency_cycles.p50)),
    ("latency_p99_us", |r| micros(r, r.summary.latency_cycles.p99)),
    ("latency_p999_us", |r| micros(r, r.summary.latency_cycles.p999)),
    ("worst_tenant_p99_us", worst_tenant_p99),
    ("transit_mean_cycles", |r| Figure::Real(r.summary.transit_cycles.mean)),
    ("transit_p99_cycles", |r| Figure::Count(r.summary.transit_cycles.p99)),
    ("setup_cycles", |r| over_cores(r, |core| core.setup_cycles)),
    ("blocked_cycles", |r| over_cores(r, |core| core.blocked_cycles)),
    ("offered_gbps", |r| real(r.summary.offered_gbps)),
    ("overloaded", |r| Figure::Flag(r.summary.overloaded)),
    ("bound_gbps", |r| Figure::Real(r.summary.bottleneck.bound_gbps)),
    ("bottleneck", |r| Figure::Resource(r.summary.bottleneck.kind)),
    ("guessed_timing", |r| Figure::Flag(!r.caveats.is_empty())),
    ("verified_blocks", |r| r.summary.verified_blocks.map_or(Figure::Missing, Figure::Count)),
];

const ESTIMATED: &[(&str, Reader)] = &[
    ("area_mm2", |r| estimated(r, |e| Figure::Real(e.area_mm2))),
    ("power_mw", |r| estimated(r, |e| Figure::Real(e.power_mw))),
    ("energy_pj_per_bit", |r| estimated(r, |e| Figure::Real(e.energy_pj_per_bit))),
    ("gbps_per_mm2", |r| estimated(r, |e| Figure::Real(e.gbps_per_mm2))),
    ("gbps_per_w", |r| estimated(r, |e| Figure::Real(e.gbps_per_w))),
    ("max_clock_mhz", |r| estimated(r, |e| real(e.max_clock_mhz))),
    ("meets_clock", |r| estimated(r, |e| Figure::Flag(e.meets_clock))),
    ("extrapolated", |r| estimated(r, |e| Figure::Flag(!e.extrapolated.is_empty()))),
    ("block_rams", |r| r.block_rams.map_or(Figure::Missing, Figure::Count)),
    ("voltage_v", |r| estimated(r, |e| Figure::Real(e.voltage_v))),
    ("silicon_clock_mhz", |r| estimated(r, |e| real(e.silicon_clock_mhz))),
];

const COUNTED: &[(&str, Reader)] = &[("ring_units", ring_units)];

const OF_REQUESTS: &[(&str, Reader)] = &[
    ("requests", |r| Figure::Count(r.summary.requests)),
    ("request_bytes", |r| Figure::Count(r.summary.request_bytes)),
    ("requests_per_second", |r| Figure::Real(r.summary.requests_per_second)),
    ("independent_arrivals", |r| arrivals(r.summary.sample)),
    ("load_arrivals", |r| real(r.summary.sample.map(|sample| sample.load_arrivals))),
];

/// How many of the chip's metrics, and of a tenant's, wbsim 0.1 had. New ones go after them.
const FIRST_RELEASE_OF_THE_CHIP: usize = 35;
const FIRST_RELEASE_OF_A_TENANT: usize = 3;

type TenantReader = fn(&Report, &TenantSummary) -> Figure;

/// Each tenant has these, as `tenants.NAME.METRIC`.
const OF_A_TENANT: &[(&str, TenantReader)] = &[
    ("throughput_gbps", |_, t| Figure::Real(t.throughput_gbps)),
    ("latency_p50_us", |r, t| latency(r, t, |spread| spread.p50 as f64)),
    ("latency_p99_us", |r, t| latency(r, t, |spread| spread.p99 as f64)),
    ("latency_p999_us", |r, t| latency(r, t, |spread| spread.p999 as f64)),
    ("latency_mean_us", |r, t| latency(r, t, |spread| spread.mean)),
    ("requests_per_second", |_, t| Figure::Real(t.requests_per_second)),
    ("starved", |_, t| Figure::Flag(t.starved)),
    ("independent_arrivals", |_, t| arrivals(t.sample)),
];

fn arrivals(sample: Option<Sample>) -> Figure {
    sample.map_or(Figure::Missing, |sample| Figure::Count(sample.arrivals))
}

fn latency(report: &Report, tenant: &TenantSummary, cycles: fn(Spread) -> f64) -> Figure {
    real(tenant.latency_cycles.map(|spread| report.microseconds(cycles(spread))))
}

fn of_the_chip() -> impl Iterator<Item = &'static (&'static str, Reader)> {
    SIMULATED.iter().chain(ESTIMATED).chain(COUNTED).chain(OF_REQUESTS)
}

/// The names of all metrics, in the order of a sweep's columns. Those of wbsim 0.1 come first, so
/// that a script which counts columns finds them where they were.
pub fn all<'t>(tenants: impl IntoIterator<Item = &'t str>) -> Vec<String> {
    let tenants: Vec<&str> = tenants.into_iter().collect();
    let of_tenants = |metrics: &[(&str, TenantReader)]| -> Vec<String> {
        let each = |tenant| metrics.iter().map(move |(name, _)| format!("tenants.{tenant}.{name}"));
        tenants.iter().flat_map(each).collect()
    };
    let own: Vec<String> = of_the_chip().map(|(name, _)| (*name).to_owned()).collect();
    let (first, later) = own.split_at(FIRST_RELEASE_OF_THE_CHIP);
    let (first_of_each, later_of_each) = OF_A_TENANT.split_at(FIRST_RELEASE_OF_A_TENANT);
    [first, &of_tenants(first_of_each), later, &of_tenants(later_of_each)].concat()
}

/// How many of [`all`] the metrics wbsim 0.1 had, with so many tenants.
pub(crate) fn first_release_count(tenants: usize) -> usize {
    FIRST_RELEASE_OF_THE_CHIP + FIRST_RELEASE_OF_A_TENANT * tenants
}

/// Every metric of a report, with its name.
pub fn of_report(report: &Report) -> Vec<(String, Figure)> {
    let names = all(report.summary.tenants.iter().map(|tenant| tenant.name.as_str()));
    names
        .into_iter()
        .map(|name| (read(&name, report), name))
        .map(|(figure, name)| (name, figure))
        .collect()
}

/// Whether a metric is estimated and not simulated.
pub fn is_estimate(name: &str) -> bool {
    ESTIMATED.iter().any(|(known, _)| *known == name)
}

/// Whether a metric's values are numbers, and not flags or names.
pub fn is_numeric(name: &str) -> bool {
    let others =
        ["overloaded", "bottleneck", "guessed_timing", "meets_clock", "extrapolated", "starved"];
    !others.contains(&last_part(name))
}

/// The name without any `tenants.NAME.` before it.
fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The tenant that a metric belongs to.
pub fn tenant_of(name: &str) -> Option<&str> {
    Some(name.strip_prefix("tenants.")?.rsplit_once('.')?.0)
}

/// Whether a metric is a latency of requests.
pub fn is_latency(name: &str) -> bool {
    last_part(name).starts_with("latency") || name == "worst_tenant_p99_us"
}

/// For a percentile of latency, its quantile.
pub(crate) fn quantile(name: &str) -> Option<f64> {
    let quantiles = [("_p50_", 0.5), ("_p99_", 0.99), ("_p999_", 0.999)];
    let found = quantiles.into_iter().find(|(part, _)| last_part(name).contains(part));
    found.filter(|_| is_latency(name)).map(|(_, quantile)| quantile)
}

/// Whether a designer wants more of a metric, and not less.
pub fn more_is_better(name: &str) -> bool {
    let name = last_part(name);
    name.contains("gbps")
        || ["utilization", "requests_per_second", "max_clock_mhz", "meets_clock"].contains(&name)
}

/// The one of `known` that a user means.
pub fn find<'k>(typed: &str, known: &'k [String]) -> Result<&'k str, Error> {
    let exact = known.iter().find(|name| *name == typed);
    let found = exact.or_else(|| known.iter().find(|name| names::same(name, typed)));
    let unknown = || {
        // The list is long, so the suggestion goes before it.
        let nearest = names::nearest(typed, known.iter().map(String::as_str));
        let hint = nearest.map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default();
        Error::input(format!(
            "unknown metric `{typed}`.{hint} The metrics are {}",
            known.join(", ")
        ))
    };
    found.map(String::as_str).ok_or_else(unknown)
}

/// A metric's value in a report.
pub fn read(name: &str, report: &Report) -> Figure {
    if let Some((_, reader)) = of_the_chip().find(|(known, _)| *known == name) {
        return reader(report);
    }
    let of_tenant = || {
        let (_, reader) = OF_A_TENANT.iter().find(|(known, _)| *known == last_part(name))?;
        let tenant = tenant_of(name)?;
        Some(reader(report, report.summary.tenants.iter().find(|known| known.name == tenant)?))
    };
    of_tenant().unwrap_or(Figure::Missing)
}

/// The same as a number, or an error if the run has none.
pub(crate) fn require(name: &str, report: &Report) -> Result<f64, Error> {
    let missing = || Error::input(format!("the run has no value for {name}"));
    read(name, report).number().ok_or_else(missing)
}

//! Percentiles that rest on too few independent arrivals.

use std::fmt;

use serde::{Deserialize, Serialize};
use wbsim_sim::Sample;

use crate::Report;
use crate::metrics::{self, Figure};

const WORST: &str = "worst_tenant_p99_us";
const ARRIVALS: &str = "independent_arrivals";

/// A figure that another seed, or another day's log, could well move by a large part of itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TooFew {
    /// The metric.
    pub metric: String,
    /// The run should be at least this many times as long.
    pub times_as_long: u64,
    /// The requests of a run that is so long.
    pub requests_needed: u64,
}

impl TooFew {
    /// `None` if the metric is no percentile of latency, or has enough. `figure` reads one of the
    /// `known` metrics of a run, or its mean over `repeats` runs that were pooled.
    pub(crate) fn of(
        metric: &str,
        known: &[String],
        repeats: u32,
        figure: impl Fn(&str) -> Figure,
    ) -> Option<Self> {
        let quantile = metrics::quantile(metric)?;
        let pooled = |name: &str| Some(figure(name).number()? * f64::from(repeats));
        let own = match metrics::tenant_of(metric) {
            Some(tenant) => pooled(&format!("tenants.{tenant}.{ARRIVALS}"))?,
            // Any tenant may be the worst, so the one with the fewest decides.
            None if metric == WORST => {
                let counts = known.iter().filter(|name| name.ends_with(ARRIVALS));
                counts
                    .filter_map(|name| pooled(name))
                    .filter(|&count| count > 0.0)
                    .reduce(f64::min)?
            }
            None => pooled(ARRIVALS)?,
        };
        let sample = Sample::new(own.round() as u64, pooled("load_arrivals")?);
        Some(Self::new(metric, sample.shortfall(quantile)?, figure("requests").number()?))
    }

    /// The same for one run.
    pub fn in_report(metric: &str, report: &Report) -> Option<Self> {
        let tenants = report.summary.tenants.iter().filter(|_| metric == WORST);
        let known = metrics::all(tenants.map(|tenant| &tenant.name[..]));
        Self::of(metric, &known, 1, |name| metrics::read(name, report))
    }

    pub(crate) fn new(metric: &str, shortfall: f64, requests: f64) -> Self {
        // Two digits, rounded up: the shortfall is itself an estimate.
        let unit = 10_f64.powi((shortfall.log10().floor() as i32 - 1).max(0));
        let times = (shortfall / unit).ceil() * unit;
        Self {
            metric: metric.to_owned(),
            times_as_long: times as u64,
            requests_needed: (times * requests).ceil() as u64,
        }
    }
}

impl fmt::Display for TooFew {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} rests on too few independent arrivals; run at least {} times as long, which is {} \
             requests, generated or logged",
            self.metric, self.times_as_long, self.requests_needed
        )
    }
}

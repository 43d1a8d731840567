//! What happened when: the part of a run that pictures are drawn from.

pub(crate) mod bins;
pub(crate) mod latency;
mod recorder;
pub(crate) mod spans;
mod terminal;

use std::ops::Range;

pub use recorder::Recorder;
use serde::{Deserialize, Serialize};
use wbsim_sim::{Record, Summary, limits};

use self::bins::Bins;
use self::latency::{Counter, Latencies};

/// A run of at most this many packets is short: its report holds every packet's times.
pub const SHORT_RUN: u64 = 200;
/// The most packets that a timeline holds one by one.
pub(crate) const DETAILED_PACKETS: usize = 1000;

const VERSION: u32 = 1;

/// The packets of a short run; or, of a long one, the first packets and sums over time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    version: u32,
    from_cycle: u64,
    /// The first cycle that is not covered.
    end_cycle: u64,
    /// Before this cycle, `packets` holds every packet that is in the chip.
    detail_end_cycle: u64,
    /// The packets that have retired by this cycle are the warm-up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    warmup_end_cycle: Option<u64>,
    packets: Vec<Record>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bins: Option<Bins>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    latencies: Vec<Latencies>,
}

impl Timeline {
    /// The timeline of a run that took `cycles`, from the records of all its packets.
    fn of_short_run(packets: Vec<Record>, cycles: u64) -> Self {
        Self {
            version: VERSION,
            from_cycle: 0,
            end_cycle: cycles,
            detail_end_cycle: cycles,
            warmup_end_cycle: None,
            packets,
            bins: None,
            latencies: Vec::new(),
        }
    }

    /// The cycles that it covers.
    pub fn span(&self) -> Range<u64> {
        self.from_cycle..self.end_cycle
    }

    /// Whether one read from a file can belong to the run that `summary` describes.
    pub(crate) fn check(&self, summary: &Summary) -> Result<(), String> {
        if self.version != VERSION {
            let found = self.version;
            return Err(format!("timeline.version: found {found}, expected {VERSION}"));
        }
        let (span, cores) = (self.span(), summary.cores.len());
        let known = |tenant: Option<_>| {
            tenant.is_none_or(|tenant: u16| usize::from(tenant) < summary.tenants.len())
        };
        let possible = |r: &Record| {
            let entering = [r.arrival, r.accept, r.loaded, r.setup, r.start, r.finish];
            let leaving = [r.finish, r.leaving, r.retired, r.delivered, limits::CYCLE];
            (entering.is_sorted() && leaving.is_sorted())
                && (r.start < r.finish && (r.finish..=r.retired).contains(&r.released))
                && ((r.core as usize) < cores && known(r.tenant))
        };
        let damaged = if span.is_empty() || span.end > summary.cycles.min(limits::CYCLE) {
            "end_cycle"
        } else if !(span.start..=span.end).contains(&self.detail_end_cycle) {
            "detail_end_cycle"
        } else if self.packets.len() > DETAILED_PACKETS || !self.packets.iter().all(possible) {
            "packets"
        } else if !self.bins.as_ref().map_or(self.details(&span), |bins| bins.fits(cores, &span)) {
            "bins"
        } else if !self.latencies.iter().all(|row| row.is_sound() && known(row.tenant)) {
            "latencies"
        } else {
            return Ok(());
        };
        Err(format!("timeline.{damaged} does not fit the run; save the report again"))
    }

    /// The cycles in which every packet is known.
    pub(crate) fn detailed_span(&self) -> Range<u64> {
        self.from_cycle..self.detail_end_cycle
    }

    fn details(&self, cycles: &Range<u64>) -> bool {
        cycles.end <= self.detail_end_cycle
    }

    /// Every packet that is in the chip in `cycles`, in the order of leaving, if all are known.
    /// Here and below, `cycles` must lie in the span.
    pub(crate) fn packets_in(&self, cycles: &Range<u64>) -> Option<Vec<Record>> {
        let present =
            |record: &&Record| record.accept < cycles.end && record.retired > cycles.start;
        self.details(cycles).then(|| self.packets.iter().filter(present).copied().collect())
    }

    /// Bins of exactly `cycles` where possible, and otherwise the stored bins that hold them.
    pub(crate) fn bins_of(&self, cycles: &Range<u64>, cores: usize) -> Bins {
        match &self.bins {
            Some(bins) if *cycles == self.span() || !self.details(cycles) => bins.cropped(cycles),
            _ => {
                let mut bins = Bins::new(cores, cycles.clone());
                self.packets.iter().for_each(|record| bins.add(record));
                bins.close(cycles.end)
            }
        }
    }

    /// The latencies of the packets that leave in `cycles` after the warm-up, if they are known.
    pub(crate) fn latencies_in(&self, cycles: &Range<u64>) -> Option<Vec<Latencies>> {
        if self.bins.is_some() && *cycles == self.span() {
            return Some(self.latencies.clone());
        }
        let mut counter = Counter::new(cycles.clone());
        let is_measured = |record: &&Record| Some(record.retired) > self.warmup_end_cycle;
        self.packets_in(cycles)?.iter().filter(is_measured).for_each(|record| counter.add(record));
        Some(counter.finish())
    }
}

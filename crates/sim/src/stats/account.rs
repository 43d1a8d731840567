//! What is kept of one tenant, or of the packets without one.

use super::breakdown::{PartsByLatency, Sums, sums};
use super::histogram::Histogram;
use super::trend::{Arrivals, Trend};
use crate::Record;
use crate::job::Owner;

#[derive(Default)]
pub(super) struct Account {
    pub(super) warmup_request_bytes: u128,
    /// These leave the warm-up out.
    pub(super) packets: u64,
    pub(super) bits: u128,
    pub(super) requests: u64,
    pub(super) request_bytes: u128,
    pub(super) latency: Histogram,
    pub(super) parts: PartsByLatency,
    /// These cover the whole run.
    pub(super) arrivals: Arrivals,
    pub(super) trend: Trend,
    pub(super) last_picked: u64,
    pub(super) longest_unserved: u64,
}

impl Account {
    /// Its packets are delivered in the order in which they were picked, so this can wait till then.
    #[inline(always)]
    pub(super) fn picked(&mut self, record: &Record) {
        let unserved = record.picked - record.arrival.max(self.last_picked);
        if unserved > self.longest_unserved {
            self.longest_unserved = unserved;
        }
        self.last_picked = record.picked;
    }

    /// Counts a measured packet so many times.
    #[inline(always)]
    pub(super) fn add(&mut self, record: &Record, times: u64) {
        self.packets += times;
        self.bits += u128::from(record.bits) * u128::from(times);
    }

    /// A request is done, with this packet. The run's first arrival was in cycle `origin`.
    #[inline(always)]
    pub(super) fn done(&mut self, last: &Record, bytes: u64, origin: u64, measured: bool) {
        let waited = (last.picked - last.arrival)
            + (last.accept - last.crossed)
            + (last.setup - last.loaded - 1)
            + (last.leaving - last.finish);
        self.trend.record(last.arrival - origin, waited, bytes as i64 as f64);
        self.arrivals.record(last.arrival, 1, bytes as i64 as f64);
        if measured {
            self.requests += 1;
            self.request_bytes += u128::from(bytes);
        } else {
            self.warmup_request_bytes += u128::from(bytes);
        }
    }

    /// Of a measured request, with this last packet.
    #[inline(always)]
    pub(super) fn record_latency(&mut self, last: &Record) {
        self.latency.record(last.delivered - last.arrival);
        self.parts.record(last.delivered - last.arrival, &sums(last));
    }

    /// A request of a backlog is done again `times` over, each time `cycles` later.
    pub(super) fn done_again(
        &mut self,
        last: &Record,
        bytes: u64,
        times: u64,
        cycles: u64,
        measured: bool,
    ) {
        self.arrivals.record(last.arrival, times, bytes as f64 * times as f64);
        if measured {
            self.requests += times;
            self.request_bytes += u128::from(bytes) * u128::from(times);
            self.latency.record_rising(last.delivered - last.arrival + cycles, cycles, times);
            self.parts.record_rising(last, cycles, times);
        } else {
            self.warmup_request_bytes += u128::from(bytes) * u128::from(times);
        }
    }

    /// The measured share of its arrivals.
    pub(super) fn measured_arrivals(&self) -> u64 {
        let (all, requests) = (u128::from(self.arrivals.count), u128::from(self.arrivals.requests));
        (all * u128::from(self.requests)).div_ceil(requests.max(1)) as u64
    }
}

/// The latencies of more tenants than this do not fit in the processor's cache.
pub(super) const FEW_ACCOUNTS: usize = 32;
const LATENCIES_AT_ONCE: usize = 128;

/// Latencies on their way to many accounts. In a batch, the processor fetches the places of several
/// at once.
#[derive(Default)]
pub(super) struct Latencies(Vec<(Owner, u64, Sums)>);

impl Latencies {
    #[inline(always)]
    pub(super) fn put_off(&mut self, accounts: &mut [Account], own: Owner, last: &Record) {
        self.0.push((own, last.delivered - last.arrival, sums(last)));
        if self.0.len() == LATENCIES_AT_ONCE {
            self.enter_all(accounts);
        }
    }

    #[inline(never)]
    pub(super) fn enter_all(&mut self, accounts: &mut [Account]) {
        self.0.iter().for_each(|(own, latency, _)| accounts[*own].latency.record(*latency));
        self.0.iter().for_each(|(own, latency, sums)| accounts[*own].parts.record(*latency, sums));
        self.0.clear();
    }
}

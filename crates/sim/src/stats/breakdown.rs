//! Where the latency of requests goes: on average, and for the slowest.

use serde::{Deserialize, Serialize};

use crate::Record;

/// A bucket's width is at most 3% of its latencies.
type Buckets = super::buckets::Buckets<5>;

/// The latency of some requests, in parts. A request's parts are those of its last packet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// The mean over all requests.
    pub mean: Parts,
    /// The mean over the slowest 1%. Requests within 3% of that border count as equally slow.
    pub slowest: Parts,
}

/// Cycles that add up to a latency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parts {
    /// Until it was picked, which includes sending the request's earlier packets.
    pub host_queue: f64,
    /// Crossing the link, both ways.
    pub link: f64,
    /// Waiting for the input bus, for an input slot and for the core.
    pub waiting_for_core: f64,
    /// Changing key or cipher.
    pub key_setup: f64,
    /// Running the batch.
    pub compute: f64,
    /// Finished, and waiting for the output bus.
    pub waiting_to_leave: f64,
    /// Crossing the two buses, and the one cycle of dispatch.
    pub buses: f64,
}

impl Parts {
    /// The parts of one packet.
    pub fn of(record: &Record) -> Self {
        Self::mean(&sums(record))
    }

    /// Each part with its name in a report, in the order in which a packet meets them.
    pub fn named(&self) -> [(&'static str, f64); 7] {
        [
            ("host_queue", self.host_queue),
            ("link", self.link),
            ("waiting_for_core", self.waiting_for_core),
            ("key_setup", self.key_setup),
            ("compute", self.compute),
            ("waiting_to_leave", self.waiting_to_leave),
            ("buses", self.buses),
        ]
    }

    /// The latency.
    pub fn total(&self) -> f64 {
        self.named().iter().map(|part| part.1).sum()
    }

    /// The parts that are spent waiting for other packets.
    pub fn waiting(&self) -> f64 {
        self.host_queue + self.waiting_for_core + self.waiting_to_leave
    }

    fn mean(sums: &Sums) -> Self {
        let [_, host_queue, link, waiting_for_core, key_setup, compute, waiting_to_leave, buses] =
            sums.map(|sum| sum / sums[0]);
        Self { host_queue, link, waiting_for_core, key_setup, compute, waiting_to_leave, buses }
    }
}

/// A count of requests, and their cycles in each of the [`Parts`]. Exact up to 2^53.
pub(super) type Sums = [f64; 8];

#[inline(always)]
pub(super) fn sums(r: &Record) -> Sums {
    let cycles = [
        1,
        r.picked - r.arrival,
        (r.crossed - r.picked) + (r.delivered - r.retired),
        (r.accept - r.crossed) + (r.setup - r.loaded - 1),
        r.start - r.setup,
        r.finish - r.start,
        r.leaving - r.finish,
        (r.loaded - r.accept) + 1 + (r.retired - r.leaving),
    ];
    // Cycles fit in 63 bits, and the signed conversion is one instruction.
    cycles.map(|cycles| cycles as i64 as f64)
}

#[inline(always)]
fn add(sums: &mut Sums, more: &Sums, times: f64) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more * times);
}

/// The sums of requests, by their latency.
#[derive(Default)]
pub(super) struct PartsByLatency {
    first_bucket: usize,
    buckets: Vec<Sums>,
}

impl PartsByLatency {
    #[inline(always)]
    pub(super) fn record(&mut self, latency: u64, sums: &Sums) {
        add(self.bucket(Buckets::of(latency)), sums, 1.0);
    }

    /// Counts `times` more requests like this one, each of which waits `step` longer at the host.
    pub(super) fn record_rising(&mut self, record: &Record, step: u64, times: u64) {
        let latency = record.delivered - record.arrival;
        for (first, run) in Buckets::runs(latency + step, step, times) {
            let bucket = self.bucket(Buckets::of(first));
            add(bucket, &sums(record), run as f64);
            bucket[1] += (2 * (first - latency) + (run - 1) * step) as f64 * run as f64 / 2.0;
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        for (bucket, sums) in (other.first_bucket..).zip(&other.buckets) {
            add(self.bucket(bucket), sums, 1.0);
        }
    }

    #[inline(always)]
    fn bucket(&mut self, bucket: usize) -> &mut Sums {
        let place = bucket.wrapping_sub(self.first_bucket);
        if place < self.buckets.len() { &mut self.buckets[place] } else { self.widen(bucket) }
    }

    #[cold]
    fn widen(&mut self, bucket: usize) -> &mut Sums {
        if self.buckets.is_empty() {
            self.first_bucket = bucket;
        }
        let below = self.first_bucket.saturating_sub(bucket);
        self.first_bucket -= below;
        let length = (self.buckets.len() + below).max(bucket - self.first_bucket + 1);
        self.buckets.reserve_exact(length.next_multiple_of(32) - self.buckets.len());
        self.buckets.resize(length, Sums::default());
        self.buckets.rotate_right(below);
        &mut self.buckets[bucket - self.first_bucket]
    }

    pub(super) fn breakdown(&self) -> Option<Breakdown> {
        let (mut all, mut slowest) = (Sums::default(), Sums::default());
        self.buckets.iter().for_each(|sums| add(&mut all, sums, 1.0));
        let wanted = (all[0] / 100.0).ceil();
        for sums in self.buckets.iter().rev().filter(|sums| sums[0] > 0.0) {
            let share = ((wanted - slowest[0]) / sums[0]).clamp(0.0, 1.0);
            add(&mut slowest, sums, share);
        }
        (all[0] > 0.0)
            .then(|| Breakdown { mean: Parts::mean(&all), slowest: Parts::mean(&slowest) })
    }
}

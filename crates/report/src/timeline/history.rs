//! Latency and backlog over time, in equal spans of cycles that double in length as the run grows.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wbsim_sim::Record;

use super::groups::{GROUPS, group_of};
use super::spans::common;

/// Bins at most; a run fills more than half of them.
const BINS: usize = 256;

/// The requests of a span of cycles, warm-up included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    from_cycle: u64,
    end_cycle: u64,
    pub(crate) bin_cycles: u64,
    pub(crate) groups: Vec<Series>,
}

/// One group of tenants. Each list has an entry a bin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Series {
    pub(crate) group: usize,
    /// The requests that were done in the bin, and the sum and the greatest of their latencies.
    pub(crate) done: Vec<u64>,
    pub(crate) latency_cycles: Vec<u64>,
    pub(crate) max_latency_cycles: Vec<u64>,
    /// The bin's cycles, summed over the requests that had arrived and were not done.
    pub(crate) open_cycles: Vec<u64>,
}

impl Series {
    fn lists(&mut self) -> [&mut Vec<u64>; 4] {
        [
            &mut self.done,
            &mut self.latency_cycles,
            &mut self.max_latency_cycles,
            &mut self.open_cycles,
        ]
    }
}

impl History {
    pub(crate) fn span(&self) -> Range<u64> {
        self.from_cycle..self.end_cycle
    }

    /// The cycles of each bin.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        let starts = self.span().step_by(self.bin_cycles as usize);
        starts.map(|start| start..start.saturating_add(self.bin_cycles).min(self.end_cycle))
    }

    /// The bins that hold any of `cycles`, which must lie in the span.
    pub(super) fn cropped(&self, cycles: &Range<u64>) -> Self {
        let first = (cycles.start - self.from_cycle) / self.bin_cycles;
        let end = (cycles.end - self.from_cycle).div_ceil(self.bin_cycles);
        let mut part = self.clone();
        for list in part.groups.iter_mut().flat_map(Series::lists) {
            *list = list[first as usize..end as usize].to_vec();
        }
        part.from_cycle += first * self.bin_cycles;
        part.end_cycle = self.end_cycle.min(self.from_cycle + end * self.bin_cycles);
        part
    }

    /// Whether one read from a file has the shape that drawing relies on.
    pub(super) fn fits(&self, span: &Range<u64>) -> bool {
        let cycles = span.end - span.start;
        if self.span() != *span || !(1..=cycles).contains(&self.bin_cycles) {
            return false;
        }
        let count = cycles.div_ceil(self.bin_cycles);
        let fits = |series: &Series| {
            series.group < GROUPS
                && series.clone().lists().iter().all(|list| list.len() as u64 == count)
        };
        count <= BINS as u64 && self.groups.len() <= GROUPS && self.groups.iter().all(fits)
    }
}

/// Makes a [`History`], at the same cost for each request however long it lasts.
pub(super) struct Historian {
    span: Range<u64>,
    /// A bin has `2^shift` cycles.
    shift: u32,
    /// Empty for a group without requests.
    groups: [Vec<Bin>; GROUPS],
}

#[derive(Clone, Copy, Default)]
struct Bin {
    done: u64,
    latency_cycles: u64,
    max_latency_cycles: u64,
    /// The requests that open in the bin, less those that close.
    opened: i128,
    /// The cycles in which they do so, added and subtracted likewise.
    opening_cycles: i128,
}

impl Bin {
    fn joined(pair: &[Self]) -> Self {
        let (a, b) = (pair[0], pair[1]);
        Self {
            done: a.done + b.done,
            latency_cycles: a.latency_cycles.saturating_add(b.latency_cycles),
            max_latency_cycles: a.max_latency_cycles.max(b.max_latency_cycles),
            opened: a.opened + b.opened,
            opening_cycles: a.opening_cycles + b.opening_cycles,
        }
    }
}

impl Historian {
    /// The end of `span` need not be known yet.
    pub(super) fn new(span: Range<u64>) -> Self {
        Self { span, shift: 0, groups: Default::default() }
    }

    /// Adds the request that ends with this packet.
    #[inline]
    pub(super) fn add(&mut self, last_packet: &Record) {
        let Record { arrival, delivered, tenant, .. } = *last_packet;
        let open = common(&(arrival..delivered), &self.span);
        if open.is_empty() {
            return;
        }
        self.reach(open.end);
        let bins = &mut self.groups[group_of(tenant)];
        bins.resize(BINS, Bin::default());
        let [first, last] = [open.start, open.end - 1]
            .map(|cycle| ((cycle - self.span.start) >> self.shift) as usize);
        bins[first].opened += 1;
        bins[first].opening_cycles += i128::from(open.start);
        let bin = &mut bins[last];
        bin.opened -= 1;
        bin.opening_cycles -= i128::from(open.end);
        if open.end == delivered {
            bin.done += 1;
            bin.latency_cycles = bin.latency_cycles.saturating_add(delivered - arrival);
            bin.max_latency_cycles = bin.max_latency_cycles.max(delivered - arrival);
        }
    }

    #[inline]
    fn reach(&mut self, end: u64) {
        while (end - 1 - self.span.start) >> self.shift >= BINS as u64 {
            self.shift += 1;
            for bins in self.groups.iter_mut().filter(|bins| !bins.is_empty()) {
                *bins = bins.chunks(2).map(Bin::joined).collect();
                bins.resize(BINS, Bin::default());
            }
        }
    }

    /// Ends the span at `end`, which must lie after its start.
    pub(super) fn finish(mut self, end: u64) -> History {
        self.reach(end);
        let (from_cycle, bin_cycles) = (self.span.start, 1 << self.shift);
        let empty = History { from_cycle, end_cycle: end, bin_cycles, groups: Vec::new() };
        let series = |(group, bins): (usize, &Vec<Bin>)| {
            let list = |read: fn(&Bin) -> u64| bins.iter().take(empty.spans().count()).map(read);
            let mut open = 0;
            let open_cycles = bins.iter().zip(empty.spans()).map(|(bin, span)| {
                let [start, end] = [span.start, span.end].map(i128::from);
                let cycles = open * (end - start) + bin.opened * end - bin.opening_cycles;
                open += bin.opened;
                u64::try_from(cycles).unwrap_or(u64::MAX)
            });
            Series {
                group,
                done: list(|bin| bin.done).collect(),
                latency_cycles: list(|bin| bin.latency_cycles).collect(),
                max_latency_cycles: list(|bin| bin.max_latency_cycles).collect(),
                open_cycles: open_cycles.collect(),
            }
        };
        let used = self.groups.iter().enumerate().filter(|(_, bins)| !bins.is_empty());
        let groups = used.map(series).collect();
        History { groups, ..empty }
    }
}

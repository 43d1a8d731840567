//! The observer that makes a [`Timeline`].

use std::io;
use std::ops::Range;

use wbsim_sim::{Observer, Record, Summary};

use super::bins::Bins;
use super::latency::Counter;
use super::{DETAILED_PACKETS, SHORT_RUN, Timeline, VERSION};
use crate::Window;

/// Watches a run, in memory that does not grow with it. It asks for no cycles, so it works alike
/// at every fidelity.
pub struct Recorder {
    /// Every packet, while the run may still turn out to be short.
    short_run: Vec<Record>,
    long_run: Option<LongRun>,
}

struct LongRun {
    window: Range<u64>,
    packets: Vec<Record>,
    /// The first cycle that a packet which found no room spent in the chip.
    detail_end: u64,
    /// Packets of the warm-up that have yet to leave, and when the latest one left.
    warmup_left: u64,
    warmup_end: Option<u64>,
    bins: Bins,
    latencies: Counter,
}

impl Recorder {
    /// Records a run of any length. Of a run longer than [`SHORT_RUN`], it keeps only the window.
    pub fn new(cores: usize, warmup_packets: u64, window: Window) -> Self {
        let long_run = LongRun {
            window: window.cycles(),
            packets: Vec::new(),
            detail_end: u64::MAX,
            warmup_left: warmup_packets,
            warmup_end: None,
            bins: Bins::new(cores, window.cycles()),
            latencies: Counter::new(window.cycles()),
        };
        Self { short_run: Vec::new(), long_run: Some(long_run) }
    }

    /// Records a run only if it turns out to be short.
    pub fn if_short() -> Self {
        Self { short_run: Vec::new(), long_run: None }
    }

    /// `None` if a long run was not to be recorded, or ended before its window.
    pub fn finish(self, summary: &Summary) -> Option<Timeline> {
        if summary.packets <= SHORT_RUN {
            let last = summary
                .measured
                .and_then(|measured| self.short_run.iter().rev().nth(measured.packets as usize));
            return Some(Timeline {
                warmup_end_cycle: last.map(|record| record.retired),
                ..Timeline::of_short_run(self.short_run, summary.cycles)
            });
        }
        let long = self.long_run?;
        let span = long.window.start..long.window.end.min(summary.cycles);
        (!span.is_empty()).then(|| Timeline {
            version: VERSION,
            from_cycle: span.start,
            end_cycle: span.end,
            detail_end_cycle: long.detail_end.clamp(span.start, span.end),
            warmup_end_cycle: long.warmup_end,
            packets: long.packets,
            bins: Some(long.bins.close(span.end)),
            latencies: long.latencies.finish(),
        })
    }
}

impl Observer for Recorder {
    fn has_seen_enough(&self) -> bool {
        self.long_run.is_none() && self.short_run.len() as u64 == SHORT_RUN
    }

    fn retired(&mut self, record: &Record) -> io::Result<()> {
        if (self.short_run.len() as u64) < SHORT_RUN {
            self.short_run.push(*record);
        }
        let Some(long) = &mut self.long_run else { return Ok(()) };
        long.bins.add(record);
        match long.warmup_left.checked_sub(1) {
            Some(left) => (long.warmup_left, long.warmup_end) = (left, Some(record.retired)),
            None => long.latencies.add(record),
        }
        if record.accept < long.window.end && record.retired > long.window.start {
            if long.packets.len() < DETAILED_PACKETS {
                long.packets.push(*record);
            } else {
                long.detail_end = long.detail_end.min(record.accept);
            }
        }
        Ok(())
    }
}

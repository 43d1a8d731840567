//! Statistics, in memory that does not grow with the run. They see only the times of packets, so
//! they are the same at every fidelity.

mod backlog;
mod bottleneck;
mod histogram;
mod summary;
mod tally;
mod tenants;

pub(crate) use backlog::BacklogTally;
pub use summary::{
    Bottleneck, CoreSummary, HeldBy, Limit, Measured, Resource, Spread, Summary, TenantSummary,
};

use self::bottleneck::{Demand, LinkUse};
use self::histogram::Histogram;
use self::tally::Tally;
use self::tenants::TenantStatistics;
use crate::chip::Timing;
use crate::entrance::Job;
use crate::{Chip, Error, Record};

pub(crate) struct Statistics<'a> {
    chip: &'a Chip,
    warmup_packets: u64,
    /// How many packets have entered and have left, counted only up to the warm-up.
    warmup_entered: u64,
    warmup_left: u64,
    warmup_end: u64,
    warmup: Tally,
    measured: Tally,
    latency: Histogram,
    transit: Histogram,
    link: LinkUse,
    tenants: TenantStatistics,
    first_arrival: u64,
    last_arrival: u64,
    /// The last arrival that found no line before the chip.
    last_unhindered: u64,
    /// Measured cycles in which the chip had nothing to do.
    empty_cycles: u64,
    end: u64,
}

impl<'a> Statistics<'a> {
    pub(crate) fn new(chip: &'a Chip, warmup_packets: u64) -> Self {
        Self {
            chip,
            warmup_packets,
            warmup_entered: 0,
            warmup_left: 0,
            warmup_end: 0,
            warmup: Tally::new(chip.core_count()),
            measured: Tally::new(chip.core_count()),
            latency: Histogram::default(),
            transit: Histogram::default(),
            link: LinkUse::default(),
            tenants: TenantStatistics::new(chip),
            first_arrival: u64::MAX,
            last_arrival: 0,
            last_unhindered: 0,
            empty_cycles: 0,
            end: 0,
        }
    }

    pub(crate) fn expect_tenants(&mut self, count: usize) {
        self.tenants.expect(count);
    }

    #[inline]
    pub(crate) fn admitted(&mut self, job: &Job, head: u64, accept: u64) {
        let measured = self.warmup_entered == self.warmup_packets;
        self.warmup_entered += u64::from(!measured);
        self.tenants.admitted(job, head, accept, measured);
    }

    #[inline(always)]
    pub(crate) fn retired(&mut self, record: &Record, timing: &Timing) {
        let measured = self.warmup_left == self.warmup_packets;
        if measured {
            self.measured.add(record, timing);
            self.latency.record(record.delivered - record.arrival);
            self.transit.record(record.retired - record.accept);
            self.first_arrival = self.first_arrival.min(record.arrival);
            self.last_arrival = self.last_arrival.max(record.arrival);
            self.empty_cycles += record.arrival.saturating_sub(self.end);
            let clock_mhz = self.chip.clock_mhz();
            let crossing = self.chip.link.map_or(0, |link| self.link.add(&link, clock_mhz, timing));
            let unhindered =
                if record.accept - record.arrival <= crossing { record.arrival } else { 0 };
            self.last_unhindered = self.last_unhindered.max(unhindered);
        } else {
            self.warmup.add(record, timing);
            (self.warmup_left, self.warmup_end) = (self.warmup_left + 1, record.delivered);
        }
        self.end = record.delivered;
        self.tenants.retired(record, measured);
    }

    pub(crate) fn summary(
        self,
        tenants: &[String],
        verified_blocks: Option<u64>,
    ) -> Result<Summary, Error> {
        let packets = self.warmup.packets() + self.measured.packets();
        let (Some(latency_cycles), Some(transit_cycles)) =
            (self.latency.spread(), self.transit.spread())
        else {
            return Err(Error::Workload(match packets {
                0 => "the workload has no packets".to_owned(),
                _ => format!(
                    "warmup_packets: found {}, expected fewer than the workload's {packets} packets",
                    self.warmup_packets
                ),
            }));
        };
        let bits = u64::try_from(self.warmup.bits + self.measured.bits).map_err(|_| {
            Error::Workload(
                "the workload has more than 2^64 bits, which a report cannot count".into(),
            )
        })?;

        let demand = Demand {
            chip: self.chip,
            tally: &self.measured,
            link: &self.link,
            warmup_end: self.warmup_end,
            end: self.end,
            last_unhindered: self.last_unhindered,
            arrivals: self.first_arrival..=self.last_arrival,
            empty_cycles: self.empty_cycles,
            longest_transit: transit_cycles.max,
        };
        let window = demand.window();
        let busy: f64 = self.measured.cores.iter().map(|core| core.busy as f64).sum();
        let gbps = |bits: u64| self.chip.gbps(bits as f64, window.cycles as f64);
        Ok(Summary {
            cycles: self.end,
            packets,
            blocks: self.warmup.blocks + self.measured.blocks,
            bits,
            throughput_gbps: gbps(window.bits),
            utilization: (busy / window.cycles as f64 / self.chip.core_count() as f64).min(1.0),
            latency_cycles,
            transit_cycles,
            first_arrival_cycle: self.first_arrival,
            offered_gbps: demand.offered_gbps(),
            overloaded: demand.is_overload(),
            bottleneck: demand.bottleneck(),
            measured: (self.warmup_packets > 0).then_some(window),
            verified_blocks,
            cores: (0..self.chip.core_count()).map(|core| self.core(core, window.cycles)).collect(),
            tenants: self.tenants.summaries(tenants, gbps),
        })
    }

    fn core(&self, core: usize, measured_cycles: u64) -> CoreSummary {
        let mode = &self.chip.kind(core).modes[0];
        let function = mode.design.function();
        let (warmup, measured) = (self.warmup.cores[core], self.measured.cores[core]);
        let setup_cycles = warmup.setup + measured.setup;
        let busy_cycles = warmup.busy + measured.busy;
        let blocked_cycles = warmup.blocked + measured.blocked;
        let draining_cycles = warmup.draining + measured.draining;
        CoreSummary {
            cipher: function.cipher,
            operation: function.operation,
            batch_blocks: mode.full_batch.blocks,
            batch_cycles: mode.full_batch.run,
            equation_cycles: mode.design.equation_cycles(),
            packets: warmup.packets + measured.packets,
            setup_cycles,
            busy_cycles,
            blocked_cycles,
            draining_cycles,
            idle_cycles: self.end - setup_cycles - busy_cycles - blocked_cycles - draining_cycles,
            utilization: measured.busy as f64 / measured_cycles as f64,
        }
    }
}

//! Takes the packets of a run as they enter and leave.

use super::account::{Account, FEW_ACCOUNTS, Latencies};
use super::histogram::Histogram;
use super::tally::Tally;
use super::waits::Waits;
use crate::job::Job;
use crate::{Chip, NEVER, Record};

pub(crate) struct Statistics<'a> {
    pub(super) chip: &'a Chip,
    pub(super) warmup_packets: u64,
    /// Of the whole run so far.
    pub(super) packets: u64,
    pub(super) requests: u64,
    pub(super) warmup: Tally,
    pub(super) measured: Tally,
    pub(super) transit: Histogram,
    /// By owner.
    pub(super) accounts: Vec<Account>,
    pub(super) latencies: Latencies,
    /// Only tenants are told whom they waited behind.
    has_tenants: bool,
    pub(super) waits: Waits<'a>,
    pub(super) times: Times,
}

/// The landmarks of a run.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    /// The first arrival of all.
    pub(super) origin: u64,
    /// The last arrival and the last delivery of the warm-up.
    pub(super) warmup_arrival: u64,
    pub(super) warmup_end: u64,
    /// Of the measured requests.
    pub(super) first_arrival: u64,
    pub(super) last_arrival: u64,
    /// Measured cycles in which the chip had nothing to do.
    pub(super) empty_cycles: u64,
    pub(super) end: u64,
}

impl<'a> Statistics<'a> {
    pub(crate) fn new(chip: &'a Chip, warmup_packets: u64, has_tenants: bool) -> Self {
        Self {
            chip,
            warmup_packets,
            packets: 0,
            requests: 0,
            warmup: Tally::new(chip.core_count()),
            measured: Tally::new(chip.core_count()),
            transit: Histogram::default(),
            accounts: Vec::new(),
            latencies: Latencies::default(),
            has_tenants,
            waits: Waits::new(chip),
            times: Times { origin: NEVER, first_arrival: NEVER, ..Times::default() },
        }
    }

    /// The packets delivered and the requests done.
    pub(crate) fn counts(&self) -> (u64, u64) {
        (self.packets, self.requests)
    }

    /// `head` is when the packet was first in line for the input bus.
    #[inline(always)]
    pub(crate) fn accepted(&mut self, job: &Job, record: &Record, head: u64) {
        if self.accounts.len() <= job.owner {
            self.open_accounts(job.owner + 1, record.arrival);
        }
        if self.has_tenants {
            self.waits.accepted(job, record, head, self.packets < self.warmup_packets);
        }
    }

    #[cold]
    fn open_accounts(&mut self, count: usize, arrival: u64) {
        self.times.origin = self.times.origin.min(arrival);
        self.accounts.resize_with(count, Account::default);
        self.waits.expect_owners(count);
    }

    /// Returns whether the packet is measured, coming after the warm-up.
    #[inline(always)]
    pub(crate) fn delivered(&mut self, job: &Job, record: &Record) -> bool {
        let measured = self.packets >= self.warmup_packets;
        let has_many_accounts = self.accounts.len() > FEW_ACCOUNTS;
        let (account, times) = (&mut self.accounts[job.owner], &mut self.times);
        account.picked(record);
        if job.ends_request() {
            account.done(record, job.picked.request_bytes, times.origin, measured);
            self.requests += 1;
        }
        if measured {
            account.add(record, 1);
            if job.ends_request() && has_many_accounts {
                self.latencies.put_off(&mut self.accounts, job.owner, record);
            } else if job.ends_request() {
                account.record_latency(record);
            }
            self.transit.record(record.retired - record.accept);
            if record.arrival < times.first_arrival {
                times.first_arrival = record.arrival;
            }
            times.last_arrival = times.last_arrival.max(record.arrival);
            times.empty_cycles += record.arrival.saturating_sub(times.end);
        } else {
            times.warmup_arrival = times.warmup_arrival.max(record.arrival);
            times.warmup_end = record.delivered;
        }
        times.end = record.delivered;
        self.count(job, record, 1, measured);
        if self.has_tenants {
            self.waits.delivered(job, record, measured);
        }
        measured
    }

    #[inline(always)]
    fn count(&mut self, job: &Job, record: &Record, times: u64, measured: bool) {
        self.packets += times;
        if !measured {
            return self.warmup.add(record, &job.timing, times);
        }
        self.measured.add(record, &job.timing, times);
        if let Some(link) = &self.chip.link {
            self.measured.add_crossing(link, self.chip.clock_mhz(), record, &job.timing, times);
        }
    }

    /// Every packet that arrived before `cycle` has been accepted.
    pub(crate) fn forget_before(&mut self, cycle: u64) {
        self.waits.forget_before(cycle);
    }

    /// How many more packets are all in the warm-up, or all after it.
    #[inline]
    pub(crate) fn packets_in_this_phase(&self) -> u64 {
        self.warmup_packets.checked_sub(self.packets).filter(|&left| left > 0).unwrap_or(u64::MAX)
    }

    /// Whether [`repeat`](Self::repeat) is exact for packets that come from the host's queues.
    pub(crate) fn can_repeat_queued(&self) -> bool {
        self.waits.has_one_way_in()
    }

    /// Counts the packets just delivered again, `times` over and each time `cycles` later. They are
    /// of one request or of a backlog, and one more period must follow them in the usual way.
    pub(crate) fn repeat(&mut self, period: &[(Job, Record)], times: u64, cycles: u64) {
        let measured = self.packets >= self.warmup_packets;
        for (job, record) in period {
            self.count(job, record, times, measured);
            let account = &mut self.accounts[job.owner];
            if measured {
                account.add(record, times);
                self.transit.record_times(record.retired - record.accept, times);
            }
            if job.ends_request() {
                self.requests += times;
                account.done_again(record, job.picked.request_bytes, times, cycles, measured);
            }
        }
        self.accounts[period[0].0.owner].last_picked += times * cycles;
    }
}

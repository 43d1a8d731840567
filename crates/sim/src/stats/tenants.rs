//! Each tenant's share of a run, and whose packets held its packets up.
//!
//! A packet can wait in four places, and each wait is charged to the tenants in its way:
//!
//! - in line for the input bus: those of the packets ahead, each for the time that it was first;
//! - for a slot at its core, and for the core: that of the core's previous packet;
//! - to leave, with global order: those of the packets ahead, each for the time that it was next;
//! - to leave, with order per tenant: its own, then that of its core's previous packet, then that
//!   of the last packet on the bus.

use std::collections::VecDeque;

use super::histogram::Histogram;
use super::{HeldBy, TenantSummary};
use crate::entrance::Job;
use crate::{Chip, Order, Record, TenantId};

/// Turns remembered at each end. A longer wait is shared out as these were.
const TURNS: usize = 16;

/// A tenant's number plus 1; 0 owns the packets without a tenant, which can be in the way too.
type Owner = usize;

fn owner(tenant: Option<TenantId>) -> Owner {
    tenant.map_or(0, |tenant| usize::from(tenant) + 1)
}

#[derive(Clone, Default)]
struct Account {
    packets: u64,
    bits: u128,
    latency: Histogram,
    /// Cycles waited for each tenant. Whole, so that the order of adding, which differs between
    /// the models, cannot show.
    waited: Vec<u128>,
    last_retired: u64,
}

impl Account {
    #[inline]
    fn charge(&mut self, holder: Owner, cycles: u64) {
        if self.waited.len() <= holder {
            self.waited.resize(holder + 1, 0);
        }
        self.waited[holder] += u128::from(cycles);
    }
}

/// Who was first in one line lately: the tenant, and when its turn ended. Newest first.
#[derive(Default)]
struct Line(VecDeque<(Owner, u64)>);

impl Line {
    #[inline]
    fn push(&mut self, tenant: Owner, until: u64) {
        match self.0.front_mut() {
            Some(newest) if newest.0 == tenant => newest.1 = until,
            _ => {
                self.0.truncate(TURNS);
                self.0.push_front((tenant, until));
            }
        }
    }

    /// Charges the wait from `since` until the newest turn ended.
    fn charge(&self, account: &mut Account, since: u64) {
        let Some(&(_, end)) = self.0.front().filter(|&&(_, end)| end > since) else { return };
        // The oldest entry of a full line only marks where the next one began.
        let known_from = self.0.get(TURNS).map_or(0, |&(_, until)| until).max(since);
        let scale = (end - since) as f64 / (end - known_from) as f64;
        let (mut turn, mut left) = ((self.0[0].0, end), end - since);
        for &earlier in self.0.iter().skip(1).take_while(|&&(_, until)| until > known_from) {
            let cycles = (((turn.1 - earlier.1) as f64 * scale + 0.5) as u64).min(left);
            account.charge(turn.0, cycles);
            left -= cycles;
            turn = earlier;
        }
        account.charge(turn.0, left);
    }
}

#[derive(Clone, Copy, Default)]
struct CoreHistory {
    last_admitted: Option<Owner>,
    last_retired: Option<(Owner, u64)>,
}

pub(super) struct TenantStatistics {
    order: Order,
    accounts: Vec<Account>,
    cores: Vec<CoreHistory>,
    entry: Line,
    exit: Line,
}

impl TenantStatistics {
    pub(super) fn new(chip: &Chip) -> Self {
        Self {
            order: chip.scheduler.order,
            accounts: vec![Account::default()],
            cores: vec![CoreHistory::default(); chip.core_count()],
            entry: Line::default(),
            exit: Line::default(),
        }
    }

    pub(super) fn expect(&mut self, count: usize) {
        self.accounts.resize_with(count + 1, Account::default);
    }

    #[inline]
    pub(super) fn admitted(&mut self, job: &Job, head: u64, accept: u64, measured: bool) {
        let tenant = owner(job.packet.tenant);
        let account = &mut self.accounts[tenant];
        let at_core = self.cores[job.core].last_admitted.replace(tenant);
        if measured && tenant > 0 {
            self.entry.charge(account, job.packet.arrival);
            account.charge(at_core.unwrap_or(tenant), accept - head);
        }
        self.entry.push(tenant, accept + job.timing.beats_in);
    }

    #[inline]
    pub(super) fn retired(&mut self, record: &Record, measured: bool) {
        let tenant = owner(record.tenant);
        let account = &mut self.accounts[tenant];
        let at_core =
            self.cores[record.core as usize].last_retired.replace((tenant, record.retired));
        let own_retired = std::mem::replace(&mut account.last_retired, record.retired);
        if measured && tenant > 0 {
            account.packets += 1;
            account.bits += u128::from(record.bits);
            account.latency.record(record.delivered - record.arrival);

            let last_on_bus = self.exit.0.front().map_or(tenant, |&(holder, _)| holder);
            let (core_holder, core_retired) = at_core.unwrap_or((last_on_bus, 0));
            account.charge(core_holder, record.setup - record.loaded - 1);
            if self.order == Order::Global {
                self.exit.charge(account, record.finish);
            } else {
                let mut since = record.finish;
                let waits = [
                    (tenant, own_retired),
                    (core_holder, core_retired),
                    (last_on_bus, record.leaving),
                ];
                for (holder, until) in waits {
                    account.charge(holder, until.saturating_sub(since));
                    since = since.max(until);
                }
            }
        }
        self.exit.push(tenant, record.retired);
    }

    pub(super) fn summaries(
        &self,
        names: &[String],
        gbps: impl Fn(u64) -> f64,
    ) -> Vec<TenantSummary> {
        let nobody = String::new();
        let summary = |(name, account): (&String, &Account)| {
            let total: u128 = account.waited.iter().sum();
            let held = |(tenant, &cycles): (&String, &u128)| HeldBy {
                tenant: tenant.clone(),
                cycles: cycles as f64,
                share: cycles as f64 / total as f64,
            };
            let waits = std::iter::once(&nobody)
                .chain(names)
                .zip(&account.waited)
                .filter(|&(_, &cycles)| cycles > 0);
            let mut held_by: Vec<HeldBy> = waits.map(held).collect();
            held_by.sort_by(|a, b| b.share.total_cmp(&a.share));
            TenantSummary {
                name: name.clone(),
                packets: account.packets,
                throughput_gbps: gbps(account.bits as u64),
                latency_cycles: account.latency.spread(),
                held_by,
            }
        };
        names.iter().zip(&self.accounts[1..]).map(summary).collect()
    }
}

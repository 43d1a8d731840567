//! Whom each tenant's requests waited behind. A request's waiting is that of its last packet, and
//! each cycle of it is charged to one tenant:
//!
//! - in the host's queue: the tenant picked last. Under late binding, while the way in stands free
//!   for want of a core: the tenant that was last given one of the function's cores;
//! - in the link's input FIFO: the tenant that is first in line for the input bus;
//! - for a slot at its core, and for the core: the tenant of the core's previous packet;
//! - to leave: the tenant that leaves next. With order per tenant, first itself, until its earlier
//!   results have left, and then the tenant that left its core last.

use std::collections::HashMap;

use super::summary::HeldBy;
use super::turns::Turns;
use crate::job::{Job, Owner};
use crate::{Chip, Order, Record, limits};

/// The most changes of tenant that one wait at the host can span and still be charged exactly. They
/// take about 13 MB, and are kept only while some request has waited through them.
const TURNS_AT_THE_HOST: usize = 1 << 19;
/// Holders that a report lists by name for one tenant.
const HOLDERS_LISTED: usize = 16;

pub(super) struct Waits<'a> {
    chip: &'a Chip,
    binds_late: bool,
    per_tenant: bool,
    /// `None` without a link.
    link_latency: Option<u64>,
    /// One for the chip. Under late binding, one for each function, with its cores' last tenant.
    ways_in: Vec<(Turns, Option<Owner>)>,
    way_in_free: u64,
    input_bus: Turns,
    output_bus: Turns,
    last_retired: u64,
    /// With order per tenant: when each owner last retired a packet, and who did at each core.
    retired_of_owner: Vec<u64>,
    retired_at_core: Vec<(Owner, u64)>,
    /// The cycles that each owner waited for each, exact up to 2^53, in rows of `owners`.
    cycles: Vec<f64>,
    owners: usize,
    /// What packets waited while the warm-up lasted, until it is known whether they are measured.
    undecided: HashMap<u64, Vec<(Owner, u64)>>,
}

#[inline(always)]
fn charge_to(row: &mut [f64]) -> impl FnMut(Owner, u64) {
    |holder, cycles| row[holder] += cycles as i64 as f64
}

impl<'a> Waits<'a> {
    pub(super) fn new(chip: &'a Chip) -> Self {
        let scheduler = &chip.scheduler;
        let ways_in = if scheduler.admission.binds_late() { chip.pools().len() } else { 1 };
        // Inside the chip, a packet cannot wait for more turns than the chip holds packets.
        let at_core = (scheduler.input_buffer + scheduler.output_buffer + 1) as usize;
        let fifo = chip.link.map_or(0, |link| link.input_fifo);
        let in_chip =
            chip.core_count() * at_core + (scheduler.shared_output_buffer + fifo) as usize;
        let remembered = in_chip + 3 * limits::TENANTS;
        Self {
            chip,
            binds_late: scheduler.admission.binds_late(),
            per_tenant: scheduler.order == Order::PerTenant,
            link_latency: chip.link.map(|_| chip.link_latency()),
            ways_in: (0..ways_in).map(|_| (Turns::new(TURNS_AT_THE_HOST), None)).collect(),
            way_in_free: 0,
            input_bus: Turns::new(remembered),
            output_bus: Turns::new(remembered),
            last_retired: 0,
            retired_of_owner: Vec::new(),
            retired_at_core: vec![(0, 0); chip.core_count()],
            cycles: Vec::new(),
            owners: 0,
            undecided: HashMap::new(),
        }
    }

    pub(super) fn expect_owners(&mut self, count: usize) {
        if self.owners < count {
            let owners = count.next_power_of_two().min(limits::TENANTS + 1);
            let mut cycles = vec![0.0; owners * owners];
            for (wider, row) in
                cycles.chunks_mut(owners).zip(self.cycles.chunks(self.owners.max(1)))
            {
                wider[..row.len()].copy_from_slice(row);
            }
            (self.cycles, self.owners) = (cycles, owners);
        }
        self.retired_of_owner.resize(count, 0);
    }

    pub(super) fn forget_before(&mut self, cycle: u64) {
        self.ways_in.iter_mut().for_each(|(turns, _)| turns.forget_before(cycle));
    }

    /// Whether the turns stay as they are while one request's packets go through.
    pub(super) fn has_one_way_in(&self) -> bool {
        self.ways_in.len() == 1
    }

    #[inline(always)]
    pub(super) fn accepted(&mut self, job: &Job, record: &Record, head: u64, warming_up: bool) {
        if self.binds_late {
            self.accepted_late(job, record, head, warming_up);
        } else {
            self.charge_way_in(0, job, record, head, warming_up);
            self.ways_in[0].0.begin(job.owner, record.picked);
        }
        if self.link_latency.is_some() {
            self.input_bus.begin(job.owner, head);
        }
    }

    #[inline(always)]
    fn accepted_late(&mut self, job: &Job, record: &Record, head: u64, warming_up: bool) {
        if self.way_in_free < record.picked {
            for (turns, last_at_cores) in &mut self.ways_in {
                last_at_cores.iter().for_each(|&holder| turns.begin(holder, self.way_in_free));
            }
        }
        let modes = &self.chip.kind(job.core).modes;
        self.charge_way_in(modes[job.mode].function.index(), job, record, head, warming_up);
        self.ways_in.iter_mut().for_each(|(turns, _)| turns.begin(job.owner, record.picked));
        modes.iter().for_each(|mode| self.ways_in[mode.function.index()].1 = Some(job.owner));
        self.way_in_free = match self.link_latency {
            Some(latency) => record.crossed - latency,
            None => record.accept + job.timing.beats_in,
        };
    }

    #[inline(always)]
    fn charge_way_in(
        &mut self,
        way: usize,
        job: &Job,
        record: &Record,
        head: u64,
        warming_up: bool,
    ) {
        if record.arrival == record.accept || job.owner == 0 || !job.ends_request() {
            return;
        }
        let turns = [&self.ways_in[way].0, &self.input_bus];
        if warming_up {
            let waits = self.undecided.entry(record.packet).or_default();
            waits_to_enter(turns, job, record, head, &mut |holder, cycles| {
                waits.push((holder, cycles))
            });
        } else {
            let row = &mut self.cycles[job.owner * self.owners..];
            waits_to_enter(turns, job, record, head, &mut charge_to(row));
        }
    }

    #[inline(always)]
    pub(super) fn delivered(&mut self, job: &Job, record: &Record, measured: bool) {
        let own = job.owner;
        if own > 0 && job.ends_request() {
            if !self.undecided.is_empty() {
                self.decide(own, record.packet, measured);
            }
            if measured {
                let mut charge = charge_to(&mut self.cycles[own * self.owners..]);
                charge(job.behind, record.setup - record.loaded - 1);
                let mut since = record.finish;
                if self.per_tenant {
                    for (holder, until) in
                        [(own, self.retired_of_owner[own]), self.retired_at_core[job.core]]
                    {
                        charge(holder, until.saturating_sub(since));
                        since = since.max(until);
                    }
                }
                self.output_bus.charge(own, since, record.leaving, &mut charge);
            }
        }
        if self.per_tenant {
            self.retired_of_owner[own] = record.retired;
            self.retired_at_core[job.core] = (own, record.retired);
        }
        self.output_bus.begin(own, std::mem::replace(&mut self.last_retired, record.retired));
    }

    #[cold]
    fn decide(&mut self, own: Owner, packet: u64, measured: bool) {
        let waits = self.undecided.remove(&packet).filter(|_| measured);
        let mut charge = charge_to(&mut self.cycles[own * self.owners..]);
        waits.into_iter().flatten().for_each(|(holder, cycles)| charge(holder, cycles));
    }

    /// The largest holders of a tenant, and then all others as one.
    pub(super) fn held_by(&self, own: Owner, names: &[String]) -> Vec<HeldBy> {
        let row = self.cycles.chunks(self.owners).nth(own).unwrap_or_default();
        let total: f64 = row.iter().sum();
        let mut holders: Vec<(Owner, f64)> =
            row.iter().copied().enumerate().filter(|held| held.1 > 0.0).collect();
        holders.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rest = holders.split_off(holders.len().min(HOLDERS_LISTED));
        let held = |tenant: String, cycles: f64, others| HeldBy {
            tenant,
            cycles,
            share: cycles / total,
            others,
        };
        let name = |holder: Owner| {
            holder.checked_sub(1).map_or_else(String::new, |tenant| names[tenant].clone())
        };
        let remainder = (!rest.is_empty()).then(|| {
            let cycles = rest.iter().map(|held| held.1).sum();
            held(format!("({} others)", rest.len()), cycles, Some(rest.len()))
        });
        holders
            .into_iter()
            .map(|(holder, cycles)| held(name(holder), cycles, None))
            .chain(remainder)
            .collect()
    }
}

#[inline(always)]
fn waits_to_enter(
    [way_in, input_bus]: [&Turns; 2],
    job: &Job,
    record: &Record,
    head: u64,
    charge: &mut impl FnMut(Owner, u64),
) {
    let own = job.owner;
    way_in.charge(own, record.arrival, record.picked, charge);
    if record.crossed < head {
        input_bus.charge(own, record.crossed, head, charge);
    }
    charge(job.behind, record.accept - head);
}
